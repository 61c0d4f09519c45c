#include "board/boards.h"

#include <string>

#include "board/roster.h"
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

std::shared_ptr<BoardCell> FindBoard(Engine& engine, Draft& draft, std::string_view name) {
  ValidateBoardName(name);
  const std::string key = RecordKey(RecordKind::kBoard, name);
  if (!draft.HasPending(key)) return FindBoard(engine, name);
  const std::optional<BoardRecord> pending = PeekBoard(draft, name);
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

std::optional<BoardRecord> PeekBoard(Draft& draft, std::string_view name) {
  const std::optional<std::string> record = draft.Record(RecordKey(RecordKind::kBoard, name));
  return record ? std::optional(DecodeBoard(*record)) : std::nullopt;
}

std::optional<BoardRecord> ReadBoard(Draft& draft, std::string_view name) {
  draft.RequireNotRebuilding(name);
  return PeekBoard(draft, name);
}

BoardRecord RequireBoard(Draft& draft, std::string_view name) {
  std::optional<BoardRecord> board = ReadBoard(draft, name);
  if (!board) FailNoSuchBoard(name);
  return std::move(*board);
}

void WriteBoard(Draft& draft, std::string_view name, const BoardRecord& board) {
  draft.SetRecord(RecordKey(RecordKind::kBoard, name), EncodeBoard(board));
}

void RequireFreeName(Draft& draft, std::string_view name) {
  for (const std::optional<std::string_view> series : {std::optional(name), SeriesOfName(name)}) {
    if (!series || !draft.HasRecord(RecordKey(RecordKind::kSeries, *series))) continue;
    Fail(Code::kConflict, "the name " + Quote(name) + " belongs to the series " + Quote(*series));
  }
}

BoardRecord NewBoard(Draft& draft, const BoardOptions& options) {
  return {draft.TakeSerial(), options, NewTrees(draft, options), draft.TakeArrivals(1)};
}

bool CreateBoard(Draft& draft, std::string_view name, const BoardOptions& options) {
  if (const std::optional<BoardRecord> stored = ReadBoard(draft, name)) {
    RequireSameOptions(name, stored->options, options);
    return false;
  }
  RequireFreeName(draft, name);
  WriteBoard(draft, name, NewBoard(draft, options));
  return true;
}

void DiscardBoard(Draft& draft, std::string_view name, const BoardRecord& board) {
  // Even a damaged board can be dropped. Repair then clears what is left of it in the roster.
  const Status delisted = Guard([&] { SetRoster(draft, name, board, false); });
  if (delisted.code() != Code::kDamaged) Check(delisted);
  if (board.deadline) draft.SetFlag(AgendaKey(RecordKind::kDeadline, *board.deadline, name), false);
  draft.SetRecord(RecordKey(RecordKind::kBoard, name), std::nullopt);
  MarkGarbage(draft, board.trees, true);
  draft.SetFlag(RecordKey(RecordKind::kGarbage, OwnerOf(board.id)), true);
}

BoardTrees NewTrees(Draft& draft, const BoardOptions& options) {
  BoardTrees trees;
  trees.entries = TreeId(draft.TakeSerial(), options.columns.size(), TiesByArrival(options.ties));
  if (options.dense) trees.distinct = TreeId(draft.TakeSerial(), options.columns.size(), true);
  return trees;
}

void MarkGarbage(Draft& draft, BoardTrees trees, bool garbage) {
  for (const TreeId tree : {trees.entries, trees.distinct}) {
    if (tree) draft.SetFlag(RecordKey(RecordKind::kGarbage, tree), garbage);
  }
}

}  // namespace ladder::detail
