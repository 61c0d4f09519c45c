#include "board/catalog.h"

#include <string>

#include "board/member_board_index.h"
#include "format/live_records.h"
#include "format/score_codec.h"

namespace ladder::detail {

void FailNoSuchBoard(std::string_view name) {
  Fail(Code::kNotFound, "there is no board named " + Quote(name));
}

void FailDropped(const BoardCell& board) {
  Fail(Code::kNotFound, "board " + Quote(board.name) + " was dropped");
}

void FailSeasonOver(std::string_view name, SeasonState state) {
  Fail(Code::kConflict,
       "season " + Quote(name) + (state >= SeasonState::kSealed ? " is sealed" : " is closed"));
}

std::shared_ptr<BoardCell> FindBoard(Engine& engine, std::string_view name) {
  ValidateBoardName(name);
  const std::string key = RecordKey(RecordKind::kBoard, name);
  return engine.reader().Read([&](View& view) {
    const std::optional<std::string_view> record = view.Record(key);
    return record ? std::make_shared<BoardCell>(engine.boards(), name, DecodeBoard(*record))
                  : nullptr;
  });
}

std::shared_ptr<BoardCell> FindBoard(Engine& engine, WriteTxn& txn, std::string_view name) {
  ValidateBoardName(name);
  const std::string key = RecordKey(RecordKind::kBoard, name);
  if (!txn.HasPending(key)) return FindBoard(engine, name);
  const std::optional<BoardRecord> pending = PeekBoard(txn, name);
  if (!pending) return nullptr;
  auto cell = std::make_shared<BoardCell>(engine.boards(), name, *pending);
  // A cell holds the committed state, because the pending one may yet be taken back.
  const auto committed = engine.reader().Read([&](View& view) {
    const std::optional<std::string_view> record = view.Record(key);
    return record ? std::optional(DecodeBoard(*record)) : std::nullopt;
  });
  cell->Update(committed ? &*committed : nullptr);
  return cell;
}

BoardSummary Summarize(std::string_view name, const BoardRecord& board, uint64_t size) {
  return {std::string(name), board.options, size, board.expiry(),
          board.season ? std::optional(board.season->state) : std::nullopt};
}

std::optional<BoardSummary> SummaryOf(View& view, std::string_view name) {
  const std::optional<std::string_view> value = view.Record(RecordKey(RecordKind::kBoard, name));
  if (!value) return std::nullopt;
  const BoardRecord board = DecodeBoard(*value);
  return Summarize(name, board, view.Size(board.trees.entries));
}

std::optional<BoardRecord> PeekBoard(WriteTxn& txn, std::string_view name) {
  const std::optional<std::string> record = txn.Record(RecordKey(RecordKind::kBoard, name));
  return record ? std::optional(DecodeBoard(*record)) : std::nullopt;
}

std::optional<BoardRecord> ReadBoard(WriteTxn& txn, std::string_view name) {
  txn.RequireNotRebuilding(name);
  return PeekBoard(txn, name);
}

BoardRecord RequireBoard(WriteTxn& txn, std::string_view name) {
  std::optional<BoardRecord> board = ReadBoard(txn, name);
  if (!board) FailNoSuchBoard(name);
  return std::move(*board);
}

void WriteBoard(WriteTxn& txn, std::string_view name, const BoardRecord& board) {
  txn.SetRecord(RecordKey(RecordKind::kBoard, name), EncodeBoard(board));
}

void RequireFreeName(WriteTxn& txn, std::string_view name) {
  for (const std::optional<std::string_view> series : {std::optional(name), SeriesOfName(name)}) {
    if (!series || !txn.HasRecord(RecordKey(RecordKind::kSeries, *series))) continue;
    Fail(Code::kConflict, "the name " + Quote(name) + " belongs to the series " + Quote(*series));
  }
}

BoardRecord NewBoard(WriteTxn& txn, const BoardOptions& options) {
  return {txn.TakeSerial(), options, NewTrees(txn, options), txn.TakeArrivals(1)};
}

bool CreateBoard(WriteTxn& txn, std::string_view name, const BoardOptions& options) {
  if (const std::optional<BoardRecord> stored = ReadBoard(txn, name)) {
    RequireSameOptions(name, stored->options, options);
    return false;
  }
  RequireFreeName(txn, name);
  WriteBoard(txn, name, NewBoard(txn, options));
  return true;
}

void DiscardBoard(WriteTxn& txn, std::string_view name, const BoardRecord& board) {
  // Even a damaged board can be dropped. Repair then clears what is left of it in the roster.
  const Status delisted = Guard([&] { SetRoster(txn, name, board, false); });
  if (delisted.code() != Code::kDamaged) Check(delisted);
  if (board.deadline) txn.SetFlag(DeadlineKey(RecordKind::kDeadline, *board.deadline, name), false);
  txn.SetRecord(RecordKey(RecordKind::kBoard, name), std::nullopt);
  SetGarbage(txn, board.trees, true);
  txn.SetFlag(RecordKey(RecordKind::kGarbage, OwnerOf(board.id)), true);
}

BoardTrees NewTrees(WriteTxn& txn, const BoardOptions& options) {
  BoardTrees trees;
  trees.entries = TreeId(txn.TakeSerial(), options.columns.size(), TiesByArrival(options.ties));
  if (options.dense) trees.distinct = TreeId(txn.TakeSerial(), options.columns.size(), true);
  return trees;
}

void SetGarbage(WriteTxn& txn, BoardTrees trees, bool garbage) {
  for (const TreeId tree : {trees.entries, trees.distinct}) {
    if (tree) txn.SetFlag(RecordKey(RecordKind::kGarbage, tree), garbage);
  }
}

}  // namespace ladder::detail
