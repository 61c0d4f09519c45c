#include "engine/latch.h"

#include <chrono>
#include <thread>

namespace ladder::detail {

void Latch::WaitToRead(Slot& slot) {
  do {
    slot.readers.fetch_sub(1);
    if (!SpinUntil([this] { return writing_.load(std::memory_order_relaxed) == 0; })) {
      writing_.wait(1);
    }
    slot.readers.fetch_add(1);
  } while (writing_.load() != 0);
}

Latch::Exclusive::Exclusive(Latch& latch) : latch_(latch), one_writer_(latch.writers_) {
  latch.writing_.store(1);
  for (const Slot& slot : latch.slots_) {
    // A reader that takes this long has lost its core, or is reading a great many rows.
    while (!SpinUntil([&slot] { return slot.readers.load() == 0; })) {
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  }
}

Latch::Exclusive::~Exclusive() {
  latch_.writing_.store(0);
  latch_.writing_.notify_all();
}

uint64_t Latch::tally() const {
  uint64_t total = 0;
  for (const Slot& slot : slots_) total += slot.tally.load(std::memory_order_relaxed);
  return total;
}

}  // namespace ladder::detail
