#include "api/access.h"
#include "check/audit.h"
#include "ladder/maintenance.h"

namespace ladder {

Result<VerifyReport> Verify(const Store& store, const ProgressFunction& progress) {
  return detail::Guard([&] {
    detail::StoreState& state = detail::Access::StateOf(store);
    const detail::CallbackScope scope(state);
    detail::ProgressMeter meter(state.engine.database(), progress);
    const detail::Audit audit = AuditStore(state.engine, state.engine.TakeSnapshot(), meter);
    return VerifyReport{audit.problems.Lines(), audit.boards, audit.members};
  });
}

}  // namespace ladder
