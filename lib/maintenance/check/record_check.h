// Checks the records of moderation, votes, seasons and request ids against each other and the
// boards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "board/progress_meter.h"
#include "engine/engine.h"
#include "maintenance/check/findings.h"

namespace ladder::detail {

struct RecordProblem {
  std::string text;
  Remedy remedy = Remedy::kRestore;
  // Right only for the state that was checked. Empty for Remedy::kRestore.
  std::function<void(Engine&, WriteTxn&)> mend{};
};

using ProblemVisitor = std::function<void(RecordProblem)>;

// For a store whose boards have passed their own checks. Gives the highest arrival number in use.
uint64_t CheckFeatureRecords(Engine& engine, const Snapshot& snapshot, ProgressMeter& progress,
                             const ProblemVisitor& report);

// Mends by writing the record that should be there, or by deleting one.
RecordProblem MendableRecord(std::string text, Remedy remedy, std::string key,
                             std::optional<std::string> value = std::nullopt);

}  // namespace ladder::detail
