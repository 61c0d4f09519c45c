// Checks that everything stored about one board agrees with its members.
#pragma once

#include <cstddef>
#include <cstdint>

#include "maintenance/check/findings.h"
#include "maintenance/check/stored_tree.h"

namespace ladder::detail {

struct BoardVerdict {
  Findings findings;
  uint64_t members = 0;
  uint64_t last_arrival = 0;
  // If so, no two members share a sort key.
  bool order_agrees = false;
};

// A sound board is read once. Naming what differs takes two more passes and `memory_bytes`.
BoardVerdict CheckBoard(const Snapshot& snapshot, const BoardRecord& board,
                        std::size_t memory_bytes, ProgressMeter& progress);

}  // namespace ladder::detail
