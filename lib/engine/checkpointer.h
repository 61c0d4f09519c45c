// Moves what commits changed from the cache to the disk, one whole generation at a time, and holds
// writers back when it falls behind.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/worker.h"
#include "engine/backlog.h"
#include "engine/cache.h"
#include "engine/garbage_collector.h"
#include "engine/tuning.h"
#include "ladder/store.h"
#include "storage/segment_store.h"

namespace ladder::detail {

class Checkpointer {
 public:
  Checkpointer(const Tuning& tuning, Database& database, SegmentStore& segments, Cache& cache,
               GarbageCollector& collector, const Counters& mark, Logger& logger);

  // Notes a record that has just been applied. Requires the cache lock to itself.
  void Note(const CacheContents& all, const JournalBatch& record, std::string_view encoded);
  // Call it after Note, without the cache lock.
  void StartIfDue();
  // Call it before a commit, holding nothing. It sleeps longer the further checkpoints are behind,
  // and at the journal's bound it waits.
  void Throttle();
  // Dead trees should not have to wait for a generation to fill.
  void StartIfGarbage();

  // Returns once everything applied so far is in a checkpoint.
  void Force();
  // Deletes the part of the journal that checkpoints cover.
  void TrimJournal() { database_.journal().EraseThrough(landed_commit_); }
  // Forces a checkpoint. Then runs a Repager between checkpoints, for as long as `goes_on` returns
  // true before each step.
  void Repage(SegmentStore::Repager::Scope scope, const std::function<bool()>& goes_on);
  // For a store that cannot write: all that has been applied and may not be on the disk.
  std::shared_ptr<const Image> Unwritten();
  // For long work: waits while a checkpoint is due, so that other writers are not held back for it.
  void AwaitRoom() { AwaitFillBelow(1); }

  void Stop() { worker_.Stop(); }

  // How many entries have changed since the last call.
  uint64_t TakeChangeCount() { return changes_.exchange(0); }
  void AddMetrics(Metrics& metrics) const;

 private:
  struct Frozen {
    Image image;
    SortBuffer boundaries;
    uint64_t commit = 0;
    bool has_garbage = false;
  };

  void RunInBackground(bool even_if_not_due);
  void Run() LADDER_REQUIRES(one_at_a_time_);
  std::optional<Frozen> Freeze() LADDER_REQUIRES(one_at_a_time_);
  void AwaitFillBelow(double fill);

  const Tuning& tuning_;
  Database& database_;
  SegmentStore& segments_;
  Cache& cache_;
  GarbageCollector& collector_;

  Backlog active_;  // Guarded by the cache lock.
  // How full the active generation is. A checkpoint is due at 1.
  std::atomic<double> fill_ = 0;
  std::atomic<bool> has_garbage_ = false;
  std::atomic<bool> scheduled_ = false;

  Mutex one_at_a_time_{LockRank::kCheckpoint};
  // The generation that is being written, or that could not be. Null while it is being built.
  std::shared_ptr<const Image> unlanded_ LADDER_GUARDED_BY(one_at_a_time_) =
      std::make_shared<Image>();
  // What Unwritten last gave, and the commit that it reaches.
  std::shared_ptr<const Image> unwritten_ LADDER_GUARDED_BY(one_at_a_time_);
  uint64_t unwritten_commit_ LADDER_GUARDED_BY(one_at_a_time_) = 0;

  // What a whole generation costs writers in delay, and what they owe and have not yet slept.
  std::atomic<int64_t> checkpoint_nanoseconds_ = 0;
  std::atomic<double> compaction_lag_ = 0;
  std::atomic<int64_t> owed_nanoseconds_ = 0;
  Mutex room_mutex_{LockRank::kLeaf};
  CondVar room_;

  std::atomic<uint64_t> landed_commit_;
  std::atomic<uint64_t> dirty_bytes_ = 0;
  std::atomic<uint64_t> changes_ = 0;
  std::atomic<uint64_t> checkpoints_ = 0;
  std::atomic<uint64_t> total_microseconds_ = 0;
  std::atomic<uint64_t> stalls_ = 0;
  std::atomic<uint64_t> stall_microseconds_ = 0;

  Worker worker_;
};

}  // namespace ladder::detail
