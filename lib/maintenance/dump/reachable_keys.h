// What a copy of a store must hold: every key of a snapshot, of whatever kind, except those of dead
// trees and the store's own bookkeeping.
#pragma once

#include <cstdint>
#include <functional>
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
  // Of the members or the order, after VisitRecords. So that a copy is never silently short, it
  // fails with kDamaged unless there are as many as the count trees say, and as many with metadata
  // as there were metadata records.
  void VisitEntries(Family family, const Visitor& visit);

 private:
  void Visit(Family family, const Visitor& visit);

  const Snapshot& snapshot_;
  ProgressMeter& progress_;
  Counters counters_;
  std::vector<TreeId> dead_trees_;  // Ascending.
  uint64_t counted_entries_ = 0;
  uint64_t metadata_records_ = 0;
};

}  // namespace ladder::detail
