#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "ladder/resp.h"
#include "net/listener.h"
#include "resp/connection.h"
#include "service/errors.h"
#include "service/starting.h"

namespace ladder::resp {
namespace {

void RequireOption(bool holds, const char* rule) {
  if (!holds) throw service::Failure{{Code::kInvalidArgument, rule}};
}

ServerOptions Settled(ServerOptions options) {
  RequireOption(options.port || !options.socket.empty(), "a server needs a port or a socket");
  RequireOption(
      !options.port || service::Must(net::IsLoopback(options.address)) || !options.password.empty(),
      "an address that other machines can reach needs a password");
  RequireOption(options.password.size() <= 4096, "a password holds at most 4096 bytes");
  RequireOption(options.max_connections > 0 && options.max_request_bytes > 0 &&
                    options.max_unread_bytes > 0 && options.patience.count() > 0 &&
                    options.write_timeout.count() > 0 && options.script_timeout.count() > 0 &&
                    options.script_memory_bytes > 0,
                "a server's limits must be above zero");
  // Far enough to mean never, and near enough for the clock's arithmetic.
  for (auto* span : {&options.patience, &options.write_timeout, &options.script_timeout}) {
    *span = std::min<std::chrono::milliseconds>(*span, std::chrono::years(10));
  }
  // A store that cannot open a file stops taking writes, so clients must not use them all up.
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    options.max_connections = std::min<std::size_t>(options.max_connections, files.rlim_cur / 2);
  }
  return options;
}

}  // namespace

struct Server::State {
  State(const Store& store, const ServerOptions& options)
      : shared{store, Settled(options)},
        listener({.serve = [this](int socket) { ServeConnection(socket, shared); },
                  .max_connections = shared.options.max_connections,
                  .too_many = "-ERR max number of clients reached\r\n"}) {}
  ~State() { Stop(); }

  void Stop() {
    shared.stopping = true;
    listener.Stop();
  }

  Shared shared;
  net::Listener listener;
};

Result<Server> Server::Start(const Store& store, const ServerOptions& options) {
  return service::Starting([&] {
    Server server;
    server.state_ = std::make_shared<State>(store, options);
    auto& [shared, listener] = *server.state_;
    if (options.port)
      shared.port = service::Must(listener.ListenOnPort(options.address, *options.port));
    if (!options.socket.empty()) service::Must(listener.ListenOnPath(options.socket, false));
    listener.Start();
    return server;
  });
}

uint16_t Server::port() const { return state_ ? state_->shared.port : 0; }

void Server::Stop() const {
  if (state_) state_->Stop();
}

}  // namespace ladder::resp
