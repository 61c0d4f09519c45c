// The entries of one board within one commit, with all that has to change along with them:
// metadata, distinct scores, the roster and the cap. Whether a change is allowed is the caller's
// business.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/write_txn.h"
#include "format/live_records.h"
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

// A call that throws may leave some of its changes in the draft.
class Mutator {
 public:
  // Fails with kNotFound if the board was dropped.
  Mutator(WriteTxn& txn, const BoardCell& board);

  TreeId tree() const { return state_.trees.entries; }
  // Fails with kConflict for a season that is past this state.
  void RequireNotPast(SeasonState latest) const;
  bool is_sealed() const { return state_.season >= SeasonState::kSealed; }

  // For a write. It is hidden if the member is banned, and in a sealed season if it was left so.
  void Locate(MemberSlot& slot);
  std::string MetadataOf(const MemberSlot& slot);
  std::optional<uint64_t> RankAt(const std::optional<EntryValue>& place);
  // `slot`'s place with this score: the same place if it has that score already.
  EntryValue Reaching(const MemberSlot& slot, const ScoreWords& score);

  // The one function that changes an entry. Without `metadata`, that stays as it is.
  Change Replace(const MemberSlot& slot, std::optional<EntryValue> next,
                 std::optional<std::string_view> metadata);
  // Says whether there was an entry to move out of the tree, or back into it.
  bool SetHidden(std::string_view member, bool hidden);
  // Gives a visible entry an id that is no member's and sorts in the same place.
  void Anonymize(const MemberSlot& slot);

  struct Row {
    std::string id;
    EntryValue value;
  };
  std::vector<Row> Rows(uint64_t offset, std::size_t count);
  void RemoveRows(const std::vector<Row>& rows);
  // Call these after entries have come, and after some have gone.
  void ApplyCap();
  void DropIfEmpty();

 private:
  bool LocateHidden(MemberSlot& slot);
  bool ReplaceVisible(std::string_view id, const std::optional<EntryValue>& current,
                      const std::optional<EntryValue>& next,
                      std::optional<std::string_view> metadata);
  bool ReplaceHidden(const MemberSlot& slot, const std::optional<EntryValue>& next,
                     std::optional<std::string_view> metadata);
  void CountScore(const ScoreWords& score, int64_t delta);
  void NotePresence(std::string_view member, bool present);
  std::vector<Row> AnonymousRunFrom(uint64_t offset, const ScoreWords& score);

  WriteTxn& txn_;
  const BoardCell& board_;
  BoardState state_;
};

}  // namespace ladder::detail
