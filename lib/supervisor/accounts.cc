#include "supervisor/accounts.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <thread>

#include "service/errors.h"

namespace ladder::supervisor {
namespace {

constexpr std::chrono::milliseconds kFirstGap{25};
constexpr std::chrono::seconds kLongestGap{2};
constexpr std::chrono::seconds kLongestQueue{5};
constexpr std::size_t kMostPenalties = 65'536;

std::shared_ptr<Account> DefaultAdmin() {
  const UserLine line{{std::string(kDefaultUser), service::Role::kAdmin}, ""};
  return std::shared_ptr<Account>(new Account{line});
}

}  // namespace

Accounts::Accounts(const std::string& password, bool has_file) {
  if (!password.empty()) {
    by_password_ = Known{DefaultAdmin(), DigestOf(password)};
  } else if (!has_file) {
    anonymous_ = DefaultAdmin();
  }
  Replace({});
}

void Accounts::Replace(const std::vector<UserLine>& lines) {
  std::map<std::string, Known> next;
  if (by_password_) next.emplace(kDefaultUser, *by_password_);
  const detail::MutexLock lock(mutex_);
  for (const UserLine& line : lines) {
    const auto old = known_.find(line.user.name);
    const bool same = old != known_.end() && old->second.account->line == line;
    const Known known = same ? old->second : Known{std::shared_ptr<Account>(new Account{line})};
    if (!next.emplace(line.user.name, known).second)
      service::FailInvalid("the user \"default\" has both a line and the password");
  }
  for (const auto& [name, known] : known_) {
    const auto kept = next.find(name);
    if (kept == next.end() || kept->second.account != known.account) known.account->retired = true;
  }
  known_ = std::move(next);
  // What was wrong may be right now.
  for (auto& [source, penalty] : penalties_) penalty.last_wrong = {};
}

Accounts::Attempt Accounts::SignIn(std::string_view name, const std::string& secret,
                                   const std::string& peer, const std::atomic<bool>& stopping) {
  if (anonymous_) return {name == kDefaultUser ? anonymous_ : nullptr};
  constexpr std::size_t kLongerThanAnyName = 128;
  const Source source(peer, name.substr(0, kLongerThanAnyName));
  const Digest digest = DigestOf(secret);
  const auto [turn, is_known_wrong] = TakeTurn(source, digest);
  while (turn && Clock::now() < *turn && !stopping)
    std::this_thread::sleep_until(std::min(*turn, Clock::now() + kFirstGap));
  if (!turn || stopping) return {.turned_away = true};
  if (is_known_wrong) return {};
  SignedIn account = Check(source.second, secret, digest);
  NoteOutcome(source, digest, account != nullptr);
  return {std::move(account)};
}

Accounts::Digest Accounts::DigestOf(const std::string& secret) const {
  const std::string salted = salt_ + secret;
  Digest digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(salted.data()), salted.size(), digest.data()) ==
      nullptr) {
    throw std::bad_alloc();
  }
  return digest;
}

Accounts::Turn Accounts::TakeTurn(const Source& source, const Digest& digest) {
  const Clock::time_point now = Clock::now();
  const detail::MutexLock lock(mutex_);
  const auto found = penalties_.find(source);
  if (found == penalties_.end()) return {now};
  Penalty& penalty = found->second;
  if (digest == penalty.last_wrong) return {now + penalty.gap, true};
  const Clock::time_point turn = std::max(now, penalty.next_turn);
  if (turn > now + kLongestQueue) return {};
  penalty.next_turn = turn + penalty.gap;
  return {turn};
}

SignedIn Accounts::Check(const std::string& name, const std::string& secret, const Digest& digest) {
  std::shared_ptr<Account> account;
  std::string hash;
  const auto is_remembered = [&] {
    const detail::MutexLock lock(mutex_);
    const auto found = known_.find(name);
    // An unknown name costs a hash too, so that the time does not tell which names exist.
    hash = known_.empty() ? "" : known_.rbegin()->second.account->line.hash;
    account = found != known_.end() ? found->second.account : nullptr;
    if (account) hash = account->line.hash;
    return account && found->second.digest &&
           CRYPTO_memcmp(found->second.digest->data(), digest.data(), digest.size()) == 0;
  };
  if (is_remembered()) return account;
  const detail::MutexLock one_hash(hashing_);
  // The connections of a pool all come at once.
  if (is_remembered()) return account;
  if (hash.empty() || !MatchesHash(secret, hash) || !account) return nullptr;
  const detail::MutexLock lock(mutex_);
  if (account->retired) return nullptr;
  known_.at(name).digest = digest;
  return account;
}

void Accounts::NoteOutcome(const Source& source, const Digest& digest, bool succeeded) {
  const detail::MutexLock lock(mutex_);
  if (succeeded) return static_cast<void>(penalties_.erase(source));
  // The lightest go first, so a flood of new names does not lift a heavy one.
  for (Clock::duration light = kFirstGap; penalties_.size() >= kMostPenalties; light *= 2)
    std::erase_if(penalties_, [&](const auto& entry) { return entry.second.gap <= light; });
  Penalty& penalty = penalties_[source];
  if (std::exchange(penalty.last_wrong, digest) == digest) return;
  penalty.gap = std::clamp<Clock::duration>(2 * penalty.gap, kFirstGap, kLongestGap);
  penalty.next_turn = std::max(penalty.next_turn, Clock::now() + penalty.gap);
}

}  // namespace ladder::supervisor
