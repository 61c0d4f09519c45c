// A job is one contender holding one board, and the rows to measure on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/workload.h"
#include "contender.h"

namespace ladder::bench {

struct ContenderType {
  std::string_view name;
  std::unique_ptr<Contender> (*start)(const Setting&) = nullptr;
  bool durable = false;
};

// Ladder with a budget that holds the board, and with one that does not.
inline constexpr std::string_view kLadder = "ladder";
inline constexpr std::string_view kLadderTight = "ladder-tight";
inline constexpr std::string_view kReleaseTight = "release-tight";

struct Job {
  Workload workload;
  ContenderType contender;
  std::size_t memory_bytes = 0;
  std::vector<std::string> rows;

  double row_seconds = 0;
  // The churn goes on until it has reached both.
  double churn_seconds = 0;
  uint64_t churn_updates = 0;
  double patience_seconds = 0;  // For a load, or for a row past its time.
  uint64_t endurance_updates = 0;

  // Such as "uniform/50000/pbds".
  std::string Name() const {
    return std::string(PatternName(workload.pattern())) + "/" + std::to_string(workload.members()) +
           "/" + std::string(contender.name);
  }
};

}  // namespace ladder::bench
