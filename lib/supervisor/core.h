// What stands behind a Supervisor, as the servers see it. It is safe for many threads.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/logger.h"
#include "ladder/supervisor.h"
#include "net/stream.h"
#include "supervisor/accounts.h"
#include "supervisor/backups.h"
#include "supervisor/traffic.h"

namespace ladder::supervisor {

// One short span of the recent past, for the console's charts.
struct Sample {
  Time end{};
  double requests_per_second = 0;
  double failures_per_second = 0;
  double commits_per_second = 0;
  double median_microseconds = 0;
  double p99_microseconds = 0;
};

// What takes long to count, and so is counted only now and then.
struct Survey {
  uint64_t store_bytes = 0;
  uint64_t free_bytes = 0;
  uint64_t unpaid_seasons = 0;
  Time oldest_unpaid_end = Time::max();
};

class Core {
 public:
  using Clock = std::chrono::steady_clock;

  // Throws Failure or detail::Error.
  Core(const Store& of_store, const SupervisorOptions& given);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core() { Stop(); }

  static const std::shared_ptr<Core>& Of(const Supervisor& supervisor) { return supervisor.core_; }

  // Throws Failure if strangers could reach this address without a secret.
  void RequireSafeToServe(const std::string& address) const;
  net::TlsIdentity tls() const;
  const SignedIn& anonymous() const { return accounts_.anonymous(); }
  // It counts and logs a failure.
  Accounts::Attempt SignIn(std::string_view name, const std::string& secret,
                           const std::string& peer, const std::atomic<bool>& stopping);

  Traffic& traffic() { return traffic_; }
  // For a request that has taken longer than SupervisorOptions::slow_request.
  void LogSlow(const RequestTimes& kind, Clock::duration time, const SignedIn& account);

  Status Ready() const;
  std::optional<ReplicaState> replica() const;
  const std::optional<Backups>& backups() const { return backups_; }
  uint64_t failed_sign_ins() const { return failed_sign_ins_; }
  std::vector<Sample> samples() const;
  // With `may_count`, it counts again unless that would take over 1% of the time. Not within a
  // transaction.
  Survey TakeSurvey(bool may_count);

  void Reload();
  void Stop();

  const Store store;
  const SupervisorOptions options;
  const Clock::time_point started = Clock::now();

 private:
  void LoadFiles();
  void Tick();
  void LogChanges(const Metrics& metrics);
  // For events that a client can cause at will.
  void WarnSometimes(const char* event, const std::string& message);

  detail::Logger logger_;
  Accounts accounts_;
  Traffic traffic_;
  std::atomic<uint64_t> failed_sign_ins_ = 0;
  std::atomic<int> warnings_since_tick_ = 0;

  detail::Mutex administering_{detail::LockRank::kFrontStop};
  mutable detail::Mutex mutex_{detail::LockRank::kLeaf};
  net::TlsIdentity tls_ LADDER_GUARDED_BY(mutex_);
  std::deque<Sample> samples_ LADDER_GUARDED_BY(mutex_);
  Survey survey_ LADDER_GUARDED_BY(mutex_);
  Clock::time_point survey_due_ LADDER_GUARDED_BY(mutex_);

  // As of the last tick, and only for its thread.
  struct {
    Clock::time_point time;
    Metrics metrics;
    Counts requests;
    bool ready = true;
    bool following = true;
  } last_;

  std::optional<Backups> backups_;
  detail::Worker ticker_{"ladder-watch", logger_};
};

}  // namespace ladder::supervisor
