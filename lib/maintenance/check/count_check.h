// Checks a count tree against its order keys, in one pass over both.
#pragma once

#include <cstdint>

#include "maintenance/check/findings.h"
#include "maintenance/check/stored_tree.h"

namespace ladder::detail {

// Stands for a set of entries, whatever their order.
struct EntrySum {
  uint64_t count = 0;
  uint64_t hash = 0;

  void Add(const Entry& entry) {
    ++count;
    hash += HashOfEntry(entry);
  }
  friend bool operator==(const EntrySum&, const EntrySum&) = default;
};

// Returns the sum of the order's entries. Fails with kDamaged only if the order cannot be read.
EntrySum CheckCounts(const StoredTree& tree, ProgressMeter& progress, Findings& findings);

}  // namespace ladder::detail
