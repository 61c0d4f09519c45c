// When the seasons of a schedule begin and end.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "format/live_records.h"
#include "ladder/seasons.h"

namespace ladder::detail {

// For a period, a grace period and a request id.
inline constexpr std::chrono::days kLongestWait{36'525};

// Both fail with kInvalidArgument.
void ValidateSchedule(const Schedule& schedule);
// From this machine's time zone database, for 1970 to 2200. After that the last offset holds.
ZoneRules LoadZone(const std::string& name);

struct Period {
  Time start;
  std::optional<Time> end;
};

// The period that holds `now`. A manual one, or one before the schedule's first, starts now.
Period PeriodAt(const Schedule& schedule, const ZoneRules& zone, Time now);

}  // namespace ladder::detail
