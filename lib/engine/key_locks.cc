#include "engine/key_locks.h"

#include "base/error.h"

namespace ladder::detail {

KeyLocks::Lock::Lock(KeyLocks& locks, std::string_view name) : locks_(locks), name_(name) {
  const std::lock_guard lock(locks.mutex_);
  locks.holders_.emplace(name_, std::this_thread::get_id());
  locks.any_ = true;
}

KeyLocks::Lock::~Lock() {
  const std::lock_guard lock(locks_.mutex_);
  locks_.holders_.erase(name_);
  locks_.any_ = !locks_.holders_.empty();
  locks_.unlocked_.notify_all();
}

bool KeyLocks::IsLocked(std::string_view name) {
  if (!any_) return false;
  const std::lock_guard lock(mutex_);
  return holders_.contains(name);
}

std::optional<std::string> KeyLocks::AnyLocked() {
  const std::lock_guard lock(mutex_);
  return holders_.empty() ? std::nullopt : std::optional(holders_.begin()->first);
}

void KeyLocks::AwaitUnlocked(std::string_view name) {
  std::unique_lock lock(mutex_);
  const auto holder = holders_.find(name);
  if (holder != holders_.end() && holder->second == std::this_thread::get_id()) {
    Fail(Code::kInvalidArgument,
         "board " + Quote(name) + " cannot be written from a function that its own load calls");
  }
  unlocked_.wait(lock, [&] { return !holders_.contains(name); });
}

}  // namespace ladder::detail
