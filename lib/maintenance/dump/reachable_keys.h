// What a copy of a store must hold: every key of a snapshot, of whatever kind, except those of dead
// trees and the store's own bookkeeping.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "board/progress_meter.h"
#include "maintenance/dump/dump_file.h"
#include "storage/snapshot.h"

namespace ladder::detail {

class ReachableKeys {
 public:
  using Visitor = std::function<void(const StoredPair&)>;

  // Both must outlive this.
  ReachableKeys(const Snapshot& snapshot, ProgressMeter& progress);

  const Counters& counters() const { return counters_; }

  // In the order of keys, without the mark and the garbage records.
  void VisitRecords(const Visitor& visit);
  // These come after VisitRecords. So that a copy is never silently short, they fail with kDamaged
  // unless there are as many as the count trees say, and as many with metadata as there were
  // metadata records.
  void VisitMembers(const Visitor& visit);
  void VisitOrder(const std::function<void(TreeId, const Entry&)>& visit);

 private:
  struct Census {
    uint64_t entries = 0;
    uint64_t with_metadata = 0;

    void Count(uint8_t flags);
  };

  void Visit(Family family, const Visitor& visit);
  void RequireWhole(const Census& found, const char* where) const;

  const Snapshot& snapshot_;
  ProgressMeter& progress_;
  Counters counters_;
  std::vector<TreeId> dead_trees_;  // Ascending.
  std::set<TreeId> side_trees_;     // Their flags speak of the metadata of another tree.
  std::vector<TreeId> live_trees_;  // The same.
  Census expected_;
};

}  // namespace ladder::detail
