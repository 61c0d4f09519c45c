#include "cli/admin/channel.h"
#include "cli/admin/server.h"
#include "ladder/resp.h"
#include "net/listener.h"
#include "service/guarded.h"

namespace ladder::resp {

struct Inspector::State {
  State(const Store& store, const InspectorOptions& options)
      : listener(
            {.serve = [=](int socket) { cli::ServeAdminClient(socket, store, options.read_only); },
             .max_connections = cli::kMaxAdminClients,
             .too_many = cli::TooManyCommands()}) {}

  net::Listener listener;
};

Result<Inspector> Inspector::Start(const Store& store, const InspectorOptions& options) {
  return service::Guarded([&] {
    if (store.folder().empty()) service::FailInvalid("the store was moved from");
    Inspector inspector;
    inspector.state_ = std::make_shared<State>(store, options);
    service::Must(
        inspector.state_->listener.ListenOnPath(store.folder() / cli::kAdminSocketName, true));
    inspector.state_->listener.Start();
    return inspector;
  });
}

void Inspector::Stop() const {
  if (state_) state_->listener.Stop();
}

}  // namespace ladder::resp
