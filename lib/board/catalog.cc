#include "board/catalog.h"

#include <string>

#include "board/board_options.h"
#include "format/score_codec.h"

namespace ladder::detail {

void FailNoSuchBoard(std::string_view name) {
  Fail(Code::kNotFound, "there is no board named " + Quote(name));
}

void FailDropped(const BoardCell& board) {
  Fail(Code::kNotFound, "board " + Quote(board.name) + " was dropped");
}

std::shared_ptr<BoardCell> FindBoard(StoreCore& core, std::string_view name) {
  ValidateBoardName(name);
  const std::string key = RecordKey(RecordKind::kBoard, name);
  return core.reader().Read([&](View& view) {
    const std::optional<std::string_view> record = view.Record(key);
    return record ? std::make_shared<BoardCell>(core.boards(), name, DecodeBoard(*record))
                  : nullptr;
  });
}

std::shared_ptr<BoardCell> FindBoard(StoreTxn& txn, std::string_view name) {
  ValidateBoardName(name);
  StoreCore& core = txn.core();
  if (!txn.HasPending(RecordKind::kBoard, name)) {
    std::shared_ptr<BoardCell> board = FindBoard(core, name);
    return board && txn.StateOf(*board).trees.entries ? board : nullptr;
  }
  const std::optional<BoardRecord> pending = CurrentBoard(txn, name);
  if (!pending) return nullptr;
  auto cell = std::make_shared<BoardCell>(core.boards(), name, *pending);
  // A cell holds the committed state, because the pending one may yet be taken back.
  const auto committed = core.reader().Read([&](View& view) {
    const std::optional<std::string_view> record = view.Record(RecordKey(RecordKind::kBoard, name));
    return record ? std::optional(DecodeBoard(*record)) : std::nullopt;
  });
  cell->Update(committed ? &*committed : nullptr);
  return cell;
}

BoardSummary Summarize(std::string_view name, const BoardRecord& board, uint64_t size) {
  return {std::string(name),
          board.options,
          size,
          board.expiry(),
          board.season ? std::optional(board.season->state) : std::nullopt,
          board.state() >= SeasonState::kSealed,
          board.state() == SeasonState::kPaid,
          board.is_behind,
          static_cast<bool>(board.trees[Side::kRanksAtMark])};
}

BoardSummary SummaryOf(StoreCore& core, View& view, std::string_view name,
                       const BoardRecord& board) {
  const auto before = core.fence().Around(board.id);
  if (!before) return Summarize(name, board, view.Size(board.trees.entries));
  const ReadFence::Before::Board& earlier = before->boards.at(board.id);
  return Summarize(name, earlier.record, earlier.size);
}

std::optional<BoardRecord> PeekBoard(StoreTxn& txn, std::string_view name) {
  const std::optional<std::string> record = txn.Record(RecordKey(RecordKind::kBoard, name));
  return record ? std::optional(DecodeBoard(*record)) : std::nullopt;
}

std::optional<BoardRecord> CurrentBoard(StoreTxn& txn, std::string_view name) {
  std::optional<BoardRecord> board = PeekBoard(txn, name);
  for (; board && board->deadline && txn.IsDue(*board->deadline); board = PeekBoard(txn, name)) {
    MeetDeadline(txn, name, *board);
  }
  return board;
}

std::optional<BoardRecord> ReadBoard(StoreTxn& txn, std::string_view name) {
  txn.RequireUnlocked(RecordKind::kBoard, name);
  return CurrentBoard(txn, name);
}

BoardRecord RequireBoard(StoreTxn& txn, std::string_view name) {
  std::optional<BoardRecord> board = ReadBoard(txn, name);
  if (!board) FailNoSuchBoard(name);
  return std::move(*board);
}

void WriteBoard(StoreTxn& txn, std::string_view name, const BoardRecord& board) {
  txn.SetRecord(RecordKey(RecordKind::kBoard, name), EncodeBoard(board));
}

void Reschedule(StoreTxn& txn, std::string_view name, BoardRecord& board,
                std::optional<Time> deadline) {
  DeadlineQueue& deadlines = txn.core().timekeeper().deadlines();
  if (board.deadline) deadlines.Remove(txn, *board.deadline, name);
  board.deadline = deadline;
  if (deadline) deadlines.Add(txn, *deadline, name);
  WriteBoard(txn, name, board);
}

void Announce(StoreTxn& txn, const BoardEvent& event) {
  for (const auto& feature : txn.features()) feature->OnBoardChanging(txn, event);
}

void RequireFreeName(StoreTxn& txn, std::string_view name) {
  for (const auto& feature : txn.features()) feature->RequireFreeName(txn, name);
}

BoardRecord NewBoard(StoreTxn& txn, const BoardOptions& options) {
  return {txn.TakeSerial(), options, NewTrees(txn, options), txn.TakeArrivals(1)};
}

void Introduce(StoreTxn& txn, std::string_view name, BoardRecord& board, BoardRecord* predecessor) {
  Announce(txn, {BoardEvent::Kind::kCreate, name, board, {}, predecessor});
  // A side tree can hold an id that has no entry.
  if (board.trees.used_sides != 0) Announce(txn, {BoardEvent::Kind::kUnlist, name, board});
}

void RenewSide(StoreTxn& txn, BoardRecord& board, Side side, std::size_t columns,
               bool has_tie_word) {
  DiscardSide(txn, board, side);
  board.trees.Set(side, TreeId(txn.TakeSerial(), columns, has_tie_word));
}

void DiscardSide(StoreTxn& txn, BoardRecord& board, Side side) {
  if (board.trees[side]) txn.SetFlag(RecordKey(RecordKind::kGarbage, board.trees[side]), true);
  board.trees.Set(side, {});
}

const char* WhyStillNeeded(StoreTxn& txn, const BoardRecord& board) {
  for (const auto& feature : txn.features()) {
    if (const char* reason = feature->StillNeeds(txn, board)) return reason;
  }
  return nullptr;
}

bool CreateBoard(StoreTxn& txn, std::string_view name, const BoardOptions& options) {
  if (const std::optional<BoardRecord> stored = ReadBoard(txn, name)) {
    RequireSameOptions(name, stored->options, options);
    return false;
  }
  RequireFreeName(txn, name);
  RequireNoLeague(options);
  BoardRecord board = NewBoard(txn, options);
  Introduce(txn, name, board);
  WriteBoard(txn, name, board);
  return true;
}

void DiscardBoard(StoreTxn& txn, std::string_view name, BoardRecord board) {
  // Even a damaged board can be dropped. Repair then clears the records that were derived from it.
  const Status announced = Guard([&] { Announce(txn, {BoardEvent::Kind::kDrop, name, board}); });
  if (announced.code() != Code::kDamaged) Check(announced);
  if (board.deadline) txn.SetFlag(DeadlineKey(RecordKind::kDeadline, *board.deadline, name), false);
  txn.core().timekeeper().alarms().Move(txn, name, board, std::nullopt);
  txn.SetRecord(RecordKey(RecordKind::kBoard, name), std::nullopt);
  SetGarbage(txn, board.trees, true);
  txn.SetFlag(RecordKey(RecordKind::kGarbage, OwnerOf(board.id)), true);
}

BoardTrees NewTrees(StoreTxn& txn, const BoardOptions& options) {
  BoardTrees trees;
  trees.entries = TreeId(txn.TakeSerial(), options.columns.size(), TiesByArrival(options.ties));
  if (options.dense) trees.distinct = TreeId(txn.TakeSerial(), options.columns.size(), true);
  return trees;
}

void SetGarbage(StoreTxn& txn, const BoardTrees& trees, bool garbage) {
  for (const TreeId tree : trees.All()) txn.SetFlag(RecordKey(RecordKind::kGarbage, tree), garbage);
}

}  // namespace ladder::detail
