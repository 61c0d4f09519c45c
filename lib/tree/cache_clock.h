// The two kinds of time by which the cache decides what it may forget.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace ladder::detail {

// When something was last used. Readers share the cache, so they write this concurrently.
class UseStamp {
 public:
  uint64_t tick() const { return tick_.load(std::memory_order_relaxed); }
  // Writes only on a change. Time stands still while nothing is evicted, so reads of a cache that
  // holds everything dirty no cache line.
  void Raise(uint64_t tick) const {
    if (this->tick() < tick) tick_.store(tick, std::memory_order_relaxed);
  }

 private:
  mutable std::atomic<uint64_t> tick_ = 0;
};

struct CacheClock {
  // In each tick, eviction looks at this fraction of what is cached.
  static constexpr uint64_t kTicksPerLap = 1024;

  // Changes belong to a generation. A checkpoint freezes one, writes it, and then it has landed.
  uint64_t active_generation = 1;
  uint64_t landed_generation = 0;

  uint64_t tick = 0;
  // What was used at this tick or later is needed by a read or a commit that is under way.
  uint64_t pinned_from = 0;

  bool IsDirty(uint64_t generation) const { return generation > landed_generation; }
  bool IsIdle(const UseStamp& used, uint64_t ticks = kTicksPerLap / 2) const {
    return used.tick() < pinned_from && tick - used.tick() >= ticks;
  }
  static std::size_t VisitsPerTick(std::size_t items) {
    return (items + kTicksPerLap - 1) / kTicksPerLap;
  }
};

}  // namespace ladder::detail
