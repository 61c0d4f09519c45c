// The browsers that have signed in. It is safe for many threads.
#pragma once

#include <chrono>
#include <map>
#include <string>

#include "base/mutex.h"
#include "supervisor/accounts.h"

namespace ladder::http {

class Sessions {
 public:
  static constexpr std::chrono::hours kLifetime{12};

  // Gives its token. A user's oldest session ends if it has too many.
  std::string Open(const supervisor::SignedIn& account) {
    constexpr std::size_t kMostOfOneUser = 100;
    std::string token = supervisor::NewSecret();
    const detail::MutexLock lock(mutex_);
    std::erase_if(open_, [](const auto& entry) { return !entry.second.is_valid(); });
    std::map<Clock::time_point, std::string> own;
    for (const auto& [other, session] : open_) {
      if (session.account == account) own[session.end] = other;
    }
    if (own.size() >= kMostOfOneUser) open_.erase(own.begin()->second);
    open_[token] = {account, Clock::now() + kLifetime};
    return token;
  }
  // Null if it has ended.
  supervisor::SignedIn Find(const std::string& token) const {
    const detail::MutexLock lock(mutex_);
    const auto found = open_.find(token);
    return found != open_.end() && found->second.is_valid() ? found->second.account : nullptr;
  }
  void Close(const std::string& token) {
    const detail::MutexLock lock(mutex_);
    open_.erase(token);
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Session {
    bool is_valid() const { return !account->retired && Clock::now() < end; }

    supervisor::SignedIn account;
    Clock::time_point end;
  };

  mutable detail::Mutex mutex_{detail::LockRank::kLeaf};
  std::map<std::string, Session> open_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::http
