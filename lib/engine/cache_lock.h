// A readers-writer lock for memory only: nobody does I/O while holding it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/mutex.h"

namespace ladder::detail {

inline void PauseBriefly() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

// For a lock that is usually held for less time than it takes to sleep and wake.
template <typename Condition>
bool SpinUntil(Condition holds, int spins = 2000) {
  for (int spin = 0; spin < spins; ++spin) {
    if (holds()) return true;
    PauseBriefly();
  }
  return false;
}

// Each thread announces itself on a cache line of its own, so readers scale where those of a
// std::shared_mutex would fight over one counter. A waiting writer keeps new readers out, except
// while it waits for a slow one. Not recursive.
class CacheLock {
  struct alignas(128) Slot {
    std::atomic<uint32_t> readers = 0;
    std::atomic<uint64_t> tally = 0;

    bool is_empty() const { return readers.load() == 0; }
  };

 public:
  class Shared {
   public:
    explicit Shared(CacheLock& lock) : slot_(lock.slots_[SlotOfThread()]) {
      HeldLocks::Add(LockRank::kCache);
      slot_.readers.fetch_add(1);
      if (lock.closed_.load() != 0) lock.WaitToRead(slot_);
    }
    ~Shared() {
      slot_.readers.fetch_sub(1, std::memory_order_release);
      HeldLocks::Remove(LockRank::kCache);
    }
    Shared(const Shared&) = delete;
    Shared& operator=(const Shared&) = delete;

    // Counts an event, without a line that all threads write.
    void Tally() const { slot_.tally.fetch_add(1, std::memory_order_relaxed); }

   private:
    Slot& slot_;
  };

  class Exclusive {
   public:
    explicit Exclusive(CacheLock& lock);
    ~Exclusive();
    Exclusive(const Exclusive&) = delete;
    Exclusive& operator=(const Exclusive&) = delete;

   private:
    CacheLock& lock_;
    MutexLock one_writer_;
  };

  uint64_t tally() const;

 private:
  static constexpr std::size_t kSlots = 32;

  static std::size_t SlotOfThread() {
    static std::atomic<std::size_t> threads = 0;
    thread_local const std::size_t slot = threads++ % kSlots;
    return slot;
  }
  uint32_t BitOf(const Slot& slot) const { return uint32_t{1} << (&slot - slots_.data()); }
  const Slot* FindSlowSlot() const;
  void WaitToRead(Slot& slot);
  void CloseOnly(uint32_t slots);

  std::array<Slot, kSlots> slots_;
  std::atomic<uint32_t> closed_ = 0;  // A bit for each slot whose new readers must wait.
  Mutex writers_{LockRank::kCache};
};

}  // namespace ladder::detail
