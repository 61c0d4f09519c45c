// create, boards and drop.
#include "service/live_flags.h"
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

// Only a list in which some board has rare options gets the column for them.
Reply BoardTable(const std::vector<BoardSummary>& boards) {
  std::vector<std::string> headings = BoardRecord({}).names;
  std::vector<Row> rows;
  bool any_more = false;
  for (const BoardSummary& board : boards) {
    rows.push_back(BoardRecord(board).items);
    any_more |= rows.back().back().kind != Datum::kAbsent;
  }
  if (!any_more) headings.pop_back();
  for (Row& row : rows) row.resize(headings.size());
  return {TableOf(std::move(headings), std::move(rows))};
}

Reply RunCreate(const Arguments& arguments, Context& context) {
  BoardOptions options = ReadNewBoard(arguments);
  options.fixed_ballot = arguments.Has("--ballot");
  const std::string name = arguments.Text("BOARD");
  Batch batch;
  batch.CreateBoard(name, options);
  for (const std::string& member : ListedItems(arguments, "--ballot")) batch.Nominate(name, member);
  const Store store = context.OpenStore();
  const bool writes = options.fixed_ballot || !store.OpenBoard(name).ok();
  if (writes) context.Write(batch, {});
  const Board board = Must(writes ? store.OpenBoard(name) : store.OpenBoard(name, options));
  return BoardTable({{board.name(), options, Must(board.Size())}});
}

Reply RunBoards(const Arguments& /*arguments*/, Context& context) {
  return BoardTable(Must(context.OpenStore().ListBoards()));
}

Reply RunDrop(const Arguments& arguments, Context& context) {
  const std::string name = arguments.Text("BOARD");
  if (context.forwards()) {
    Must(context.OpenStore().OpenBoard(name));
    Batch batch;
    batch.DropBoard(name);
    context.Write(batch, {});
  } else {
    Must(context.OpenStore().DropBoard(name));
  }
  return {Record({{"dropped", name}}), "Dropped " + Quote(name) + '.'};
}

}  // namespace

Datum BoardRecord(const BoardSummary& board) {
  return Record({{"name", board.name},
                 {"size", board.size},
                 {"op", OpWord(board.options.op)},
                 {"ties", TiesWord(board.options.ties)},
                 {"dense", board.options.dense},
                 {"columns", List(board.options.columns, SpecText)},
                 {"more", UnlessEmpty(RareOptionsText(board))}});
}

std::vector<Request> BoardRequests() {
  return {
      {"create",
       Role::kAdmin,
       Access::kCreate,
       "Make a board, and the store if it is missing",
       {"ladder create scores.db arena",
        "ladder create scores.db monza --score lap:low:time --op best",
        "ladder create scores.db chart --votes per-member --id-space songs"},
       WithNewBoardFlags({BoardParameter(),
                          {"--ballot",
                           {Type::kText},
                           "The only members that a poll takes votes for",
                           "A,B,C",
                           0,
                           kAnyNumber}}),
       RunCreate},
      {"boards",
       Role::kReader,
       Access::kRead,
       "List the boards of a store",
       {"ladder boards scores.db"},
       {},
       RunBoards},
      {"drop",
       Role::kAdmin,
       Access::kBatch,
       "Delete a board and all its scores",
       {"ladder drop scores.db arena"},
       {BoardParameter()},
       RunDrop},
  };
}

}  // namespace ladder::service
