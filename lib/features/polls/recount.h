// Recounts a poll from its votes.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "format/live_records.h"
#include "maintenance/check/record_check.h"
#include "maintenance/check/stored_tree.h"

namespace ladder::detail {

struct PollCheck {
  Engine& engine;
  const Snapshot& snapshot;
  ProgressMeter& progress;
  const std::string& name;
  const BoardRecord& board;
  const ProblemVisitor& report;
  // Told of each member and voter, perhaps more than once.
  std::function<void(IdRole, std::string_view id)> found;
};

// Gives the highest alias.
uint64_t CheckPoll(const PollCheck& poll);

}  // namespace ladder::detail
