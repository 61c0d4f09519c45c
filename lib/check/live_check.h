// Checks the records of moderation, votes, seasons and request ids against each other and the
// boards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "board/progress_meter.h"
#include "check/findings.h"
#include "engine/engine.h"

namespace ladder::detail {

struct LiveProblem {
  std::string text;
  Remedy remedy = Remedy::kRestore;
  // Right only for the state that was checked. Empty for Remedy::kRestore.
  std::function<void(Engine&, Draft&)> mend{};
};

using LiveProblemVisitor = std::function<void(LiveProblem)>;

// For a store whose boards have passed their own checks. Gives the highest arrival number in use.
uint64_t CheckLiveRecords(Engine& engine, const Snapshot& snapshot, ProgressMeter& progress,
                          const LiveProblemVisitor& report);

// Mends by writing the record that should be there, or by deleting one.
LiveProblem RecordProblem(std::string text, Remedy remedy, std::string key,
                          std::optional<std::string> value = std::nullopt);

}  // namespace ladder::detail
