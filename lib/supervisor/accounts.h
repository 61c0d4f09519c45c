// Signing in, for every front. It is safe for many threads.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/mutex.h"
#include "supervisor/users.h"

namespace ladder::supervisor {

struct Account {
  const UserLine line;
  // Its line has changed or gone, so whoever holds it must sign in again.
  std::atomic<bool> retired = false;
};
using SignedIn = std::shared_ptr<const Account>;

class Accounts {
 public:
  struct Attempt {
    SignedIn account{};        // Null if it failed.
    bool turned_away = false;  // Too many attempts are waiting, so the secret was not looked at.
  };

  // With no password and no file, everyone is the admin "default".
  Accounts(const std::string& password, bool has_file);

  // Who a client is before it signs in. Null if it has to.
  const SignedIn& anonymous() const { return anonymous_; }
  // Throws Failure, and then changes nothing.
  void Replace(const std::vector<UserLine>& lines);

  // After a failure, attempts with that name from that peer take turns, ever further apart. So do
  // right ones, or a guesser could tell from a quick answer and need not wait for the others. The
  // same wrong secret again is no guess, and takes no turn: a stale client locks nobody out.
  Attempt SignIn(std::string_view name, const std::string& secret, const std::string& peer,
                 const std::atomic<bool>& stopping);

 private:
  using Clock = std::chrono::steady_clock;
  using Digest = std::array<unsigned char, 32>;
  using Source = std::pair<std::string, std::string>;  // A peer and a name.

  struct Known {
    std::shared_ptr<Account> account;
    // Of the right secret once it has been seen, so that a request need not pay for the hash.
    std::optional<Digest> digest{};
  };
  struct Penalty {
    Clock::duration gap{};
    Clock::time_point next_turn{};
    Digest last_wrong{};
  };

  Digest DigestOf(const std::string& secret) const;
  struct Turn {
    std::optional<Clock::time_point> time;  // Nullopt if it is too far off.
    bool is_known_wrong = false;
  };
  Turn TakeTurn(const Source& source, const Digest& digest);
  SignedIn Check(const std::string& name, const std::string& secret, const Digest& digest);
  void NoteOutcome(const Source& source, const Digest& digest, bool succeeded);

  const std::string salt_ = NewSecret();
  SignedIn anonymous_;
  std::optional<Known> by_password_;

  detail::Mutex hashing_{detail::LockRank::kFront};  // A hash takes 16 MiB and a core.
  detail::Mutex mutex_{detail::LockRank::kLeaf};
  std::map<std::string, Known> known_ LADDER_GUARDED_BY(mutex_);
  std::map<Source, Penalty> penalties_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::supervisor
