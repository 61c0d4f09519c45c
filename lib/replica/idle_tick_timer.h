// When to append an empty write, so that seasons end and boards expire on a quiet stream.
//
// Only the broker's clock counts. This estimates it from the time of the replica's last own entry
// and a steady clock, so a machine whose date is wrong is neither late nor noisy.
#pragma once

#include <optional>

#include "base/mutex.h"
#include "common.h"

namespace ladder::replica {

class IdleTickTimer {
 public:
  void SetDeadline(std::optional<Time> deadline);
  // An entry of this replica has just come back with this time.
  void Calibrate(Time log_time, Clock::time_point now);
  bool IsDue(Clock::time_point now);

 private:
  detail::Mutex mutex_{detail::LockRank::kFront};
  std::optional<Time> deadline_ LADDER_GUARDED_BY(mutex_);
  std::optional<Time> log_time_ LADDER_GUARDED_BY(mutex_);
  Clock::time_point calibrated_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::replica
