#include "base/system_allocator.h"

#include <unistd.h>

#include <cstdint>
#include <new>

namespace ladder::detail {

void* MapBlock(std::size_t bytes) {
  const auto map = [](std::size_t size, int flags) {
    void* start =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    return static_cast<char*>(start);
  };
  if (bytes < kHugePageBytes) return map(bytes, MAP_POPULATE);

  // Older kernels do not align a mapping to a huge page, so this cuts one out of a larger.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t size = (bytes + page - 1) / page * page;
  char* const mapped = map(size + kHugePageBytes, 0);
  const std::size_t lead = -reinterpret_cast<uintptr_t>(mapped) % kHugePageBytes;
  if (lead > 0) munmap(mapped, lead);
  munmap(mapped + lead + size, kHugePageBytes - lead);
  madvise(mapped + lead, size, MADV_HUGEPAGE);
  return mapped + lead;
}

}  // namespace ladder::detail
