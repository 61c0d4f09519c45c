// create, boards, board, publish, unpublish and drop.
#include "service/live_flags.h"
#include "service/public_boards.h"
#include "service/requests/groups.h"
#include "service/schedule_flags.h"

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

Reply RunBoards(const Arguments& arguments, Context& context) {
  constexpr std::size_t kPage = 1000;
  NameFilter filter(arguments, context.user());
  std::vector<BoardSummary> taken;
  std::string after = filter.after();
  for (bool more = true; more && !filter.is_full();) {
    std::vector<BoardSummary> page = Must(context.OpenStore().ListBoards(after, kPage));
    more = page.size() == kPage;
    if (more) after = page.back().name;
    for (BoardSummary& board : page) {
      if (filter.Takes(board.name)) taken.push_back(std::move(board));
    }
  }
  return BoardTable(taken);
}

Reply RunBoard(const Arguments& arguments, Context& context) {
  const std::string name = arguments.Text("BOARD");
  const BoardSummary board = Must(Must(context.View(name)).Summary());
  const BoardOptions& options = board.options;
  const Datum more = Record(
      {{"id_space", options.id_space},
       {"poll", options.votes != Votes::kNone},
       {"sealed", board.sealed},
       {"season", board.season ? StateWord(*board.season) : Datum()},
       {"history_seconds", options.keep_history / std::chrono::seconds(1)},
       {"divisions", List(options.league.divisions, [](const Division& one) { return one.name; })},
       {"split_by", List(options.split_by)},
       {"rollups", List(options.rollups, [](const Rollup& one) { return one.grouping; })},
       {"public_rows", PublicRows(context.OpenStore(), name)}});
  Datum record = BoardRecord(board);
  record.names.insert(record.names.end(), more.names.begin(), more.names.end());
  record.items.insert(record.items.end(), more.items.begin(), more.items.end());
  return {std::move(record)};
}

template <bool kPublic>
Reply RunPublish(const Arguments& arguments, Context& context) {
  const std::string name = arguments.Text("BOARD");
  const uint64_t rows = kPublic ? arguments.Get<uint64_t>("N").value_or(10) : 0;
  if (kPublic) Must(context.View(name));
  Batch batch;
  SetPublicRows(batch, name, rows);
  context.Write(batch, {});
  return {Record({{"board", name}, {"public_rows", rows}}),
          kPublic ? "Anyone can watch the top " + std::to_string(rows) + " of " + Quote(name) + '.'
                  : Quote(name) + " is not public."};
}

Reply RunDrop(const Arguments& arguments, Context& context) {
  const std::string name = arguments.Text("BOARD");
  const Store store = context.OpenStore();
  const Result<Board> board = store.OpenBoard(name);
  // A damaged board can be dropped too.
  if (board.status().code() != Code::kDamaged) Must(board.status());
  // A league's season may only be waiting for this.
  if (board.ok() && !board->options().league.divisions.empty() && !context.forwards())
    Must(store.CatchUp());
  Batch batch;
  batch.DropBoard(name);
  context.Write(batch, {});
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
      KeepingToOwnBoards(
          {"boards",
           Role::kReader,
           Access::kRead,
           "List the boards of a store",
           {"ladder boards scores.db", "ladder boards scores.db --containing cup --count 20"},
           NameFilter::WithFlags({}),
           RunBoards}),
      {"board",
       Role::kReader,
       Access::kRead,
       "Print one board's size, options and state",
       {"ladder board scores.db arena --format json"},
       {BoardParameter()},
       RunBoard},
      {"publish",
       Role::kAdmin,
       Access::kBatch,
       "Let anyone who can reach the HTTP port watch a board's top, without signing in",
       {"ladder publish scores.db arena 10"},
       {BoardParameter(), {"N", {Type::kCount, 1, 100}, "How many rows (default: 10)"}},
       RunPublish<true>},
      {"unpublish",
       Role::kAdmin,
       Access::kBatch,
       "Take a board's public page down",
       {"ladder unpublish scores.db arena"},
       {BoardParameter()},
       RunPublish<false>},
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
