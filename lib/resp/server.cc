#include <utility>

#include "ladder/resp.h"
#include "net/listener.h"
#include "net/time_span.h"
#include "resp/command.h"
#include "resp/connection.h"
#include "service/errors.h"
#include "service/guarded.h"

namespace ladder::resp {
namespace {

void RequireOption(bool holds, const char* rule) {
  if (!holds) throw service::Failure{{Code::kInvalidArgument, rule}};
}

ServerOptions Settled(ServerOptions options, const supervisor::Core& core) {
  RequireOption(options.port || !options.socket.empty(), "a server needs a port or a socket");
  RequireOption(options.password.empty(), "under a supervisor, the password is the supervisor's");
  if (options.port) core.RequireSafeToServe(options.address);
  if (!options.write && !options.write_until) options.write_until = core.options.write_until;
  RequireOption(options.max_connections > 0 && options.max_request_bytes > 0 &&
                    options.max_unread_bytes > 0 && options.patience.count() > 0 &&
                    options.write_timeout.count() > 0 && options.script_timeout.count() > 0 &&
                    options.script_memory_bytes > 0,
                "a server's limits must be above zero");
  for (auto* span : {&options.patience, &options.write_timeout, &options.script_timeout}) {
    *span = net::WithinClockRange(*span);
  }
  options.max_connections = net::WithinFileLimit(options.max_connections, 2);
  return options;
}

}  // namespace

struct Server::State {
  State(const std::shared_ptr<supervisor::Core>& core, const ServerOptions& options)
      : shared{core, Settled(options, *core), TimesOfCommands(core->traffic())},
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
  return service::Guarded([&] {
    ServerOptions rest = options;
    SupervisorOptions own;
    own.password = std::exchange(rest.password, {});
    return service::Must(StartUnder(service::Must(Supervisor::Start(store, own)), rest));
  });
}

Result<Server> Server::StartUnder(const Supervisor& supervisor, const ServerOptions& options) {
  return service::Guarded([&] {
    Server server;
    server.state_ = std::make_shared<State>(ladder::supervisor::Core::Of(supervisor), options);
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
