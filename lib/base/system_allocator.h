// For large buffers that come and go. malloc would keep their memory, outside the budget.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>

namespace ladder::detail {

inline constexpr std::size_t kHugePageBytes = 2 << 20;

// Large blocks come from the system and go back to it.
template <typename T>
struct SystemAllocator {
  // NOLINTBEGIN(readability-identifier-naming): the standard's names.
  using value_type = T;

  T* allocate(std::size_t count) {
    if (count < kLarge) return std::allocator<T>().allocate(count);
    const std::size_t size = count * sizeof(T);
    // Huge pages make a jump into the block cheaper, and need few faults to fill.
    const bool huge = size >= kHugePageBytes;
    void* bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (huge ? 0 : MAP_POPULATE), -1, 0);
    if (bytes == MAP_FAILED) throw std::bad_alloc();
    if (huge) madvise(bytes, size, MADV_HUGEPAGE);
    return static_cast<T*>(bytes);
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
