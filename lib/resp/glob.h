// Redis's patterns: *, ?, [a-c], [^a] and a backslash that takes the next byte as it is.
#pragma once

#include <string_view>

namespace ladder::resp {

// Takes time O(pattern * text) at worst.
bool GlobMatches(std::string_view pattern, std::string_view text);

}  // namespace ladder::resp
