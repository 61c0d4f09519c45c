#include "engine/cache_lock.h"

#include <chrono>
#include <thread>

namespace ladder::detail {

void CacheLock::WaitToRead(Slot& slot) {
  do {
    slot.readers.fetch_sub(1);
    if (!SpinUntil([this] { return writing_.load(std::memory_order_relaxed) == 0; })) {
      writing_.wait(1);
    }
    slot.readers.fetch_add(1);
  } while (writing_.load() != 0);
}

CacheLock::Exclusive::Exclusive(CacheLock& lock) : lock_(lock), one_writer_(lock.writers_) {
  lock.writing_.store(1);
  for (const Slot& slot : lock.slots_) {
    // A reader that takes this long has lost its core, or is reading a great many rows.
    while (!SpinUntil([&slot] { return slot.readers.load() == 0; })) {
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }
}

CacheLock::Exclusive::~Exclusive() {
  lock_.writing_.store(0);
  lock_.writing_.notify_all();
}

uint64_t CacheLock::tally() const {
  uint64_t total = 0;
  for (const Slot& slot : slots_) total += slot.tally.load(std::memory_order_relaxed);
  return total;
}

}  // namespace ladder::detail
