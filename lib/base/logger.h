#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>

#include "base/mutex.h"
#include "base/worker.h"
#include "ladder/health.h"

namespace ladder::detail {

// Tells the host what a store is doing, and counts the failures that no caller sees. The host's
// function runs on a thread of its own, so any code may call these under any earlier lock.
class Logger {
 public:
  explicit Logger(LogFunction function = {}) : function_(std::move(function)) {}

  // Neither throws. The message is the parts joined. `event` is a literal.
  void Write(LogLevel level, const char* event, std::initializer_list<std::string_view> parts);
  void NoteBackgroundError(std::string_view work, const Status& error);

  void AddTo(HealthReport& report);
  // Delivers what is waiting, and then nothing more.
  void Stop() { worker_.Stop(); }

 private:
  const LogFunction function_;
  Mutex mutex_{LockRank::kLogger};
  uint64_t background_errors_ LADDER_GUARDED_BY(mutex_) = 0;
  Status last_background_error_ LADDER_GUARDED_BY(mutex_);
  Worker worker_{"ladder-log", *this};
};

}  // namespace ladder::detail
