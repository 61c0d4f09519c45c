// Lua matches patterns by backtracking, in C, where no limit on time can stop it.
#pragma once

#include <string_view>

namespace ladder::resp {

// Whether Lua 5.1 is sure to take at most about `steps`, and little stack, to try the pattern at
// every place in the subject. It may say no where the match would in fact end early.
bool MatchesWithin(std::string_view subject, std::string_view pattern, bool anchored, double steps);

}  // namespace ladder::resp
