// For large buffers that come and go. malloc would keep their memory, outside the budget.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace ladder::detail {

inline constexpr std::size_t kHugePageBytes = 2 << 20;

// From the system, in huge pages where they fit, which make a jump into the block cheaper.
void* MapBlock(std::size_t bytes);

// Large blocks come from the system and go back to it.
template <typename T>
struct SystemAllocator {
  // NOLINTBEGIN(readability-identifier-naming): the standard's names.
  using value_type = T;

  T* allocate(std::size_t count) {
    if (count < kLarge) return std::allocator<T>().allocate(count);
    return static_cast<T*>(MapBlock(count * sizeof(T)));
  }
  void deallocate(T* block, std::size_t count) {
    if (count < kLarge) return std::allocator<T>().deallocate(block, count);
    munmap(block, count * sizeof(T));
  }
  // NOLINTEND(readability-identifier-naming)

  friend bool operator==(SystemAllocator, SystemAllocator) = default;

 private:
  static constexpr std::size_t kLarge = (256 << 10) / sizeof(T);
};

}  // namespace ladder::detail
