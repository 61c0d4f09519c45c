#include "engine/key_locks.h"

#include <algorithm>

#include "base/error.h"

namespace ladder::detail {

KeyLocks::Lock::Lock(KeyLocks& locks, std::string_view key) : locks_(locks), key_(key) {
  const MutexLock lock(locks.mutex_);
  const bool was_free = locks.holders_.emplace(key_, std::this_thread::get_id()).second;
  LADDER_ASSERT(was_free);
  locks.any_ = true;
}

KeyLocks::Lock::~Lock() {
  const MutexLock lock(locks_.mutex_);
  locks_.holders_.erase(key_);
  locks_.any_ = !locks_.holders_.empty();
  locks_.changed_.NotifyAll();
}

KeyLocks::Claim::~Claim() {
  if (ticket_ == UINT64_MAX) return;
  const MutexLock lock(locks_.mutex_);
  std::erase_if(locks_.claims_,
                [this](const auto& claim) { return claim.second.ticket == ticket_; });
  locks_.changed_.NotifyAll();
}

bool KeyLocks::Claim::MayUse(std::string_view key, bool to_lock) const {
  const MutexLock lock(locks_.mutex_);
  return MayUseHeld(key, to_lock);
}

bool KeyLocks::Claim::MayUseHeld(std::string_view key, bool to_lock) const {
  if (locks_.holders_.contains(key)) return false;
  const auto [first, last] = locks_.claims_.equal_range(key);
  const bool claimed_earlier =
      std::any_of(first, last, [this](const auto& claim) { return claim.second.ticket < ticket_; });
  // A holder does not queue, because the earlier waiter may be waiting for it.
  return !to_lock || !claimed_earlier || locks_.HoldsAnyHere();
}

void KeyLocks::Claim::Await(std::string_view key, bool to_lock) {
  const MutexLock lock(locks_.mutex_);
  const auto holder = locks_.holders_.find(key);
  if (holder != locks_.holders_.end() && holder->second == std::this_thread::get_id()) {
    Fail(Code::kInvalidArgument,
         Quote(key.substr(1)) + " cannot be written from a function that its own load calls");
  }
  if (ticket_ == UINT64_MAX) ticket_ = locks_.next_ticket_++;
  // Claims are kept in the order of keys, so none on a later key is held up by this wait.
  std::erase_if(locks_.claims_, [&](const auto& claim) {
    return claim.second.ticket == ticket_ && claim.first >= key;
  });
  locks_.changed_.NotifyAll();
  locks_.claims_.emplace(key, Waiter{ticket_, Worker::Current()});
  while (!MayUseHeld(key, to_lock)) locks_.changed_.Wait(locks_.mutex_);
}

void KeyLocks::Claim::TryLock(std::string_view key, std::optional<Lock>& lock) const {
  const MutexLock one_step(locks_.taking_);
  if (MayUse(key, /*to_lock=*/true)) lock.emplace(locks_, key);
}

bool KeyLocks::IsLocked(std::string_view key) {
  if (!any_) return false;
  const MutexLock lock(mutex_);
  return holders_.contains(key);
}

std::optional<std::string> KeyLocks::FirstLocked(std::string_view prefix, std::string_view from) {
  const MutexLock lock(mutex_);
  const auto first = holders_.lower_bound(std::max(prefix, from));
  if (first == holders_.end() || !first->first.starts_with(prefix)) return std::nullopt;
  return first->first;
}

bool KeyLocks::IsHeldUpHere(const Worker& worker) {
  const MutexLock lock(mutex_);
  for (const auto& [key, waiter] : claims_) {
    const auto holder = holders_.find(key);
    if (waiter.worker == &worker && holder != holders_.end() &&
        holder->second == std::this_thread::get_id()) {
      return true;
    }
  }
  return false;
}

bool KeyLocks::HoldsAnyHere() const {
  return std::ranges::any_of(
      holders_, [](const auto& holder) { return holder.second == std::this_thread::get_id(); });
}

}  // namespace ladder::detail
