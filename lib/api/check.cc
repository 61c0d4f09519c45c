#include "api/access.h"
#include "features/registry.h"
#include "ladder/maintenance.h"
#include "maintenance/check/audit.h"
#include "maintenance/check/inspect.h"
#include "maintenance/check/reopen.h"
#include "maintenance/check/repair.h"
#include "maintenance/purge.h"

namespace ladder {
namespace {

using detail::ProgressMeter;
using detail::StoreCore;

template <typename Work>
auto Maintain(const Store& store, const ProgressFunction& progress, const Work& work) {
  return detail::Guard([&] {
    detail::StoreState& state = detail::Access::StateOf(store);
    const detail::CallbackScope scope(state);
    ProgressMeter meter(state.core.database(), progress);
    return work(state.core, meter);
  });
}

}  // namespace

Result<VerifyReport> Verify(const Store& store, const ProgressFunction& progress) {
  return Maintain(store, progress, [](StoreCore& core, ProgressMeter& meter) {
    const detail::Audit audit = AuditStore(core, core.TakeSnapshot(), meter);
    return VerifyReport{audit.problems.Lines(), audit.boards, audit.members};
  });
}

Result<VerifyReport> Verify(const std::filesystem::path& folder, const StoreOptions& options,
                            const ProgressFunction& progress) {
  const Result<Store> store =
      Store::Open(folder, {.memory_budget_bytes = options.memory_budget_bytes, .read_only = true});
  if (store.ok()) return Verify(*store, progress);
  return detail::Guard([&] {
    const std::optional<std::string> damage = detail::DamageBehind(store.status(), folder);
    if (!damage) throw detail::Error(store.status());
    return VerifyReport{.problems = {"the store cannot be opened: " + *damage}};
  });
}

Result<RepairReport> Repair(const Store& store, const ProgressFunction& progress) {
  return Maintain(store, progress, detail::RepairOpenStore);
}

Result<RepairReport> Repair(const std::filesystem::path& folder, const RepairOptions& options,
                            const ProgressFunction& progress) {
  return detail::Guard([&] {
    const auto tuning = detail::Tuning::For({.memory_budget_bytes = options.memory_budget_bytes});
    return RepairClosedStore(folder, tuning, detail::MakeFeatures, options.salvage, progress);
  });
}

Status Purge(const Store& store, const ProgressFunction& progress) {
  return Maintain(store, progress, detail::PurgeStore);
}

Result<StoreReport> Inspect(const Store& store, const ProgressFunction& progress) {
  return Maintain(store, progress, detail::DescribeStore);
}

Result<BoardReport> InspectBoard(const Store& store, std::string_view name,
                                 const ProgressFunction& progress) {
  return Maintain(store, progress, [name](StoreCore& core, ProgressMeter& meter) {
    return DescribeBoard(core, name, meter);
  });
}

}  // namespace ladder
