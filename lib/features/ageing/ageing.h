// Rolling windows and idle expiry: what time does to single entries.
//
// A side tree ranks the members by when each is next due. On a rolling board, a record also holds a
// member's score for each step. An aged entry keeps its place among ties, so the order in which
// members are aged makes no difference.
#pragma once

#include "board/store_txn.h"

namespace ladder::detail {

class Ageing final : public Feature {
 public:
  void Configure(const BoardRecord& board, BoardState& state) const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  void Permit(BoardRequest request, std::string_view name, const BoardRecord& board) const override;
  void BeforeSubmit(StoreTxn& txn, const BoardCell& board, std::string_view member) override;
  void AfterSubmit(StoreTxn& txn, const BoardCell& board, std::string_view member,
                   const ScoreWords& submitted) override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  Time Ring(StoreTxn& txn, const BoardCell& board, std::size_t units) override;
  void VerifyBoard(const BoardAudit& audit) const override;
};

}  // namespace ladder::detail
