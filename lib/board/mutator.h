// The one component that changes entries. It keeps metadata, distinct scores and the cap in step
// with them, and tells the features that listen to the board, in the same commit.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/store_txn.h"
#include "format/score_codec.h"
#include "ladder/write.h"

namespace ladder::detail {

// Where a member is, or would be. A hidden member's entry is a record, outside the tree.
struct MemberSlot {
  MemberSlot(Ties ties, std::string_view member_id) : member(member_id), id(ties, member_id) {}

  const std::string_view member;
  const StoredId id;
  std::optional<EntryValue> value;
  bool hidden = false;
  std::string hidden_metadata;

  std::optional<EntryValue> visible() const { return hidden ? std::nullopt : value; }
};

// Whether a change is allowed is the caller's business. A call that throws may leave some of its
// changes in the commit.
class Mutator {
 public:
  // Fails with kNotFound if the board was dropped.
  Mutator(StoreTxn& txn, const BoardCell& board);

  const BoardState& state() const { return state_; }
  TreeId tree() const { return state_.trees.entries; }
  // No rank moves on such a board, so hiding an id no longer concerns it.
  bool is_frozen() const { return state_.writable == BoardState::Writable::kNot; }
  void Require(BoardState::Writable needed) const { RequireWritable(board_.name, state_, needed); }

  // For a write. The slot is hidden if a feature hides the member, or on a frozen board if the
  // member was left so.
  void Locate(MemberSlot& slot);
  // Wherever the entry is now, without asking features.
  bool Has(std::string_view member);
  std::string MetadataOf(const MemberSlot& slot);
  std::optional<uint64_t> RankAt(const std::optional<EntryValue>& value);
  uint64_t OffsetOf(std::string_view id, const EntryValue& value);
  // The slot's value with this score. It keeps its place among ties if it has that score already.
  EntryValue Reaching(const MemberSlot& slot, const ScoreWords& score);

  struct Row {
    std::string id;
    EntryValue value;
  };
  std::vector<Row> Rows(uint64_t offset, std::size_t count);
  // The same, for rows that are about to be removed.
  std::vector<Row> DoomedRows(uint64_t offset, std::size_t count);

  // Without `metadata`, that stays as it is.
  Change Replace(const MemberSlot& slot, std::optional<EntryValue> next,
                 std::optional<std::string_view> metadata, Cause cause, Time reverted_to = {});
  // Says whether there was an entry to move out of the tree, or back into it.
  bool SetHidden(std::string_view member, bool hidden);
  // Gives a row an id that is no member's. The caller chooses one that sorts in the same place.
  void Anonymize(const Row& row, std::string_view new_id);
  void RemoveRows(const std::vector<Row>& rows, Cause cause);

  // Calls `tell(Feature&)` for each feature that listens to the board.
  template <typename Tell>
  void TellListeners(const Tell& tell) {
    for (uint32_t left = state_.listeners; left != 0; left &= left - 1) {
      tell(txn_.features()[std::countr_zero(left)]);
    }
  }

  // Call these after entries have come, and after some have gone.
  uint64_t ApplyCap(std::size_t most = SIZE_MAX);  // Gives the number of rows that it removed.
  void DropIfEmpty();

 private:
  bool LocateHidden(MemberSlot& slot);
  bool ReplaceVisible(std::string_view id, const std::optional<EntryValue>& current,
                      const std::optional<EntryValue>& next,
                      std::optional<std::string_view> metadata);
  bool ReplaceHidden(const MemberSlot& slot, const std::optional<EntryValue>& next,
                     std::optional<std::string_view> metadata);
  std::string VisibleMetadata(std::string_view id, const EntryValue& value);
  void CountScore(const ScoreWords& score, int64_t delta);
  void Emit(const EntryEvent& event);

  StoreTxn& txn_;
  const BoardCell& board_;
  const BoardState state_;
};

// Of any tree.
std::vector<Mutator::Row> CopyRows(View& view, TreeId tree, uint64_t offset, std::size_t count);
std::vector<Mutator::Row> ReadRows(StoreTxn& txn, TreeId tree, uint64_t offset, std::size_t count);

}  // namespace ladder::detail
