// Lets an id be hidden or unhidden while boards are being loaded, without waiting for them.
#pragma once

#include <map>
#include <set>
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

  // Both within a commit.
  void Revisit(std::string_view space, std::string_view id) {
    const MutexLock lock(mutex_);
    for (auto& [board, load] : loads_) {
      if (load.space == space) load.ids.emplace(id);
    }
  }
  std::set<std::string> IdsToRevisit(const std::string& board) {
    const MutexLock lock(mutex_);
    const auto load = loads_.find(board);
    return load != loads_.end() ? load->second.ids : std::set<std::string>();
  }

 private:
  struct Load {
    std::string space;
    std::set<std::string> ids;
  };

  Mutex mutex_{LockRank::kLeaf};
  std::map<std::string, Load> loads_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::detail
