// When the seasons of a schedule begin and end.
#pragma once

#include <chrono>
#include <optional>

#include "features/seasons/series_records.h"
#include "features/seasons/time_zone.h"
#include "ladder/seasons.h"

namespace ladder::detail {

// Fails with kInvalidArgument.
void ValidateSchedule(const Schedule& schedule);

struct Period {
  Time start;
  std::optional<Time> end;
};

// The period that holds `now`. A manual one, or one before the schedule's first, starts now.
Period PeriodAt(const Schedule& schedule, const ZoneRules& zone, Time now);

}  // namespace ladder::detail
