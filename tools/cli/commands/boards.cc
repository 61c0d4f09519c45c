// create, boards and drop.
#include <string>
#include <vector>

#include "cli/board_flags.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

void WriteBoards(const std::vector<BoardSummary>& boards, Session& session) {
  const bool json = session.format() == Format::kJson;
  RowWriter writer(session.out(), session.format(),
                   {{"name"},
                    {"size", Field::kLiteral},
                    {"op"},
                    {"ties"},
                    {"dense", Field::kLiteral},
                    {"columns", json ? Field::kLiteral : Field::kText}});
  for (const auto& [name, options, size, expires, season] : boards) {
    std::vector<std::string> specs;
    for (const Column& column : options.columns) {
      specs.push_back(json ? JsonString(SpecText(column)) : SpecText(column));
    }
    writer.Add({name, std::to_string(size), OpWord(options.op), TiesWord(options.ties),
                options.dense ? "true" : "false",
                json ? '[' + Join(specs, ",") + ']' : Join(specs, " ")});
  }
  writer.Finish();
}

Result<Exit> RunCreate(const Arguments& arguments, Session& session) {
  const Result<BoardFlags> flags = ReadBoardFlags(arguments);
  if (!flags.ok()) return flags.status();
  for (const ScoreSpec& spec : flags->scores) {
    // Unless both suffixes are there, a colon in the name is most likely a misspelt one.
    const std::size_t colon = spec.name.rfind(':');
    if (colon == std::string::npos || (spec.order && spec.type)) continue;
    return Invalid("--score cannot take " + Quote(spec.name.substr(colon)) +
                   ": write NAME[:high|:low][:int|:float|:time|:decimalN], with N from 1 to " +
                   std::to_string(kMaxDecimals));
  }
  const Result<BoardOptions> options = NewBoardOptions(*flags);
  if (!options.ok()) return options.status();

  const Result<Store> store = session.OpenStore(Access::kCreate);
  if (!store.ok()) return store.status();
  const std::string name = arguments.Id("BOARD");
  const Result<Board> board = store->OpenBoard(name, *options);
  if (!board.ok()) return board.status();
  const Result<uint64_t> size = board->Size();
  if (!size.ok()) return size.status();
  if (Status status = session.Close(); !status.ok()) return status;
  WriteBoards({{name, *options, *size}}, session);
  return Exit::kDone;
}

Result<Exit> RunBoards(const Arguments& /*arguments*/, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kRead);
  if (!store.ok()) return store.status();
  const Result<std::vector<BoardSummary>> boards = store->ListBoards();
  if (!boards.ok()) return boards.status();
  WriteBoards(*boards, session);
  return Exit::kDone;
}

Result<Exit> RunDrop(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  const std::string name = arguments.Id("BOARD");
  if (Status status = store->DropBoard(name); !status.ok()) return status;
  if (Status status = session.Close(); !status.ok()) return status;
  WriteOutcome(session.out(), session.format(), "Dropped " + Quote(name) + '.', {{"dropped"}},
               {name});
  return Exit::kDone;
}

}  // namespace

std::vector<Command> BoardCommands() {
  return {
      {"create",
       "Make a board, and the store if it is missing",
       {"ladder create scores.db arena",
        "ladder create scores.db monza --score lap:low:time --op best"},
       {BoardParameter(),
        {"--score",
         "NAME[:high|:low][:int|:float|:time|:decimalN]; repeat it for more\n"
         "columns (default: score:high:int)",
         Count::kAny, "SPEC"},
        {"--op", "What a submit does: set (default), best or add", Count::kOptional, "OP"},
        TiesParameter(),
        DenseParameter()},
       RunCreate},
      {"boards", "List the boards of a store", {"ladder boards scores.db"}, {}, RunBoards},
      {"drop",
       "Delete a board and all its scores",
       {"ladder drop scores.db arena"},
       {BoardParameter()},
       RunDrop},
  };
}

}  // namespace ladder::cli
