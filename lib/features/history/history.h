// History: a board remembers each change of an entry for a time. revert.h undoes them.
#pragma once

#include <vector>

#include "board/store_core.h"

namespace ladder::detail {

class History final : public Feature {
 public:
  void Configure(const BoardRecord& board, BoardState& state) const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  Time Ring(StoreTxn& txn, const BoardCell& board, std::size_t units) override;
  bool KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) override;
  bool ApplyToId(StoreTxn& txn, const BoardCell& board, IdWork& work) override;
  void VerifyBoard(const BoardAudit& audit) const override;
};

// As Board::History.
std::vector<HistoryEntry> HistoryOf(StoreCore& core, const BoardCell& board,
                                    std::string_view member, std::size_t count);

}  // namespace ladder::detail
