// What the servers of one store have in common: users, a certificate, a log, metrics and backups.
// Link `ladder::resp`. docs/operations.md says how to run them. The rules in ladder.h hold here
// too.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "ladder/health.h"
#include "ladder/status.h"
#include "ladder/store.h"
#include "ladder/write.h"

namespace ladder {

namespace supervisor {
class Core;
}

// Hands a write to another writer, such as Replica::WriteUntil. It keeps the contract of
// Store::Write, should return by `deadline`, and should not send a write once `disconnected`
// returns true. Any thread may call `disconnected` until this function returns. Many threads call
// it at once.
using WriteUntilFunction = std::function<Result<std::vector<Change>>(
    const Batch&, const WriteOptions&, std::chrono::steady_clock::time_point deadline,
    const std::function<bool()>& disconnected)>;

struct SupervisorOptions {
  // With neither of these, everyone is an admin, and only loopback addresses are served.
  std::filesystem::path users_file{};  // A line for each user, as `ladder user` writes it.
  std::string password{};              // Of the admin named "default".

  // PEM files. With them, every TCP port speaks only TLS, 1.2 or later.
  std::filesystem::path tls_certificate_file{};
  std::filesystem::path tls_key_file{};

  // It runs as StoreOptions::log does, and must not stop the supervisor or drop its last handle.
  LogFunction log{};
  std::chrono::milliseconds slow_request{250};  // One that takes longer is logged.

  // If set, it gets a backup this often, each in a folder named for its time. Older ones than the
  // newest `backups_kept` are deleted, and nothing else is.
  std::filesystem::path backup_folder{};
  std::chrono::milliseconds backup_every = std::chrono::hours(24);
  std::size_t backups_kept = 7;

  // For a replica, which is not ready once it is out of contact for longer, or further behind.
  std::chrono::milliseconds stale_after = std::chrono::seconds(10);
  uint64_t stale_lag = 10'000;
  std::function<ReplicaState()> replica_state{};
  WriteUntilFunction write_until{};
};

// It works on threads of its own, until Stop or until it and its servers are destroyed. Stop it
// before closing the store.
class Supervisor {
 public:
  // Moving a handle copies it, so none is ever empty.
  Supervisor(const Supervisor&) = default;
  Supervisor& operator=(const Supervisor&) = default;
  ~Supervisor() = default;

  static Result<Supervisor> Start(const Store& store, const SupervisorOptions& options = {});

  // Reads the users and the certificate again. After a failure both stay as they were. A user whose
  // line has changed or gone has to sign in again.
  Status Reload() const;
  // Ok, or why the store takes no writes or the replica is stale. It waits for nothing.
  Status Ready() const;
  // In Prometheus's text format.
  Result<std::string> MetricsText() const;
  // Ends the backups and the log. One that is under way is abandoned.
  void Stop() const;

 private:
  friend class supervisor::Core;
  Supervisor() = default;

  std::shared_ptr<supervisor::Core> core_;
};

}  // namespace ladder
