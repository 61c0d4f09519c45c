// submit, remove and remove-range.
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "cli/board_flags.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/standings.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

Result<Score> ReadScore(const std::vector<std::string>& texts, const std::vector<Column>& columns) {
  if (texts.size() != columns.size()) {
    return Invalid("the board has " + Counted(columns.size(), "score column") + ", but got " +
                   Counted(texts.size(), "value"));
  }
  Score score;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Result<Value> value = ParseValue(columns[i], Trim(texts[i]));
    if (!value.ok()) {
      return Invalid("column " + Quote(columns[i].name) + ": " + value.status().message());
    }
    score.Append(*value);
  }
  return score;
}

Result<Exit> RunSubmit(const Arguments& arguments, Session& session) {
  const Result<std::optional<Op>> op = ReadOp(arguments);
  if (!op.ok()) return op.status();
  const Result<WriteOptions> write = ReadWriteOptions(arguments);
  if (!write.ok()) return write.status();
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const Result<Board> board = OpenBoardOrSeason(*store, arguments.Id("BOARD"));
  if (!board.ok()) return board.status();
  const BoardOptions options = board->options();
  const Result<Score> score = ReadScore(arguments.All("VALUE"), options.columns);
  if (!score.ok()) return score.status();

  const std::string member = arguments.Id("MEMBER");
  Batch batch;
  batch.Submit(arguments.Id("BOARD"), member, *score, {.op = *op});
  const Result<std::vector<Change>> changes = store->Write(batch, *write);
  if (!changes.ok()) return changes.status();
  const Result<std::optional<Standing>> found = board->Find(member);
  if (!found.ok()) return found.status();
  if (Status status = session.Close(); !status.ok()) return status;
  if (changes->front().duplicate) session.Note(kDuplicateNote);
  const std::optional<Standing>& standing = *found;
  if (!standing) {
    session.Note(NotRanked(member, board->name()));
    return Exit::kNo;
  }

  StandingWriter writer(session.out(), session.format(), options, StandingWriter::Extra::kTotal);
  writer.Add(*standing);
  writer.Finish();
  return Exit::kDone;
}

void WriteRemoved(Session& session, const std::string& name, uint64_t removed) {
  WriteOutcome(session.out(), session.format(),
               "Removed " + Counted(removed, "member") + " from " + Quote(name) + '.',
               {{"board"}, {"removed", Field::kLiteral}}, {name, std::to_string(removed)});
}

Result<Exit> RunRemove(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const std::string name = arguments.Id("BOARD");
  const Result<Board> board = OpenBoardOrSeason(*store, name);
  if (!board.ok()) return board.status();

  std::vector<std::string> members;
  std::unordered_set<std::string> seen;
  Batch batch;
  for (const std::string& member : arguments.Ids("MEMBER")) {
    if (!seen.insert(member).second) continue;
    members.push_back(member);
    batch.Remove(*board, member);
  }
  const Result<std::vector<Change>> changes = store->Write(batch);
  if (!changes.ok()) return changes.status();
  if (Status status = session.Close(); !status.ok()) return status;

  uint64_t removed = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if ((*changes)[i].outcome == Outcome::kRemoved) {
      ++removed;
    } else {
      session.Note(NotRanked(members[i], name));
    }
  }
  WriteRemoved(session, board->name(), removed);
  return removed == members.size() ? Exit::kDone : Exit::kNo;
}

Result<Change> RemoveByScore(const Arguments& arguments, const Board& board) {
  ScoreRange range;
  for (const auto& [flag, end] : {std::pair("--best", &range.best), {"--worst", &range.worst}}) {
    if (!arguments.Has(flag)) continue;
    const Result<Score> score = board.ParseScore(Trim(arguments.Text(flag)));
    if (!score.ok()) return Invalid(std::string(flag) + ": " + score.status().message());
    *end = *score;
  }
  return board.RemoveInRange(range);
}

Result<Exit> RunRemoveRange(const Arguments& arguments, Session& session) {
  const bool by_score = arguments.Has("--best") || arguments.Has("--worst");
  if (by_score == (arguments.Has("--first") || arguments.Has("--last"))) {
    return Invalid(
        "give either positions, with --first or --last, or scores, with --best or --worst");
  }
  const Result<int64_t> first = arguments.Integer("--first", 1);
  if (!first.ok()) return first.status();
  const Result<int64_t> last = arguments.Integer("--last", -1);
  if (!last.ok()) return last.status();
  const Result<Board> board = session.OpenBoard(arguments.Id("BOARD"), Access::kWrite);
  if (!board.ok()) return board.status();
  const Result<Change> change =
      by_score ? RemoveByScore(arguments, *board) : board->RemovePositions(*first, *last);
  if (!change.ok()) return change.status();
  if (Status status = session.Close(); !status.ok()) return status;
  WriteRemoved(session, board->name(), change->count);
  return Exit::kDone;
}

}  // namespace

std::vector<Command> WriteCommands() {
  return {
      {"submit",
       "Write one score and print the member's standing",
       {"ladder submit scores.db arena ana 1200", "ladder submit scores.db arena ana -15 --op add"},
       {BoardParameter(),
        {"MEMBER", "The member's id"},
        {"VALUE", "One for each column, such as 1200, 12.5 or 1:27.452", Count::kOneOrMore},
        {"--op", "set, best or add (default: the board's own)", Count::kOptional, "OP"},
        RequestIdParameter(),
        KeepRequestParameter()},
       RunSubmit},
      {"remove",
       "Take members off a board",
       {"ladder remove scores.db arena ana bo"},
       {BoardParameter(), {"MEMBER", "The members' ids", Count::kOneOrMore}},
       RunRemove},
      {"remove-range",
       "Take all members between two positions or two scores off a board",
       {"ladder remove-range scores.db arena --first 1001",
        "ladder remove-range scores.db arena --worst 1000000"},
       {BoardParameter(),
        {"--first", "The first position to go; -1 is the board's last (default: 1)",
         Count::kOptional, "N"},
        {"--last", "The last position to go (default: -1)", Count::kOptional, "N"},
        {"--best", "The best score to go, with commas between its columns", Count::kOptional,
         "SCORE"},
        {"--worst", "The worst score to go", Count::kOptional, "SCORE"}},
       RunRemoveRange},
  };
}

}  // namespace ladder::cli
