// Checks a whole store. Verify reports the outcome, and Repair acts on it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "board/progress_meter.h"
#include "board/store_core.h"
#include "maintenance/check/findings.h"

namespace ladder::detail {

struct DamagedBoard {
  std::string name;
  Remedy remedy = Remedy::kNone;
  std::string gravest_problem;
  std::optional<BoardOptions> options;  // Unless its record is unreadable.
  uint64_t members = 0;
  bool order_agrees = false;
};

struct Audit {
  ReportLines problems;
  uint64_t boards = 0;
  uint64_t members = 0;

  std::vector<DamagedBoard> damaged_boards;
  // Sorted: the trees of boards, and those marked as garbage.
  std::vector<TreeId> owned_trees;
  bool has_stray_keys = false;
  bool has_record_problems = false;
  // What the mark says was given out, and the highest numbers that boards really use.
  Counters marked;
  Counters used;
  // Damage that is in no one board.
  std::vector<std::string> unreadable;
};

// It holds a few bytes for each board, and nothing for each member.
Audit AuditStore(StoreCore& core, const Snapshot& snapshot, ProgressMeter& progress);

}  // namespace ladder::detail
