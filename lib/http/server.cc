#include <algorithm>

#include "http/connection.h"
#include "http/routes.h"
#include "ladder/http.h"
#include "net/listener.h"
#include "net/time_span.h"
#include "service/guarded.h"

namespace ladder::http {
namespace {

ServerOptions Settled(ServerOptions options, const supervisor::Core& core) {
  core.RequireSafeToServe(options.address);
  if (options.max_connections == 0 || options.max_body_bytes == 0 || options.max_reply_bytes == 0 ||
      options.patience.count() <= 0 || options.write_timeout.count() <= 0) {
    service::FailInvalid("a server's limits must be above zero");
  }
  for (auto* span : {&options.patience, &options.write_timeout})
    *span = net::WithinClockRange(*span);
  options.max_body_bytes = std::min(options.max_body_bytes, SIZE_MAX / 4);
  options.max_connections = net::WithinFileLimit(options.max_connections, 4);
  return options;
}

std::vector<supervisor::RequestTimes*> TimesOfRoutes(supervisor::Traffic& traffic) {
  std::vector<supervisor::RequestTimes*> times;
  for (const Route& route : AllRoutes()) {
    std::string name = route.request->name;
    std::ranges::replace(name, ' ', '.');
    times.push_back(&traffic.Of("http", name));
  }
  return times;
}

}  // namespace

struct Server::State {
  State(const std::shared_ptr<supervisor::Core>& core, const ServerOptions& options)
      : shared{core, Settled(options, *core), TimesOfRoutes(core->traffic())},
        listener({.serve = [this](int socket) { ServeConnection(socket, shared); },
                  .max_connections = shared.options.max_connections,
                  .too_many = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n"
                              "Content-Type: application/json\r\n\r\n"
                              R"({"error":{"code":"busy","message":"too many connections"}})"}) {}
  ~State() { Stop(); }

  void Stop() {
    shared.stopping = true;
    listener.Stop();
  }

  Shared shared;
  net::Listener listener;
};

Result<Server> Server::Start(const Supervisor& supervisor, const ServerOptions& options) {
  return service::Guarded([&] {
    Server server;
    server.state_ = std::make_shared<State>(ladder::supervisor::Core::Of(supervisor), options);
    auto& [shared, listener] = *server.state_;
    shared.port = service::Must(listener.ListenOnPort(options.address, options.port));
    listener.Start();
    return server;
  });
}

uint16_t Server::port() const { return state_ ? state_->shared.port : 0; }

void Server::Stop() const {
  if (state_) state_->Stop();
}

}  // namespace ladder::http
