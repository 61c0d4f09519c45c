// Tells the host how long work is going, and stops the work if it is cancelled or the store closes.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/error.h"
#include "ladder/loader.h"
#include "storage/database.h"

namespace ladder::detail {

// The function may be empty.
inline void ReportProgress(const ProgressFunction& report, const Progress& progress) {
  if (report && !CallHost(report, progress)) {
    Fail(Code::kCancelled, "the progress function cancelled the work");
  }
}

class ProgressMeter {
 public:
  // The arguments must outlive the meter. The function may be empty.
  ProgressMeter(Database& database, const ProgressFunction& report,
                const std::atomic<bool>* cancelled = nullptr)
      : database_(database), report_(report), cancelled_(cancelled) {}

  void RequireNotCancelled() const {
    if (cancelled_ != nullptr && *cancelled_) Fail(Code::kCancelled, "the work was cancelled");
  }

  void Begin(std::string_view stage, uint64_t total) {
    progress_ = {stage, 0, total};
    ticks_ = 0;
    Report();
  }
  void Step() {
    ++progress_.done;
    Tick();
  }
  // For work that the total does not foresee.
  void Tick() {
    constexpr uint64_t kTicksBetweenReports = 1 << 14;
    if (++ticks_ % kTicksBetweenReports == 0) Report();
  }

 private:
  void Report() const {
    database_.RequireOpen();
    RequireNotCancelled();
    ReportProgress(report_, progress_);
  }

  Database& database_;
  const ProgressFunction& report_;
  const std::atomic<bool>* cancelled_;
  Progress progress_;
  uint64_t ticks_ = 0;
};

}  // namespace ladder::detail
