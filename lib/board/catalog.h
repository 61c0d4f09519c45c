// The catalog: creating, finding, listing, renaming and dropping boards.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "board/store_core.h"

namespace ladder::detail {

[[noreturn]] void FailNoSuchBoard(std::string_view name);
[[noreturn]] void FailDropped(const BoardCell& board);

inline const BoardTrees& RequireExists(const BoardCell& board, const BoardTrees& trees) {
  if (!trees.entries) FailDropped(board);
  return trees;
}

// Both give null if there is no such board.
std::shared_ptr<BoardCell> FindBoard(StoreCore& core, std::string_view name);
std::shared_ptr<BoardCell> FindBoard(StoreTxn& txn, std::string_view name);

BoardSummary Summarize(std::string_view name, const BoardRecord& board, uint64_t size);
// While a job changes the board, as it was before.
BoardSummary SummaryOf(StoreCore& core, View& view, std::string_view name,
                       const BoardRecord& board);

// As Store::ListBoards. The source is a Reader or a WriteTxn.
template <typename Source>
std::vector<BoardSummary> ListBoardsOf(StoreCore& core, Source& source, std::string_view after,
                                       std::size_t count,
                                       const std::function<bool(Time)>& has_passed) {
  std::vector<BoardSummary> boards;
  KeyRange names = PrefixRange(RecordKey(RecordKind::kBoard));
  names.begin = RecordKey(RecordKind::kBoard, after) + '\0';
  source.ScanRecords(names, [&](std::string_view key, std::string_view /*value*/) {
    if (boards.size() == count) return false;
    // Read again, so that the options and the size are of one state.
    auto board = source.Read([&](View& view) -> std::optional<BoardSummary> {
      const std::optional<std::string_view> value = view.Record(key);
      if (!value) return std::nullopt;
      return SummaryOf(core, view, key.substr(1), DecodeBoard(*value));
    });
    if (board && !(board->expires && has_passed(*board->expires)))
      boards.push_back(std::move(*board));
    return true;
  });
  return boards;
}

// As it is stored, even if its deadline has come.
std::optional<BoardRecord> PeekBoard(StoreTxn& txn, std::string_view name);
// After its deadline, if that has come.
std::optional<BoardRecord> CurrentBoard(StoreTxn& txn, std::string_view name);
// These two are for a commit that is about to change the board, so they also wait for its lock.
std::optional<BoardRecord> ReadBoard(StoreTxn& txn, std::string_view name);
BoardRecord RequireBoard(StoreTxn& txn, std::string_view name);

void WriteBoard(StoreTxn& txn, std::string_view name, const BoardRecord& board);
// The same, with its deadline moved.
void Reschedule(StoreTxn& txn, std::string_view name, BoardRecord& board,
                std::optional<Time> deadline);
void Announce(StoreTxn& txn, const BoardEvent& event);

// Fails with kConflict for a name that a feature needs.
void RequireFreeName(StoreTxn& txn, std::string_view name);
// Not written yet.
BoardRecord NewBoard(StoreTxn& txn, const BoardOptions& options);
// Lets features set up a new board, which the caller then writes.
void Introduce(StoreTxn& txn, std::string_view name, BoardRecord& board,
               BoardRecord* predecessor = nullptr);
// Gives the board an empty tree in that place, or none, and discards what was there. The caller
// writes the record.
void RenewSide(StoreTxn& txn, BoardRecord& board, Side side, std::size_t columns,
               bool has_tie_word);
void DiscardSide(StoreTxn& txn, BoardRecord& board, Side side);
// Why some feature cannot let the board go yet, or null.
const char* WhyStillNeeded(StoreTxn& txn, const BoardRecord& board);
// Says whether it was missing. If not, it checks the options.
bool CreateBoard(StoreTxn& txn, std::string_view name, const BoardOptions& options);
// Drops it, whatever it is.
void DiscardBoard(StoreTxn& txn, std::string_view name, BoardRecord board);

BoardTrees NewTrees(StoreTxn& txn, const BoardOptions& options);
// The garbage collector deletes trees that are marked.
void SetGarbage(StoreTxn& txn, const BoardTrees& trees, bool garbage);

}  // namespace ladder::detail
