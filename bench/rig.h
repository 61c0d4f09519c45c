// A job's contender, as the rows see it in the process that holds it.
#pragma once

#include <atomic>
#include <memory>

#include "common/timing.h"
#include "job.h"

namespace ladder::bench {

inline constexpr std::size_t kBatchSize = 100;

struct Rig {
  const Job& job;
  Setting setting;
  std::unique_ptr<Contender> contender{};  // Null before Start and after Stop.
  std::atomic<uint64_t> step = 0;          // The workload's next update.
  Figures handed_over{};                   // By the process before this one.
  double fsync_us = 0;                     // Of the idle disk.
  double update_us = 0;                    // Of sustained single updates, once they are measured.

  void Start() { contender = job.contender.start(setting); }
  void Stop();

  // Throws Skipped as soon as it is plain that the job's patience will not last.
  void Load(const Workload& workload);

  // Each call makes the workload's next update, or its next kBatchSize.
  Call SingleWriter(const Workload& workload, Sharing sharing = Sharing::kAlone);
  Call BatchWriter(const Workload& workload);
};

}  // namespace ladder::bench
