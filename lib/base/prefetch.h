// Starting a processor cache miss without waiting for it.
#pragma once

#include <cstddef>

namespace ladder::detail {

inline constexpr std::size_t kCacheLineBytes = 64;

inline void Prefetch(const void* address) {
  __builtin_prefetch(address);
  // Without this, GCC takes a function that only prefetches for one with no effect, and drops it.
  asm volatile("");
}

inline void Prefetch(const void* begin, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLineBytes) {
    Prefetch(static_cast<const char*>(begin) + offset);
  }
}

}  // namespace ladder::detail
