// The one place that remembers a failed write. After one, the files may hold more or less than the
// cache believes, so nothing more is written until a reopen has replayed what is really there.
#pragma once

#include <atomic>

#include "base/error.h"
#include "base/logger.h"
#include "base/mutex.h"

namespace ladder::detail {

class FailureLatch {
 public:
  void ReportTo(Logger& logger) {
    const MutexLock lock(mutex_);
    logger_ = &logger;
  }

  // Keeps the first cause.
  void Trip(Status cause) noexcept {
    const MutexLock lock(mutex_);
    if (tripped()) return;
    cause_ = std::move(cause);
    tripped_.store(true, std::memory_order_release);
    if (logger_ == nullptr) return;
    logger_->Write(LogLevel::kError, "failed",
                   {"the store takes no writes until it is reopened: ", cause_.message()});
  }

  bool tripped() const { return tripped_.load(std::memory_order_acquire); }
  Status cause() const { return tripped() ? cause_ : Status(); }

  void RefuseIfTripped() const {
    if (tripped()) {
      Fail(Code::kUnavailable,
           "the store takes no writes until it is reopened, because of: " + cause_.ToString());
    }
  }

 private:
  Mutex mutex_{LockRank::kFailureLatch};
  Logger* logger_ LADDER_GUARDED_BY(mutex_) = nullptr;
  std::atomic<bool> tripped_ = false;
  Status cause_;  // Written once, before `tripped_`.
};

}  // namespace ladder::detail
