// The catalog: creating, finding, listing and dropping boards.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "board/board_options.h"
#include "engine/engine.h"
#include "ladder/store.h"

namespace ladder::detail {

[[noreturn]] void FailNoSuchBoard(std::string_view name);
[[noreturn]] void FailDropped(const BoardCell& board);
[[noreturn]] void FailSeasonOver(std::string_view name, SeasonState state);

inline BoardTrees RequireExists(const BoardCell& board, BoardTrees trees) {
  if (!trees.entries) FailDropped(board);
  return trees;
}

// Both give null if there is no such board.
std::shared_ptr<BoardCell> FindBoard(Engine& engine, std::string_view name);
std::shared_ptr<BoardCell> FindBoard(Engine& engine, WriteTxn& txn, std::string_view name);

BoardSummary Summarize(std::string_view name, const BoardRecord& board, uint64_t size);
std::optional<BoardSummary> SummaryOf(View& view, std::string_view name);

// As Store::ListBoards. The source is a Reader or a WriteTxn.
template <typename Source>
std::vector<BoardSummary> ListBoardsOf(Source& source, std::string_view after, std::size_t count,
                                       const std::function<bool(Time)>& has_passed) {
  std::vector<BoardSummary> boards;
  KeyRange names = PrefixRange(RecordKey(RecordKind::kBoard));
  names.begin = RecordKey(RecordKind::kBoard, after) + '\0';
  source.ScanRecords(names, [&](std::string_view key, std::string_view /*value*/) {
    if (boards.size() == count) return false;
    // Read again, so that the options and the size are of one state.
    auto board = source.Read([&](View& view) { return SummaryOf(view, key.substr(1)); });
    if (board && !(board->expires && has_passed(*board->expires)))
      boards.push_back(std::move(*board));
    return true;
  });
  return boards;
}

std::optional<BoardRecord> PeekBoard(WriteTxn& txn, std::string_view name);
// These two are for a commit that is about to change the board, so they wait for a rebuild.
std::optional<BoardRecord> ReadBoard(WriteTxn& txn, std::string_view name);
BoardRecord RequireBoard(WriteTxn& txn, std::string_view name);
void WriteBoard(WriteTxn& txn, std::string_view name, const BoardRecord& board);

// Fails with kConflict for the name of a series, or one that its seasons may need.
void RequireFreeName(WriteTxn& txn, std::string_view name);
// Not written yet.
BoardRecord NewBoard(WriteTxn& txn, const BoardOptions& options);
// Says whether it was missing. If not, it checks the options.
bool CreateBoard(WriteTxn& txn, std::string_view name, const BoardOptions& options);
// Drops it, whatever it is.
void DiscardBoard(WriteTxn& txn, std::string_view name, const BoardRecord& board);

BoardTrees NewTrees(WriteTxn& txn, const BoardOptions& options);
// The reaper deletes trees that are marked as garbage.
void SetGarbage(WriteTxn& txn, BoardTrees trees, bool garbage);

}  // namespace ladder::detail
