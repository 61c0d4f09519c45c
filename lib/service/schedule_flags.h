// The flags that describe a series, and times and states as text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ladder/seasons.h"
#include "service/arguments.h"

namespace ladder::service {

// Both are for all but the board's own options.
std::vector<Parameter> WithScheduleFlags(std::vector<Parameter> parameters);
SeriesOptions ReadScheduleFlags(const Arguments& arguments);

// In UTC, as in 2026-03-08T05:00:00Z. Empty for nullopt.
std::string TimeText(std::optional<Time> time);
// The same with milliseconds.
std::string ExactTimeText(Time time);
// Either of those, a time with an offset such as +02:00, or a span before `now` such as 90m.
Time ParseTime(const std::string& flag, std::string_view text, Time now);
std::string StateWord(SeasonState state);

}  // namespace ladder::service
