#include "engine/cache_lock.h"

#include <bit>
#include <chrono>
#include <thread>

namespace ladder::detail {

void CacheLock::WaitToRead(Slot& slot) {
  const uint32_t bit = BitOf(slot);
  while ((closed_.load() & bit) != 0) {
    slot.readers.fetch_sub(1);
    uint32_t seen = 0;
    if (!SpinUntil([&] { return ((seen = closed_.load(std::memory_order_relaxed)) & bit) == 0; })) {
      closed_.wait(seen);
    }
    slot.readers.fetch_add(1);
  }
}

void CacheLock::CloseOnly(uint32_t slots) {
  closed_.store(slots);
  closed_.notify_all();
}

// A reader that is slow to leave has lost its core, or is reading a great many rows. The others go
// on meanwhile, but only for the first few such, or a writer would wait for every long read in
// turn.
CacheLock::Exclusive::Exclusive(CacheLock& lock) : lock_(lock), one_writer_(lock.writers_) {
  constexpr int kSpinsOfAUsualRead = 200;
  constexpr int kMostSlowSlots = 2;
  uint32_t slow = 0;
  lock.closed_.store(UINT32_MAX);
  for (std::size_t i = 0; i < kSlots;) {
    const Slot& slot = lock.slots_[i++];
    const auto is_empty = [&slot] { return slot.readers.load() == 0; };
    if (SpinUntil(is_empty, kSpinsOfAUsualRead)) continue;
    const bool reopens = std::popcount(slow) < kMostSlowSlots && (slow & lock.BitOf(slot)) == 0;
    if (reopens) lock.CloseOnly(slow |= lock.BitOf(slot));
    while (!SpinUntil(is_empty)) std::this_thread::sleep_for(std::chrono::microseconds(20));
    if (!reopens) continue;
    lock.closed_.store(UINT32_MAX);
    i = 0;
  }
}

CacheLock::Exclusive::~Exclusive() { lock_.CloseOnly(0); }

uint64_t CacheLock::tally() const {
  uint64_t total = 0;
  for (const Slot& slot : slots_) total += slot.tally.load(std::memory_order_relaxed);
  return total;
}

}  // namespace ladder::detail
