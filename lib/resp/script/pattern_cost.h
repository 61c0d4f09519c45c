// Lua matches patterns by backtracking, in C, where no limit on time can stop it.
#pragma once

#include <cstdint>
#include <string_view>

namespace ladder::resp {

enum class Search : uint8_t {
  kFirst,     // As find and match.
  kAll,       // As gsub.
  kAllPlain,  // As gmatch, for which "^" is no anchor.
};

// Makes the same attempts as Lua 5.1 would, and says whether they end within `steps`, and without
// much stack.
bool MatchesWithin(std::string_view subject, std::size_t start, std::string_view pattern,
                   Search search, int64_t steps);

}  // namespace ladder::resp
