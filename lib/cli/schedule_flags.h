// The flags that describe a series, and dates, durations and times as text.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "ladder/seasons.h"

namespace ladder::cli {

std::vector<Parameter> ScheduleParameters();
// All but the board's own options.
Result<SeriesOptions> ReadScheduleFlags(const Arguments& arguments);

// Such as 90s, 15m, 2h or 7d.
Result<std::chrono::milliseconds> ReadDuration(const Arguments& arguments, std::string_view flag,
                                               std::chrono::milliseconds otherwise);

// In UTC, as in 2026-03-08T05:00:00Z. Empty for nullopt.
std::string TimeText(std::optional<Time> time);
std::string StateWord(SeasonState state);

}  // namespace ladder::cli
