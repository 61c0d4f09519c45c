// The names of the boards that are being rebuilt, whose writers have to wait.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

namespace ladder::detail {

class KeyLocks {
 public:
  class Lock {
   public:
    // Take it within a commit that has found the name free, so that no write is under way.
    Lock(KeyLocks& locks, std::string_view name);
    ~Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    KeyLocks& locks_;
    std::string name_;
  };

  bool IsLocked(std::string_view name);
  std::optional<std::string> AnyLocked();
  // Fails with kInvalidArgument on the thread that holds the lock, which would wait for ever.
  void AwaitUnlocked(std::string_view name);

 private:
  std::atomic<bool> any_ = false;
  std::mutex mutex_;
  std::condition_variable unlocked_;
  std::map<std::string, std::thread::id, std::less<>> holders_;
};

}  // namespace ladder::detail
