// What a store tells its host about itself: log events and its health.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "ladder/status.h"

namespace ladder {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

struct LogEvent {
  LogLevel level = LogLevel::kInfo;
  // A fixed name for programs to match, such as "opened" or "failed". docs/operations.md lists
  // them.
  std::string_view event;
  std::string message;  // One line for people. Control characters in ids and names are escaped.
};

// Runs on a thread of the store, one event at a time, and holds up no read or write. It may use the
// store, but not close it. While this many events are waiting for it, later ones are dropped.
using LogFunction = std::function<void(const LogEvent&)>;
inline constexpr std::size_t kMaxWaitingLogEvents = 1024;

struct HealthReport {
  // Ok, or the failure that stopped all writes until the store is reopened, or that it is closed.
  // A read-only store or a replica is ok.
  Status status;
  // Failures of work that no caller was waiting for, since the store was opened. That work is tried
  // again unless `status` says otherwise.
  uint64_t background_errors = 0;
  Status last_background_error;
};

// How a replica (see replica.h) keeps up with its stream.
struct ReplicaState {
  uint64_t applied = 0;  // The stream's sequence number that the store has reached.
  uint64_t lag = 0;      // The messages after that, as of the last contact.
  std::chrono::milliseconds since_contact{0};
  // Why it is not following the stream just now, or ok. It keeps trying unless it has stopped.
  Status trouble{};
  bool stopped = false;
};

}  // namespace ladder
