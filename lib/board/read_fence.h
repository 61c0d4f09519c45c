// Keeps readers from seeing half of a job: its boards are read from a snapshot until it is over.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "base/mutex.h"
#include "engine/snapshot_view.h"

namespace ladder::detail {

class ReadFence {
 public:
  struct Before {
    Snapshot snapshot;
    std::map<uint64_t, uint64_t> sizes;  // Of the job's boards, by id.
  };

  // Raise it before the job changes anything, and lower it, with null, before its locks go.
  void Set(std::shared_ptr<const Before> before) {
    const MutexLock lock(mutex_);
    raised_ = before != nullptr;
    before_.swap(before);
  }

  // Null unless a job is changing this board.
  std::shared_ptr<const Before> Around(uint64_t board_id) {
    if (!raised_.load(std::memory_order_acquire)) return nullptr;
    const MutexLock lock(mutex_);
    return before_ && before_->sizes.contains(board_id) ? before_ : nullptr;
  }

  // Answers a query of one board from the snapshot, or else by `run(query)`, which uses the cache.
  template <typename Query, typename Run>
  auto Read(uint64_t board_id, const Query& query, const Run& run) {
    struct RaisedMeanwhile : std::exception {};
    while (true) {
      if (const std::shared_ptr<const Before> before = Around(board_id)) {
        SnapshotView view(before->snapshot);
        return query(view);
      }
      try {
        return run([&](View& view) {
          if (Around(board_id)) throw RaisedMeanwhile();
          return query(view);
        });
      } catch (const RaisedMeanwhile&) {
        continue;
      }
    }
  }

 private:
  std::atomic<bool> raised_ = false;
  Mutex mutex_{LockRank::kLeaf};
  std::shared_ptr<const Before> before_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::detail
