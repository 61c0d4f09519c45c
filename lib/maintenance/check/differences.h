// Names some of the entries behind two sums that differ. Neither function writes a file or reads
// by key, so they work on a read-only disk and at any size.
#pragma once

#include <cstddef>
#include <cstdint>

#include "maintenance/check/findings.h"
#include "maintenance/check/stored_tree.h"

namespace ladder::detail {

// Between a tree's members and its order, which hold about `entries` each.
void NameOrderDifferences(const StoredTree& tree, uint64_t entries, std::size_t memory_bytes,
                          ProgressMeter& progress, Findings& findings);

// Between a board's order, which must be sound, and its distinct scores.
void NameDistinctDifferences(const StoredTree& entries, const StoredTree& distinct,
                             ProgressMeter& progress, Findings& findings);

}  // namespace ladder::detail
