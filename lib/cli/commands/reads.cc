// top, rank, around, among and export.
#include <algorithm>
#include <string>
#include <vector>

#include "cli/board_flags.h"
#include "cli/commands/commands.h"
#include "cli/redis/migration.h"
#include "cli/session.h"
#include "cli/standings.h"

namespace ladder::cli {
namespace {

Result<Exit> RunTop(const Arguments& arguments, Session& session) {
  const Result<uint64_t> count = arguments.WholeNumber("N", 10);
  if (!count.ok()) return count.status();
  const Result<uint64_t> offset = arguments.WholeNumber("--offset", 0);
  if (!offset.ok()) return offset.status();
  const Result<Board> board = session.OpenBoard(arguments.Id("BOARD"), Access::kRead);
  if (!board.ok()) return board.status();

  constexpr uint64_t kPageRows = 10'000;
  StandingWriter writer(session.out(), session.format(), board->options());
  for (uint64_t done = 0; done < *count && session.out().good(); done += kPageRows) {
    const auto rows = board->Page(*offset + done, std::min(*count - done, kPageRows));
    if (!rows.ok()) return rows.status();
    for (const Standing& row : *rows) writer.Add(row);
    if (rows->size() < kPageRows) break;
  }
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunRank(const Arguments& arguments, Session& session) {
  const Result<Board> board = session.OpenBoard(arguments.Id("BOARD"), Access::kRead);
  if (!board.ok()) return board.status();
  const Result<std::optional<Standing>> found = board->Find(arguments.Id("MEMBER"));
  if (!found.ok()) return found.status();
  if (!found->has_value()) {
    session.Note(NotRanked(arguments.Id("MEMBER"), board->name()));
    return Exit::kNo;
  }
  StandingWriter writer(session.out(), session.format(), board->options(),
                        StandingWriter::Extra::kTotal);
  writer.Add(**found);
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunAround(const Arguments& arguments, Session& session) {
  const Result<uint64_t> above = arguments.WholeNumber("--above", Window().above);
  if (!above.ok()) return above.status();
  const Result<uint64_t> below = arguments.WholeNumber("--below", Window().below);
  if (!below.ok()) return below.status();
  const Result<Board> board = session.OpenBoard(arguments.Id("BOARD"), Access::kRead);
  if (!board.ok()) return board.status();
  const auto rows = board->Around(arguments.Id("MEMBER"), {*above, *below});
  if (!rows.ok()) return rows.status();
  if (rows->empty()) {
    session.Note(NotRanked(arguments.Id("MEMBER"), board->name()));
    return Exit::kNo;
  }
  StandingWriter writer(session.out(), session.format(), board->options());
  for (const Standing& row : *rows) writer.Add(row);
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunAmong(const Arguments& arguments, Session& session) {
  const Result<Board> board = session.OpenBoard(arguments.Id("BOARD"), Access::kRead);
  if (!board.ok()) return board.status();
  const Result<std::vector<FriendStanding>> rows = board->Among(arguments.Ids("MEMBER"));
  if (!rows.ok()) return rows.status();
  StandingWriter writer(session.out(), session.format(), board->options(),
                        StandingWriter::Extra::kLocalRank);
  for (const FriendStanding& row : *rows) writer.Add(row, {std::to_string(row.local_rank)});
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunExport(const Arguments& arguments, Session& session) {
  const bool for_redis = arguments.Has("--redis");
  if (for_redis && arguments.Has("--format")) return Invalid("give --redis or --format, not both");
  if (!for_redis && arguments.Has("--key")) return Invalid("--key goes with --redis");
  const Result<Board> board = session.OpenBoard(arguments.Id("BOARD"), Access::kRead);
  if (!board.ok()) return board.status();
  if (for_redis) {
    const std::string key = arguments.Has("--key") ? arguments.Id("--key") : board->name();
    if (Status status = ExportToRedis(*board, key, session); !status.ok()) return status;
    return Exit::kDone;
  }
  // Rows that scroll by are progress enough, and a progress line would get mixed into them.
  const bool show_progress = !session.environment().out_is_terminal;
  bool interrupted = false;
  StandingWriter writer(session.out(), session.format(), board->options());
  Status scanned = board->Scan([&](const Standing& row) {
    if (show_progress && row.position % 4096 == 0) {
      interrupted = !session.ShowProgress({"exporting", row.position, row.total});
    }
    return writer.Add(row) && !interrupted;
  });
  if (interrupted) return Interrupted();
  if (!scanned.ok() && session.out().good()) return scanned;
  writer.Finish();
  return Exit::kDone;
}

}  // namespace

std::vector<Command> ReadCommands() {
  const Parameter member = {"MEMBER", "The member's id"};
  return {
      {"top",
       "Print the best members, or any page of a board",
       {"ladder top scores.db arena", "ladder top scores.db arena 20 --offset 500"},
       {BoardParameter(),
        {"N", "How many rows (default: 10)", Count::kOptional},
        {"--offset", "Rows to skip first", Count::kOptional, "K"}},
       RunTop},
      {"rank",
       "Print one member's standing",
       {"ladder rank scores.db arena ana --format json"},
       {BoardParameter(), member},
       RunRank},
      {"around",
       "Print a member and its neighbours",
       {"ladder around scores.db arena ana --above 2 --below 2"},
       {BoardParameter(),
        member,
        {"--above", "Rows above the member (default: 5)", Count::kOptional, "N"},
        {"--below", "Rows below it (default: 5); at an edge the other side grows", Count::kOptional,
         "N"}},
       RunAround},
      {"among",
       "Rank a list of friends among themselves",
       {"ladder among scores.db arena ana bo cy"},
       {BoardParameter(),
        {"MEMBER", "The members' ids; unknown ones are left out", Count::kOneOrMore}},
       RunAmong},
      {"export",
       "Print every standing of a board",
       {"ladder export scores.db arena > arena.csv",
        "ladder export scores.db arena --redis | redis-cli --pipe"},
       {BoardParameter(),
        {"--redis", "Write ZADD commands, for redis-cli --pipe", Count::kOptional},
        {"--key", "The sorted set that they add to (default: BOARD)", Count::kOptional, "KEY"}},
       RunExport,
       Format::kCsv},
  };
}

}  // namespace ladder::cli
