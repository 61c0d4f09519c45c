// The feed as it is stored.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/keys.h"
#include "ladder/changes.h"

namespace ladder::detail {

inline constexpr RecordKind kFeedEventRecord{'n'};
inline constexpr RecordKind kFeedStateRecord{'q'};
inline constexpr RecordKind kMentionRecord{'v'};  // From an id to each event that names it.

struct FeedState {
  // Events beyond the limit are deleted many at a time, and no reader sees them until then.
  uint64_t first_readable() const {
    return std::max(dropped, latest - std::min(latest, limit)) + 1;
  }

  uint64_t latest = 0;
  uint64_t dropped = 0;  // The events up to here have been deleted.
  uint64_t limit = kDefaultFeedLimit;
};
std::string EncodeFeedState(const FeedState& state);
FeedState DecodeFeedState(std::optional<std::string_view> value);

struct StoredEvent {
  FeedEvent event;
  uint64_t birth = 0;  // Its board's.
  std::string id_space;
};
std::string EventKey(uint64_t position);
std::string EncodeEvent(const StoredEvent& stored);
StoredEvent DecodeEvent(std::string_view key, std::string_view value);

std::string MentionPrefix(std::string_view space, std::string_view id);
std::vector<std::string> MentionKeys(const StoredEvent& stored);

}  // namespace ladder::detail
