// What the connections of one server have in common. All of it is safe for many threads.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "http/sessions.h"
#include "ladder/http.h"
#include "supervisor/core.h"

namespace ladder::http {

struct Shared {
  const std::shared_ptr<supervisor::Core> core;
  const ServerOptions options;
  const std::vector<supervisor::RequestTimes*> times;  // In the order of AllRoutes.
  uint16_t port = 0;
  std::atomic<bool> stopping = false;
  std::atomic<std::size_t> streams = 0;
  Sessions sessions{};
};

}  // namespace ladder::http
