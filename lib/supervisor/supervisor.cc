#include "ladder/supervisor.h"

#include "service/guarded.h"
#include "supervisor/core.h"
#include "supervisor/figures.h"

namespace ladder {

using service::Guarded;

Result<Supervisor> Supervisor::Start(const Store& store, const SupervisorOptions& options) {
  return Guarded([&] {
    Supervisor started;
    started.core_ = std::make_shared<supervisor::Core>(store, options);
    return started;
  });
}

Status Supervisor::Reload() const {
  return Guarded([this] { core_->Reload(); });
}

Status Supervisor::Ready() const {
  return Guarded([this] { service::Must(core_->Ready()); });
}

Result<std::string> Supervisor::MetricsText() const {
  return Guarded([this] { return PrometheusText(*core_); });
}

void Supervisor::Stop() const { core_->Stop(); }

}  // namespace ladder
