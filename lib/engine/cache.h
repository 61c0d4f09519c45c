// Everything a store holds in memory, its lock, and its budget.
//
// The current state of a store is the disk with the cache laid over it. Whatever a commit changed
// stays in the cache until the checkpoint of its generation has landed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/error.h"
#include "engine/cache_lock.h"
#include "engine/record_cache.h"
#include "engine/tuning.h"
#include "storage/failure_latch.h"
#include "tree/forest.h"

namespace ladder::detail {

struct CacheContents {
  explicit CacheContents(TreeShape shape) : forest(clock, shape) {}

  std::size_t bytes() const { return forest.nodes().bytes() + forest.leaves().bytes(); }
  uint64_t evictions() const {
    return forest.nodes().evictions() + forest.leaves().evictions() + records.evictions() +
           absent.evictions();
  }

  // As LeafCache::Complete.
  std::pmr::vector<LeafEntry> Complete(Branch segment, std::span<const Entry> stored,
                                       std::pmr::memory_resource& memory) const;

  CacheClock clock;
  Forest forest;
  // Both are in the leaves' memory, and counted with it, so that what one gives up the other can
  // take.
  RecordCache records{clock, forest.leaves().memory()};
  // By member key: ids that were removed, or looked for and not found.
  RecordCache absent{clock, forest.leaves().memory()};
};

class Cache {
 public:
  // Keeps in memory whatever is used from now until it ends, so that work which needs several
  // things at once finishes however small the budget is.
  class Pin {
   public:
    explicit Pin(Cache& cache);
    ~Pin();
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;

   private:
    Cache& cache_;
    uint64_t tick_;
  };

  // Lends a part of the cache's budget to other work.
  class BudgetReservation {
   public:
    explicit BudgetReservation(Cache& cache, std::size_t bytes = 0) : cache_(cache) {
      GrowTo(bytes);
    }
    ~BudgetReservation() { cache_.reserved_bytes_ -= bytes_; }
    BudgetReservation(const BudgetReservation&) = delete;
    BudgetReservation& operator=(const BudgetReservation&) = delete;

    // Cheap enough to call for each row, because it rounds up and seldom has anything to do.
    void GrowTo(std::size_t bytes) {
      if (bytes > bytes_) Grow(bytes);
    }

   private:
    void Grow(std::size_t bytes);

    Cache& cache_;
    std::size_t bytes_ = 0;
  };

  // `header_bytes` is the part of the budget that another cache has taken.
  Cache(const Tuning& tuning, FailureLatch& failure, const std::atomic<std::size_t>& header_bytes);

  std::size_t budget_bytes() const { return budget_bytes_; }
  CacheLock& lock() { return lock_; }
  // Requires the cache lock. Fails once the cache has been shut.
  CacheContents& contents() const {
    if (!contents_) throw Error(shut_because_);
    return *contents_;
  }

  template <typename Reading>
  auto Inspect(Reading reading) {
    const CacheLock::Shared shared(lock_);
    return reading(contents());
  }

  // Runs `change` with the cache lock to itself, then evicts and packs with about `effort` steps at
  // most. A change that throws must leave the contents sound, or else call Abandon.
  template <typename Changing>
  void Change(std::size_t effort, Changing change) {
    const CacheLock::Exclusive exclusive(lock_);
    change(contents());
    // If there is no memory to evict with, the next change tries again.
    if (IsOverBudget()) (void)Guard([&] { Evict(effort); });
    contents_->forest.leaves().Pack(effort / kEvictionStepsPerPackingStep);
  }

  // Requires the cache lock.
  bool HasRoomToSpare(std::size_t bytes = 0) const {
    return UsedBytes() + bytes < budget_bytes_ - budget_bytes_ / 16;
  }

  // Shuts the cache until the store is reopened. Requires the cache lock to itself.
  void Abandon(const Status& cause);
  // Evicts in short steps, until the cache is within its budget or nothing more can go.
  void Trim();
  void Close();

  // What was read from the disk may be installed only if this has not changed since before the
  // read. Otherwise a newer version may have been written and evicted meanwhile.
  uint64_t disk_epoch() const { return disk_epoch_; }
  void AdvanceDiskEpoch() { ++disk_epoch_; }

 private:
  static constexpr std::size_t kEvictionStepsPerPackingStep = 8;

  std::size_t UsedBytes() const { return contents_->bytes() + reserved_bytes_ + header_bytes_; }
  bool IsOverBudget() const {
    return UsedBytes() > budget_bytes_ || contents_->forest.leaves().is_crowded();
  }
  void Evict(std::size_t effort);

  CacheLock lock_;
  std::unique_ptr<CacheContents> contents_;
  Status shut_because_;
  FailureLatch& failure_;
  const std::size_t budget_bytes_;
  const std::atomic<std::size_t>& header_bytes_;
  std::atomic<std::size_t> reserved_bytes_ = 0;
  std::atomic<uint64_t> disk_epoch_ = 0;

  Mutex pins_mutex_{LockRank::kLeaf};
  std::vector<uint64_t> pins_ LADDER_GUARDED_BY(pins_mutex_);  // Ascending.
  uint64_t next_pin_ LADDER_GUARDED_BY(pins_mutex_) = 0;
};

}  // namespace ladder::detail
