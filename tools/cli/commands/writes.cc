// submit and remove.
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
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const Result<Board> board = store->OpenBoard(arguments.Id("BOARD"));
  if (!board.ok()) return board.status();
  const BoardOptions options = board->options();
  const Result<Score> score = ReadScore(arguments.All("VALUE"), options.columns);
  if (!score.ok()) return score.status();

  // In one transaction, so that the standing is this write's even beside other writers.
  const std::string member = arguments.Id("MEMBER");
  std::optional<Standing> standing;
  Status written = store->Transact([&](Transaction& transaction) {
    const Result<Change> change = transaction.Submit(*board, member, *score, {.op = *op});
    if (!change.ok()) return change.status();
    const Result<std::optional<Standing>> found = transaction.View(*board).Find(member);
    if (found.ok()) standing = *found;
    return found.status();
  });
  if (!written.ok()) return written;
  if (Status status = session.Close(); !status.ok()) return status;

  StandingWriter writer(session.out(), session.format(), options, StandingWriter::Extra::kTotal);
  if (standing) writer.Add(*standing);
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunRemove(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const std::string name = arguments.Id("BOARD");
  const Result<Board> board = store->OpenBoard(name);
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
  WriteOutcome(session.out(), session.format(),
               "Removed " + Counted(removed, "member") + " from " + Quote(name) + '.',
               {{"board"}, {"removed", Field::kLiteral}}, {name, std::to_string(removed)});
  return removed == members.size() ? Exit::kDone : Exit::kNo;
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
        {"--op", "set, best or add (default: the board's own)", Count::kOptional, "OP"}},
       RunSubmit},
      {"remove",
       "Take members off a board",
       {"ladder remove scores.db arena ana bo"},
       {BoardParameter(), {"MEMBER", "The members' ids", Count::kOneOrMore}},
       RunRemove},
  };
}

}  // namespace ladder::cli
