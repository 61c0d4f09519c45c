// An Arena for a cache in which threads replace each other's blocks. malloc would keep what one
// thread frees away from the others, so the cache could take its share of the budget once for each.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <mutex>

#include "base/arena.h"

namespace ladder::detail {

class SharedArena final : public std::pmr::memory_resource {
 public:
  void* Allocate(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    return arena_.Allocate(bytes);
  }
  void Free(void* memory) {
    const std::lock_guard lock(mutex_);
    arena_.Free(memory);
  }

 private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    return Allocate(bytes);
  }
  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    Free(memory);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::mutex mutex_;  // It has no rank, because blocks are freed under any lock.
  Arena arena_;
};

}  // namespace ladder::detail
