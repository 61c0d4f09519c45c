// The records of series and payouts. docs/format.md describes each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/catalog.h"
#include "format/keys.h"
#include "ladder/seasons.h"

namespace ladder::detail {

inline constexpr RecordKind kSeriesRecord{'s'};
inline constexpr RecordKind kZoneRecord{'z'};
// The time, by a clock that was set back, from which a season's grace period is counted.
inline constexpr Owned kGraceSinceRecord{'g'};
inline constexpr Owned kPayoutRecord{'p'};
inline constexpr Owned kAcknowledgedRecord{'q'};

struct SeriesRecord {
  uint64_t birth = 0;  // As in BoardRecord.
  SeriesOptions options;
  uint64_t open_season = 0;
  uint64_t salt = 0;  // Sets its payout keys apart from those of any other series, in any store.
};
std::string EncodeSeries(const SeriesRecord& series);
SeriesRecord DecodeSeries(std::string_view frame);

// From `since` on, local time is this far ahead of UTC. Both are in seconds.
struct ZoneOffset {
  int64_t since = 0;
  int64_t offset = 0;
};
// Ascending, and never empty.
using ZoneRules = std::vector<ZoneOffset>;
inline constexpr std::size_t kMaxZoneRulesBytes = 64 << 10;
std::string EncodeZone(const ZoneRules& rules);
ZoneRules DecodeZone(std::string_view value);

// A sealed season never changes, so every kind of tier comes down to a rank.
struct RankedTier {
  std::string name;
  uint64_t worst_rank = 0;
  bool by_place = false;  // That is a place in a cohort.
  std::string division{};

  friend bool operator==(const RankedTier&, const RankedTier&) = default;
};
struct PayoutRecord {
  std::vector<RankedTier> tiers;
  bool keys_by_member = false;  // Otherwise by position, as version 1 made them.
};
std::string EncodePayout(const PayoutRecord& payout);
PayoutRecord DecodePayout(std::string_view frame);

}  // namespace ladder::detail
