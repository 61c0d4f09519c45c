#include "idle_tick_timer.h"

namespace ladder::replica {

void IdleTickTimer::SetDeadline(std::optional<Time> deadline) {
  const detail::MutexLock lock(mutex_);
  deadline_ = deadline;
}

void IdleTickTimer::Calibrate(Time log_time, Clock::time_point now) {
  const detail::MutexLock lock(mutex_);
  log_time_ = log_time;
  calibrated_ = now;
}

bool IdleTickTimer::IsDue(Clock::time_point now) {
  const detail::MutexLock lock(mutex_);
  if (!deadline_) return false;
  if (!log_time_) return true;
  // Clocks drift, so a distant deadline is approached by halves.
  const Time::duration left = *deadline_ - *log_time_;
  return std::chrono::floor<Time::duration>(now - calibrated_) >=
         (left > std::chrono::minutes(1) ? left / 2 : left);
}

}  // namespace ladder::replica
