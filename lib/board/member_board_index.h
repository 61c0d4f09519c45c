// Finds the boards that know an id, among any number of boards.
//
// A small board is listed: the index has one record for each of its members and voters. A board
// that has grown large is unlisted for good, and has to be probed, but its writes cost the index
// nothing.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "board/store_txn.h"

namespace ladder::detail {

class MemberBoardIndex final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  void VerifyBoard(const BoardAudit& audit) const override;
};

// A feature that computes a board's scores keeps the index up for that board, with these three.
std::string MemberIndexKey(const BoardOptions& options, std::string_view board, IdRole role,
                           std::string_view id);
// Only for a listed board.
void SetListed(StoreTxn& txn, const BoardCell& board, IdRole role, std::string_view id,
               bool listed);
// Says whether it did.
bool UnlistIfLarge(StoreTxn& txn, const BoardCell& board, uint64_t ids);

// Every board that has the id as a member or a voter, and the unlisted ones of its space.
std::set<std::string> BoardsThatMayKnow(StoreTxn& txn, std::string_view space, std::string_view id);

// The large boards of a space, and those with side trees.
std::set<std::string> UnlistedBoards(StoreTxn& txn, std::string_view space);

}  // namespace ladder::detail
