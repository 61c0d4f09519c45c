#include "engine/cache_lock.h"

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

// The first slot whose readers do not leave within the time of a usual read, or null.
const CacheLock::Slot* CacheLock::FindSlowSlot() const {
  constexpr int kSpinsOfAUsualRead = 200;
  for (const Slot& slot : slots_) {
    if (!SpinUntil([&slot] { return slot.is_empty(); }, kSpinsOfAUsualRead)) return &slot;
  }
  return nullptr;
}

// A reader that is slow to leave has lost its core, or is reading a great many rows. The others go
// on meanwhile, but only for the first few such, or a writer would wait for every long read in
// turn.
CacheLock::Exclusive::Exclusive(CacheLock& lock) : lock_(lock), one_writer_(lock.writers_) {
  constexpr int kMostReopenings = 2;
  uint32_t slow_slots = 0;
  for (int round = 0;; ++round) {
    lock.closed_.store(UINT32_MAX);
    const Slot* slow = lock.FindSlowSlot();
    if (slow == nullptr) return;
    if (round < kMostReopenings) lock.CloseOnly(slow_slots |= lock.BitOf(*slow));
    while (!SpinUntil([slow] { return slow->is_empty(); })) {
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }
}

CacheLock::Exclusive::~Exclusive() { lock_.CloseOnly(0); }

uint64_t CacheLock::tally() const {
  uint64_t total = 0;
  for (const Slot& slot : slots_) total += slot.tally.load(std::memory_order_relaxed);
  return total;
}

}  // namespace ladder::detail
