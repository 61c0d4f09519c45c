// Everything a store holds in memory, its latch, and its budget.
//
// The current state of a store is the disk with the cache laid over it. Whatever a commit changed
// stays in the cache until the checkpoint of its generation has landed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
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
    BudgetReservation(Cache& cache, std::size_t bytes);
    ~BudgetReservation() { cache_.reserved_bytes_ -= bytes_; }
    BudgetReservation(const BudgetReservation&) = delete;
    BudgetReservation& operator=(const BudgetReservation&) = delete;

   private:
    Cache& cache_;
    std::size_t bytes_;
  };

  Cache(const Tuning& tuning, FailureLatch& failure);

  CacheLock& lock() { return lock_; }
  // Requires the latch. Fails once the cache has been shut.
  CacheContents& contents() const {
    if (!contents_) throw Error(shut_because_);
    return *contents_;
  }

  template <typename Reading>
  auto Inspect(Reading reading) {
    const CacheLock::Shared shared(lock_);
    return reading(contents());
  }

  // Runs `change` with the latch to itself, then evicts and packs with about `effort` steps at
  // most. The change may throw an Error only before it has changed anything. Anything else that it
  // throws leaves the contents in doubt, so the cache is shut and the store has to be reopened.
  template <typename Changing>
  void Change(std::size_t effort, Changing change) {
    const CacheLock::Exclusive exclusive(lock_);
    try {
      change(contents());
      if (IsOverBudget()) Evict(effort);
      contents_->forest.leaves().Pack(effort / kEvictionStepsPerPackingStep);
    } catch (const Error&) {
      throw;
    } catch (...) {
      Abandon(CurrentFailure());
      throw;
    }
  }
  // Requires the latch to itself.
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

  bool IsOverBudget() const { return contents_->bytes() + reserved_bytes_ > budget_bytes_; }
  void Evict(std::size_t effort);

  CacheLock lock_;
  std::unique_ptr<CacheContents> contents_;
  Status shut_because_;
  FailureLatch& failure_;
  const std::size_t budget_bytes_;
  std::atomic<std::size_t> reserved_bytes_ = 0;
  std::atomic<uint64_t> disk_epoch_ = 0;

  std::mutex pins_mutex_;
  std::vector<uint64_t> pins_;  // Ascending.
  uint64_t next_pin_ = 0;
};

}  // namespace ladder::detail
