// What a store remembers of changes: the history of a board, the feed and the audit trail. These
// are plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ladder/score.h"

namespace ladder {

// Why an entry changed.
enum class Cause : uint8_t {
  kWrite,       // A submit, a load or new metadata.
  kRemoval,     // Of the member, or of a range.
  kCap,         // It was pushed off a capped board.
  kVisibility,  // It was hidden or unhidden.
  kErasure,
  kVote,
  kTime,  // Points left a rolling window, or the member was idle.
  kRevert,
};

// A score is nullopt where the member was not on the board.
struct HistoryEntry {
  Time time{};
  uint64_t commit = 0;  // On a replica, the sequence of the log's entry, which all of them share.
  std::string request_id;
  Cause cause = Cause::kWrite;
  std::optional<Score> old_score;
  std::optional<Score> new_score;

  friend bool operator==(const HistoryEntry&, const HistoryEntry&) = default;
};

// One member that a revert changes. The scores are equal if only its metadata or its tie does.
struct Restoration {
  std::string member;
  std::optional<Score> score;
  std::optional<Score> restored_score;
};

struct FeedEvent {
  enum class Kind : uint8_t {
    kEntry,
    kCreated,  // The board, as when a season opens. A rename is a drop and then this.
    kDropped,
  };
  // A member on a board, just before or just after the change.
  struct Side {
    Score score;
    uint64_t rank = 0;
    uint64_t position = 0;

    friend bool operator==(const Side&, const Side&) = default;
  };

  uint64_t position = 0;  // In the feed: 1, 2, 3 and so on, in the order of commits.
  Time time{};
  uint64_t commit = 0;  // As in HistoryEntry.
  Kind kind = Kind::kEntry;
  std::string board;

  // The rest is for kEntry. Hiding a member shows as its removal, and its writes then do not show.
  Cause cause = Cause::kWrite;
  std::optional<std::string> member;  // Nullopt once it has been erased.
  std::optional<Side> before;
  std::optional<Side> after;
  // Of the members whom a submit or a vote moved down, the best BoardOptions::overtaken.
  std::vector<std::string> overtaken;

  friend bool operator==(const FeedEvent&, const FeedEvent&) = default;
};

struct FeedPage {
  std::vector<FeedEvent> events;
  uint64_t position = 0;  // For the next call.
  // Events after the position that was asked for, which the feed no longer keeps.
  uint64_t missed = 0;
  uint64_t latest = 0;  // The position of the newest event.
};

inline constexpr uint64_t kDefaultFeedLimit = 1'000'000;

// Who made a write, and why, in the writer's own words. Only `action` is required.
struct AuditNote {
  std::string action;  // Such as "hide".
  std::string user{};
  std::string reason{};
  std::string board{};
  std::string id_space{kDefaultIdSpace};
  std::vector<std::string>
      members{};  // Erasing one takes it off this list, and from no other text.
  std::string details{};

  friend bool operator==(const AuditNote&, const AuditNote&) = default;
};

struct AuditEntry {
  uint64_t position = 0;  // In the trail: 1, 2, 3 and so on.
  Time time{};
  uint64_t commit = 0;  // As in HistoryEntry.
  AuditNote note = AuditNote();

  friend bool operator==(const AuditEntry&, const AuditEntry&) = default;
};

struct AuditQuery {
  std::size_t count = 100;
  std::optional<uint64_t> before{};     // Only entries at lower positions.
  std::optional<std::string> member{};  // Only those that list this id.
  std::string id_space{kDefaultIdSpace};
};

}  // namespace ladder
