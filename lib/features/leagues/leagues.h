// Leagues: the members of a season play in cohorts, and move between divisions.
//
// A season's cohorts are the partitions of one side tree, so a rollover takes constant time. A
// second, the register, knows each member's last season and division, and passes from season to
// season. A new seat follows from the last season's cohort while that is there. After the close, an
// alarm copies the results into the register, and only then may the season be dropped.
#pragma once

#include <vector>

#include "board/board_query.h"

namespace ladder::detail {

class Leagues final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  void Configure(const BoardRecord& board, BoardState& state) const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  const char* StillNeeds(StoreTxn& txn, const BoardRecord& board) override;
  void Annotate(const RowsRead& read) const override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  Time Ring(StoreTxn& txn, const BoardCell& board, std::size_t units) override;
  bool KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) override;
  void VerifyBoard(const BoardAudit& audit) const override;
  void VerifyRecords(RecordAudit& audit) const override;
};

// As BoardView::Cohort.
std::vector<Standing> CohortOf(View& view, const BoardCell& season, const Reading& reading,
                               std::string_view member);

}  // namespace ladder::detail
