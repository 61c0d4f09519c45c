// Keeps readers from seeing half of a job: its boards are read from a snapshot until it is over.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "base/mutex.h"
#include "board/board_registry.h"
#include "engine/snapshot_view.h"

namespace ladder::detail {

class ReadFence {
 public:
  struct Before {
    struct Board {
      std::string name;
      BoardRecord record;
      uint64_t size = 0;
    };
    using Boards = std::map<uint64_t, Board>;  // By id.

    Snapshot snapshot;
    Boards boards;
  };

  // Raise it before the job changes anything, and lower it, with null, before its locks go. Lower
  // it between commits, so that a transaction sees one side only.
  void Set(std::shared_ptr<const Before> before) {
    const MutexLock lock(mutex_);
    if (!before) ++times_lowered_;
    raised_ = before != nullptr;
    before_.swap(before);
  }
  uint64_t times_lowered() const { return times_lowered_; }

  std::shared_ptr<const Before> Current() {
    if (!raised_.load(std::memory_order_acquire)) return nullptr;
    const MutexLock lock(mutex_);
    return before_;
  }

  // Null unless a job is changing this board.
  std::shared_ptr<const Before> Around(uint64_t board_id) {
    std::shared_ptr<const Before> before = Current();
    return before && before->boards.contains(board_id) ? before : nullptr;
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
  std::atomic<uint64_t> times_lowered_ = 0;
  Mutex mutex_{LockRank::kLeaf};
  std::shared_ptr<const Before> before_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::detail
