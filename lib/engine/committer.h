// The one write path: resolve against the cache, append one journal record, apply to the cache.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <thread>

#include "base/mutex.h"
#include "engine/applier.h"
#include "engine/write_txn.h"

namespace ladder::detail {

struct CommitRequest {
  // Throws to discard its changes. It runs again if it met a locked key.
  std::function<void(WriteTxn::Parts&)> body;
  struct Options {
    bool sync = false;
    // Its changes are discarded, so the store need not be writable.
    bool only_reads = false;
    // The body runs the host's code, whose plain reads must see every earlier commit.
    bool calls_host = false;
    // For a store that cannot write: its changes reach the cache and not the journal.
    bool in_memory = false;
  } options;

  Status status{};
  uint64_t commit = 0;  // If it changed nothing, the number of the state it saw.
};

// Each writer takes the writer mutex and resolves its commit on its own thread, into the pending
// changes. One that has to sync leaves them pending if another writer is waiting. Those writers
// form a commit group, whose last member writes and syncs one journal record for all of them.
// Readers wait only while a record is applied.
class Committer {
 public:
  Committer(const Tuning& tuning, Database& database, Cache& cache, Reader& reader,
            Checkpointer& checkpointer, Applier& applier);

  // After recovery, before any commit.
  void Resume(const Counters& counters);

  // Returns the commit's number, or throws why it failed.
  template <typename Body>
  uint64_t Commit(CommitRequest::Options options, const Body& body) {
    CommitRequest request{std::cref(body), options};
    CommitAll({&request, 1});
    Check(request.status);
    return request.commit;
  }
  // Separate commits, in order, that share journal records. Each gets its own status.
  void CommitAll(std::span<CommitRequest> requests);

  // Runs `action` while no commit is being resolved.
  template <typename Action>
  void BetweenCommits(const Action& action) {
    const MutexLock lock(writer_);
    action();
  }
  // Between two commits of long work. Lets the writers who are waiting go first, and a checkpoint
  // that is due begin.
  void Yield();

  // For any store. Such a thread must not wait for a writer, who may be waiting for its mutex.
  static bool IsResolvingOnThisThread();
  // The commit that this thread is resolving in this store, or null.
  WriteTxn::Parts* ResolvingHere() const {
    return resolving_thread_ == std::this_thread::get_id() ? resolving_ : nullptr;
  }

  KeyLocks& locks() { return locks_; }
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
  using Blocked = std::optional<WriteTxn::Parts::Blocked>;

  std::size_t CommitSome(std::span<CommitRequest> requests, const KeyLocks::Claim& claim,
                         Blocked& blocked);
  void LockWriter() LADDER_ACQUIRES(writer_);
  Status FinishAndUnlock() LADDER_RELEASES(writer_);
  Status FlushAndUnlock() LADDER_RELEASES(writer_);
  bool CanShareSync() LADDER_REQUIRES(writer_);
  bool GroupIsFull() const LADDER_REQUIRES(writer_);
  Blocked Resolve(CommitRequest& request, const KeyLocks::Claim& claim) LADDER_REQUIRES(writer_);
  void ApplyEarlierCommits() LADDER_REQUIRES(writer_);
  Status WritePending(bool sync) LADDER_REQUIRES(writer_);
  void WriteRecord(bool sync) LADDER_REQUIRES(writer_);

  const Tuning& tuning_;
  Database& database_;
  Cache& cache_;
  Reader& reader_;
  Checkpointer& checkpointer_;
  Applier& applier_;
  KeyLocks locks_;

  std::atomic<uint32_t> waiting_ = 0;  // For the writer mutex.
  std::atomic<uint32_t> asleep_ = 0;   // Those of them who have stopped spinning.
  std::atomic<std::chrono::steady_clock::time_point> starved_at_;
  std::atomic<uint64_t> admitted_ = 0;  // Times that it has been taken.
  std::atomic<uint32_t> waking_ = 0;    // Writers whose record is synced, and who have yet to run.
  std::atomic<std::thread::id> resolving_thread_;
  WriteTxn::Parts* resolving_ = nullptr;  // Only for that thread.
  std::atomic<uint64_t> last_commit_ = 0;

  Mutex writer_{LockRank::kWriter};
  bool closed_ LADDER_GUARDED_BY(writer_) = false;
  Counters applied_ LADDER_GUARDED_BY(writer_);
  Pending pending_ LADDER_GUARDED_BY(writer_);
  PendingOrder order_ LADDER_GUARDED_BY(writer_){pending_};
  // Of the commit group.
  bool sync_ LADDER_GUARDED_BY(writer_) = false;
  bool in_memory_ LADDER_GUARDED_BY(writer_) = false;
  bool partly_written_ LADDER_GUARDED_BY(writer_) = false;
  Status group_failure_ LADDER_GUARDED_BY(writer_);
  std::size_t writers_ LADDER_GUARDED_BY(writer_) = 0;
  std::optional<Group> group_ LADDER_GUARDED_BY(writer_);
  std::string encoded_ LADDER_GUARDED_BY(writer_);
};

}  // namespace ladder::detail
