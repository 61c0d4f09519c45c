// Which jobs a run consists of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "job.h"

namespace ladder::bench {

// As the command line's flags describe them. Zero leaves a number to the plan.
struct PlanOptions {
  std::vector<std::string> suites;
  // Each narrows the suites, unless it is empty.
  std::vector<std::string> workloads;
  std::vector<std::string> contenders;
  std::vector<std::string> rows;

  uint64_t members = 0;
  uint64_t large_members = 0;
  uint64_t churn_updates = 0;
  uint64_t endurance_updates = 0;
  std::size_t memory_bytes = 0;
  std::size_t tight_memory_bytes = 0;
  double row_seconds = 0;
  double churn_seconds = 0;
  double patience_seconds = 0;
};

inline constexpr uint64_t kEnduranceMembers = 5'000;
inline constexpr uint64_t kSmallStoreMembers = 10'000;

struct Plan {
  std::vector<Job> jobs;
  uint64_t members = 0;
  uint64_t large_members = 0;
  std::string server;  // "valkey", or "redis" in its place.
};

// Throws std::invalid_argument for an unknown name, with the names that there are.
Plan MakePlan(const PlanOptions& options);

}  // namespace ladder::bench
