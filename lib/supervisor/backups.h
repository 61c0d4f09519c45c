// Backups on a schedule. The folder itself says when the last one was made, so a restart neither
// skips nor repeats one.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "base/logger.h"
#include "ladder/supervisor.h"

namespace ladder::supervisor {

class Backups {
 public:
  // Throws Failure if the folder cannot be made. The arguments must outlive it.
  Backups(const Store& store, const SupervisorOptions& options, detail::Logger& logger);
  Backups(const Backups&) = delete;
  Backups& operator=(const Backups&) = delete;
  ~Backups() { Stop(); }

  // Seconds since 1970, or zero if there is none.
  int64_t newest() const { return newest_; }
  uint64_t failures() const { return failures_; }
  void Stop();

 private:
  void BackUpIfDue();
  // The times of those that are whole, oldest first.
  std::vector<int64_t> List() const;
  void DeleteOld(int64_t just_made) const;

  const Store& store_;
  const SupervisorOptions& options_;
  detail::Logger& logger_;
  const std::filesystem::path folder_;
  std::atomic<int64_t> newest_ = 0;
  std::atomic<uint64_t> failures_ = 0;
  std::atomic<bool> stopping_ = false;
  std::chrono::steady_clock::time_point due_;
  detail::Worker worker_{"ladder-backup", logger_};
};

}  // namespace ladder::supervisor
