#include "base/logger.h"

#include <utility>

#include "base/error.h"

namespace ladder::detail {

void Logger::Write(LogLevel level, const char* event,
                   std::initializer_list<std::string_view> parts) {
  // A report that the host's function failed would call it again.
  if (!function_ || Worker::Current() == &worker_) return;
  (void)Guard([&] {
    LogEvent logged{level, event, {}};
    for (const std::string_view part : parts) logged.message += part;
    worker_.Post([this, logged = std::move(logged)] { CallHost(function_, logged); },
                 kMaxWaitingLogEvents);
  });
}

void Logger::NoteBackgroundError(std::string_view work, const Status& error) {
  (void)Guard([&] {
    const MutexLock lock(mutex_);
    ++background_errors_;
    last_background_error_ = error;
  });
  Write(LogLevel::kError, "background_error",
        {work, ": ", CodeName(error.code()), ": ", error.message()});
}

void Logger::AddTo(HealthReport& report) {
  const MutexLock lock(mutex_);
  report.background_errors = background_errors_;
  report.last_background_error = last_background_error_;
}

}  // namespace ladder::detail
