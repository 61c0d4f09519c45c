// A store over HTTP: a JSON API, health checks, metrics and the web console. Link `ladder::resp`.
// docs/http.md lists the routes. The rules in ladder.h hold here too.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "ladder/status.h"
#include "ladder/supervisor.h"

namespace ladder::http {

struct ServerOptions {
  uint16_t port = 0;                  // Zero takes any free one.
  std::string address = "127.0.0.1";  // Numeric. Any but loopback needs users or a password.

  // Each has a thread. They never take more than a quarter of the process's limit on open files,
  // and streams of events take at most half of them.
  std::size_t max_connections = 512;
  std::size_t max_body_bytes = std::size_t{1} << 20;
  std::size_t max_reply_bytes = std::size_t{64} << 20;
  // A client is dropped if it takes longer to send a request that it has begun, or to read each MiB
  // of a reply, or if it is idle for six times as long.
  std::chrono::milliseconds patience = std::chrono::seconds(10);
  std::chrono::milliseconds write_timeout{1500};  // For SupervisorOptions::write_until.
};

// It works on threads of its own, until Stop or until its last handle is destroyed. Stop it before
// closing the store.
class Server {
 public:
  // Fails with kBusy if the port is in use.
  static Result<Server> Start(const Supervisor& supervisor, const ServerOptions& options = {});

  uint16_t port() const;
  // Answers the requests that are running, then closes every connection.
  void Stop() const;

 private:
  struct State;
  Server() = default;

  std::shared_ptr<State> state_;
};

}  // namespace ladder::http
