// The flags that give a board its groups, its times, its history and its feed, or make it a league.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ladder/score.h"
#include "service/arguments.h"

namespace ladder::service {

std::vector<Parameter> WithLiveFlags(std::vector<Parameter> parameters);
void ReadLiveFlags(const Arguments& arguments, BoardOptions& options);

std::vector<Parameter> WithLeagueFlags(std::vector<Parameter> parameters);
LeagueOptions ReadLeagueFlags(const Arguments& arguments);

// Those of both that give these options.
std::vector<std::string> LiveFlagsText(const BoardOptions& options);

// The items of a flag that takes a list with commas, and may be repeated.
std::vector<std::string> ListedItems(const Arguments& arguments, const std::string& flag);

}  // namespace ladder::service
