// create, boards and drop.
#include <algorithm>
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
  std::vector<Field> fields = {
      {"name"}, {"size", Field::kLiteral},  {"op"},
      {"ties"}, {"dense", Field::kLiteral}, {"columns", json ? Field::kLiteral : Field::kText}};
  const bool any_more = std::ranges::any_of(
      boards, [](const BoardSummary& board) { return !RareOptionsText(board).empty(); });
  if (any_more) fields.push_back({"more", Field::kText, true});
  RowWriter writer(session.out(), session.format(), fields);
  for (const BoardSummary& board : boards) {
    const BoardOptions& options = board.options;
    std::vector<std::string> specs;
    for (const Column& column : options.columns) {
      specs.push_back(json ? JsonString(SpecText(column)) : SpecText(column));
    }
    std::vector<std::string> cells = {board.name,
                                      std::to_string(board.size),
                                      OpWord(options.op),
                                      TiesWord(options.ties),
                                      options.dense ? "true" : "false",
                                      json ? '[' + Join(specs, ",") + ']' : Join(specs, " ")};
    if (any_more) cells.push_back(RareOptionsText(board));
    writer.Add(std::move(cells));
  }
  writer.Finish();
}

Result<Exit> RunCreate(const Arguments& arguments, Session& session) {
  const Result<BoardOptions> options = ReadNewBoard(arguments);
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
  std::vector<Parameter> definition = NewBoardParameters();
  definition.insert(definition.begin(), BoardParameter());
  return {
      {"create",
       "Make a board, and the store if it is missing",
       {"ladder create scores.db arena",
        "ladder create scores.db monza --score lap:low:time --op best",
        "ladder create scores.db chart --votes per-member --id-space songs"},
       definition,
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
