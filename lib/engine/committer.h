// The one write path: resolve against the cache, append one journal record, apply to the cache.
//
// Writers take turns. Each resolves its commit on its own thread, into the pending changes. One
// that has to sync leaves them pending if another writer is waiting for its turn, so the last of a
// crowd writes and syncs one record for all. Readers wait only while a record is applied.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "engine/applier.h"
#include "engine/write_txn.h"

namespace ladder::detail {

struct CommitJob {
  // Throws to discard its changes. It runs again if it met a board that was being rebuilt.
  std::function<void(WriteTxn&)> body;
  bool sync = false;
  bool only_reads = false;  // Then the store need not be writable.

  Status status{};
  uint64_t commit = 0;  // If it changed nothing, the number of the state it saw.
};

class Committer {
 public:
  Committer(const Tuning& tuning, Database& database, Cache& cache, Reader& reader,
            Checkpointer& checkpointer, Applier& applier);

  // After recovery, before any commit.
  void Resume(const Counters& counters);

  // Returns the commit's number, or throws why it failed.
  template <typename Body>
  uint64_t Commit(bool sync, const Body& body) {
    CommitJob job{std::cref(body), sync};
    CommitAll({&job, 1});
    Check(job.status);
    return job.commit;
  }
  // Lets `body` read any number of things from one state, while writers wait.
  template <typename Body>
  void Examine(const Body& body) {
    CommitJob job{.body = std::cref(body), .only_reads = true};
    CommitAll({&job, 1});
    Check(job.status);
  }
  // Separate commits, in order, that share journal records. Each job gets its own status.
  void CommitAll(std::span<CommitJob> jobs);

  // For any store. Such a thread must not wait for a writer, who may be waiting for its turn.
  static bool IsResolvingOnThisThread();

  bool IsResolvingHere() const { return resolving_thread_ == std::this_thread::get_id(); }

  KeyLocks& rebuilds() { return rebuilds_; }
  uint64_t last_commit() const { return last_commit_; }
  // Writes what is pending and refuses all later commits.
  void Close();

 private:
  // Lets the writers who left their commits pending learn how the record fared.
  struct Group {
    std::promise<Status> outcome;
    std::shared_future<Status> awaited = outcome.get_future();
    uint32_t sleepers = 0;
  };
  struct Turn {
    std::size_t resolved = 0;
    std::optional<std::string> blocked_by;
  };

  Turn TakeTurn(std::span<CommitJob> jobs);
  Status EndTurn(std::unique_lock<std::mutex>& lock);
  bool CanShareSync();
  std::optional<std::string> Resolve(CommitJob& job);
  bool GroupIsFull() const;
  Status FlushAndUnlock(std::unique_lock<std::mutex>& lock) noexcept;
  void WriteRecord();

  const Tuning& tuning_;
  Database& database_;
  Cache& cache_;
  Reader& reader_;
  Checkpointer& checkpointer_;
  Applier& applier_;
  KeyLocks rebuilds_;

  std::atomic<uint32_t> waiting_ = 0;
  std::atomic<uint32_t> waking_ = 0;  // Writers whose record is synced, and who have yet to run.
  std::atomic<std::thread::id> resolving_thread_;
  std::atomic<uint64_t> last_commit_ = 0;

  std::mutex turn_;  // Guards the rest.
  bool closed_ = false;
  Counters applied_;
  Pending pending_;
  PendingOrder order_{pending_};
  BanFilter bans_{tuning_.ban_filter_bytes};
  bool sync_ = false;
  std::size_t writers_ = 0;
  std::optional<Group> group_;
  std::string encoded_;
};

}  // namespace ladder::detail
