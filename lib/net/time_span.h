// Time spans that the host chooses for a server.
#pragma once

#include <algorithm>
#include <chrono>

namespace ladder::net {

// Far enough to mean never, and near enough for the clock's arithmetic.
inline std::chrono::milliseconds WithinClockRange(std::chrono::milliseconds span) {
  return std::min<std::chrono::milliseconds>(span, std::chrono::years(10));
}

}  // namespace ladder::net
