// Lets an id be hidden or unhidden while boards are being loaded, without waiting for them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "base/mutex.h"

namespace ladder::detail {

// A load sorts members into visible and hidden by a snapshot. It is told here of each id that may
// have changed sides since, and puts that id right when it publishes.
class RunningLoads {
 public:
  void Add(std::string_view board, std::string_view space) {
    const MutexLock lock(mutex_);
    loads_[std::string(board)].space = space;
  }
  void Remove(const std::string& board) {
    const MutexLock lock(mutex_);
    loads_.erase(board);
  }
  bool Has(const std::string& board) {
    const MutexLock lock(mutex_);
    return loads_.contains(board);
  }

  // Before the id changes sides.
  void Revisit(std::string_view space, std::string_view id, bool is_hidden) {
    const MutexLock lock(mutex_);
    for (auto& [board, load] : loads_) {
      if (load.space == space) load.ids.emplace(id, is_hidden);
    }
  }
  // Each with whether it was hidden before its first change.
  std::map<std::string, bool> IdsToRevisit(const std::string& board) {
    const MutexLock lock(mutex_);
    const auto load = loads_.find(board);
    return load != loads_.end() ? load->second.ids : std::map<std::string, bool>();
  }

 private:
  struct Load {
    std::string space;
    std::map<std::string, bool> ids;
  };

  Mutex mutex_{LockRank::kLeaf};
  std::map<std::string, Load> loads_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::detail
