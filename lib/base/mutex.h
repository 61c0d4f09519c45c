// Locks that Clang's thread-safety analysis understands, and the order in which to take them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <utility>

#include "base/assert.h"

namespace ladder::detail {

#ifdef __clang__
#define LADDER_LOCK_ANNOTATION(annotation) __attribute__((annotation))
#else
#define LADDER_LOCK_ANNOTATION(annotation)
#endif
#define LADDER_GUARDED_BY(mutex) LADDER_LOCK_ANNOTATION(guarded_by(mutex))
#define LADDER_REQUIRES(mutex) LADDER_LOCK_ANNOTATION(requires_capability(mutex))
#define LADDER_ACQUIRES(mutex) LADDER_LOCK_ANNOTATION(acquire_capability(mutex))
#define LADDER_RELEASES(mutex) LADDER_LOCK_ANNOTATION(release_capability(mutex))

// The lock order. A thread takes a lock only if it comes later here than every lock that the thread
// holds. Builds with assertions check that at each acquisition.
enum class LockRank : uint8_t {
  kFrontStop,   // Held while a server or a replica shuts down.
  kFront,       // Any other lock of a server or a replica.
  kOpenStores,  // The list of stores to close at exit.
  kClose,
  kWriter,  // Held while a commit is resolved, journaled and applied.
  kCheckpoint,
  kCollection,  // Of garbage.
  kHeadFile,
  kJournalSync,
  kJournal,
  kDataFiles,
  kCache,  // Nobody does I/O while holding this or any later lock.
  kQueue,  // Of asynchronous writes, or of background reads.
  kLeaf,   // Guards a few fields, and its holder takes no lock but these three:
  kFailureLatch,
  kLogger,
  kWorker,
};

// The ranks of the locks that this thread holds.
class HeldLocks {
 public:
  static void Add(LockRank rank) {
    LADDER_ASSERT(Bits() < BitOf(rank));
    if (kChecksInvariants) Bits() |= BitOf(rank);
  }
  static void Remove(LockRank rank) {
    if (kChecksInvariants) Bits() &= ~BitOf(rank);
  }
  static bool Has(LockRank rank) { return (Bits() & BitOf(rank)) != 0; }

  // Starts the order afresh while the host's code runs, which may use another store.
  class Suspended {
   public:
    Suspended() : outer_(kChecksInvariants ? std::exchange(Bits(), 0) : 0) {}
    ~Suspended() {
      if (kChecksInvariants) Bits() = outer_;
    }
    Suspended(const Suspended&) = delete;
    Suspended& operator=(const Suspended&) = delete;

   private:
    uint32_t outer_;
  };

 private:
  static uint32_t BitOf(LockRank rank) { return uint32_t{1} << static_cast<unsigned>(rank); }
  static uint32_t& Bits() {
    thread_local uint32_t bits = 0;
    return bits;
  }
};

class LADDER_LOCK_ANNOTATION(capability("mutex")) Mutex {
 public:
  explicit Mutex(LockRank rank) : rank_(rank) {}

  void Lock() LADDER_ACQUIRES() {
    HeldLocks::Add(rank_);
    mutex_.lock();
  }
  bool TryLock() LADDER_LOCK_ANNOTATION(try_acquire_capability(true)) {
    if (!mutex_.try_lock()) return false;
    HeldLocks::Add(rank_);
    return true;
  }
  void Unlock() LADDER_RELEASES() {
    HeldLocks::Remove(rank_);
    mutex_.unlock();
  }
  // For a lambda, which the analysis takes for a function that holds nothing.
  void AssertHeld() const LADDER_LOCK_ANNOTATION(assert_capability(this)) {
    LADDER_ASSERT(HeldLocks::Has(rank_));
  }

 private:
  friend class CondVar;

  std::mutex mutex_;
  const LockRank rank_;
};

class LADDER_LOCK_ANNOTATION(scoped_lockable) MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) LADDER_ACQUIRES(mutex) : mutex_(mutex) { mutex.Lock(); }
  ~MutexLock() LADDER_RELEASES() { mutex_.Unlock(); }
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;

 private:
  Mutex& mutex_;
};

// Releases a mutex that this thread holds, until its scope ends.
class MutexUnlock {
 public:
  explicit MutexUnlock(Mutex& mutex) LADDER_LOCK_ANNOTATION(no_thread_safety_analysis)
      : mutex_(mutex) {
    mutex.Unlock();
  }
  ~MutexUnlock() LADDER_LOCK_ANNOTATION(no_thread_safety_analysis) { mutex_.Lock(); }
  MutexUnlock(const MutexUnlock&) = delete;
  MutexUnlock& operator=(const MutexUnlock&) = delete;

 private:
  Mutex& mutex_;
};

// A wait may end early, so call it in a loop.
class CondVar {
 public:
  void Wait(Mutex& mutex) LADDER_REQUIRES(mutex) {
    std::unique_lock lock(mutex.mutex_, std::adopt_lock);
    condition_.wait(lock);
    lock.release();
  }
  void WaitFor(Mutex& mutex, std::chrono::nanoseconds longest) LADDER_REQUIRES(mutex) {
    std::unique_lock lock(mutex.mutex_, std::adopt_lock);
    condition_.wait_for(lock, longest);
    lock.release();
  }
  // False once the time has come.
  bool WaitUntil(Mutex& mutex, std::chrono::steady_clock::time_point time) LADDER_REQUIRES(mutex) {
    std::unique_lock lock(mutex.mutex_, std::adopt_lock);
    const bool in_time = condition_.wait_until(lock, time) == std::cv_status::no_timeout;
    lock.release();
    return in_time;
  }
  void NotifyAll() { condition_.notify_all(); }

 private:
  std::condition_variable condition_;
};

}  // namespace ladder::detail
