// A board's history as it is stored.
//
// Each change is a record, and they sort by time. It names the member's change before it, and a
// side tree holds each member's latest, also by time. So the members that changed after some moment
// are the end of that tree, and the changes of one member are a chain.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "board/alarms.h"
#include "format/catalog.h"

namespace ladder::detail {

inline constexpr Side kLatestChanges{14};
inline constexpr Owned kChangeRecord{'h'};
inline constexpr Owned kForgottenRecord{'f'};  // The ChangeId up to which changes have gone.

// No change has the arrival number 0.
struct ChangeId {
  static ChangeId Of(const EntryValue& latest) { return {TimeOfWord(latest.score[0]), latest.tie}; }
  // Nullopt gives the id of no change.
  static ChangeId Decode(std::optional<std::string_view> bytes);
  std::string Encode() const;
  EntryValue AsLatest() const { return {{WordOfTime(time)}, arrival}; }
  explicit operator bool() const { return arrival != 0; }
  friend bool operator==(const ChangeId&, const ChangeId&) = default;

  Time time;
  uint64_t arrival = 0;
};
inline std::string ChangeKey(uint64_t board_id, ChangeId id) {
  return OwnedKey(board_id, kChangeRecord, id.Encode());
}

struct StoredChange {
  std::string member;
  ChangeId previous;
  uint64_t commit = 0;
  std::string request_id;
  Cause cause = Cause::kWrite;
  std::optional<EntryValue> before;
  std::optional<EntryValue> after;
  std::optional<std::string> old_metadata;  // If the metadata changed.
};
// The tree is the board's own, for its shape.
std::string EncodeChange(TreeId tree, const StoredChange& change);
StoredChange DecodeChange(TreeId tree, std::string_view value);
std::optional<StoredChange> ReadChange(View& view, uint64_t board_id, TreeId tree, ChangeId id);

// Fails with kInvalidArgument.
void RequireHistory(const BoardCell& board);

}  // namespace ladder::detail
