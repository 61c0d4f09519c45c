#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "base/mutex.h"
#include "base/worker.h"

namespace ladder::detail {

// Locks on record keys, for work that takes many commits. A commit that meets one is discarded,
// waits without the writer mutex, and starts again. So such a lock holds up nobody who does not
// need it, and whoever waits holds no lock that the holder needs.
class KeyLocks {
 public:
  class Lock {
   public:
    // The key must be free. Take it in a commit that has seen so, or through a Claim.
    Lock(KeyLocks& locks, std::string_view key);
    ~Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    KeyLocks& locks_;
    const std::string key_;
  };

  // A waiter's place in line. Until it ends, no later comer locks the key that it last waited for,
  // or a smaller one that it waited for before.
  class Claim {
   public:
    explicit Claim(KeyLocks& locks) : locks_(locks) {}
    ~Claim();
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    // Whether the key is free, and for one who wants `to_lock` it, also not claimed earlier.
    bool MayUse(std::string_view key, bool to_lock) const;
    // Waits until then. Fails with kInvalidArgument on the thread that holds the lock.
    void Await(std::string_view key, bool to_lock);
    // For a key that is locked outside commits too. Leaves `lock` empty if it would have to wait.
    void TryLock(std::string_view key, std::optional<Lock>& lock) const;

   private:
    bool MayUseHeld(std::string_view key, bool to_lock) const LADDER_REQUIRES(locks_.mutex_);

    KeyLocks& locks_;
    uint64_t ticket_ = UINT64_MAX;  // Given at its first wait.
  };

  bool any() const { return any_; }
  bool IsLocked(std::string_view key);
  // The first locked key with this prefix that is not less than `from`.
  std::optional<std::string> FirstLocked(std::string_view prefix, std::string_view from = {});
  // Whether the worker is waiting for a lock that this thread holds.
  bool IsHeldUpHere(const Worker& worker);

 private:
  struct Waiter {
    uint64_t ticket;
    const Worker* worker;
  };

  bool HoldsAnyHere() const LADDER_REQUIRES(mutex_);

  std::atomic<bool> any_ = false;
  Mutex taking_{LockRank::kQueue};  // Makes one step of seeing a key free and locking it.
  Mutex mutex_{LockRank::kLeaf};
  CondVar changed_;
  std::map<std::string, std::thread::id, std::less<>> holders_ LADDER_GUARDED_BY(mutex_);
  std::multimap<std::string, Waiter, std::less<>> claims_ LADDER_GUARDED_BY(mutex_);
  uint64_t next_ticket_ LADDER_GUARDED_BY(mutex_) = 0;
};

}  // namespace ladder::detail
