// Searching a flat array with no branch to mispredict.
#pragma once

#include <cstddef>

namespace ladder::detail {

// How many of the indexes [0, size) satisfy `is_before`, which must hold for a prefix of them.
template <typename IsBefore>
std::size_t CountLeading(std::size_t size, IsBefore is_before) {
  if (size == 0) return 0;
  std::size_t base = 0;
  while (size > 1) {
    const std::size_t half = size / 2;
    base += half * static_cast<std::size_t>(is_before(base + half - 1));
    size -= half;
  }
  return base + static_cast<std::size_t>(is_before(base));
}

}  // namespace ladder::detail
