// The one place that remembers a failed write. After one, the files may hold more or less than the
// cache believes, so nothing more is written until a reopen has replayed what is really there.
#pragma once

#include <atomic>
#include <mutex>

#include "base/error.h"

namespace ladder::detail {

class FailureLatch {
 public:
  // Keeps the first cause.
  void Trip(Status cause) noexcept {
    const std::lock_guard lock(mutex_);
    if (tripped()) return;
    cause_ = std::move(cause);
    tripped_.store(true, std::memory_order_release);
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
  std::mutex mutex_;
  std::atomic<bool> tripped_ = false;
  Status cause_;
};

}  // namespace ladder::detail
