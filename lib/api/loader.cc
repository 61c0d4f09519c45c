#include <atomic>
#include <optional>
#include <utility>

#include "api/access.h"
#include "base/scope_exit.h"
#include "board/bulk_load.h"
#include "command/apply_load.h"

namespace ladder {
namespace detail {

struct LoaderState {
  // Fails with the reason why the load is over.
  BulkLoad& Running() {
    if (!load) throw Error(over_because);
    return *load;
  }
  void End(Status reason) {
    load.reset();
    over_because = std::move(reason);
  }

  std::shared_ptr<StoreState> store;
  std::atomic<bool> cancelled = false;
  std::optional<BulkLoad> load;
  Status over_because;
};

Loader Access::MakeLoader(std::shared_ptr<StoreState> store, std::string_view name,
                          const BoardOptions& board, LoadOptions options) {
  Held(store).core.RequireDirectWrites();
  Loader loader;
  loader.state_ = std::make_shared<LoaderState>();
  loader.state_->store = std::move(store);
  loader.state_->load.emplace(Held(loader.state_->store).core, name, board, std::move(options),
                              loader.state_->cancelled);
  return loader;
}

}  // namespace detail

Status Loader::Add(const LoadRow& row) {
  return detail::Guard([&] {
    detail::BulkLoad& load = detail::Held(state_).Running();
    const Status added = detail::Guard([&] { load.Add(row); });
    // Rows that were accepted earlier may be gone, so finishing would publish a part.
    if (!added.ok() && added.code() != Code::kInvalidArgument) state_->End(added);
    detail::Check(added);
  });
}

Result<LoadReport> Loader::Finish() {
  return detail::Guard([&] {
    detail::BulkLoad& load = detail::Held(state_).Running();
    const detail::CallbackScope scope(*state_->store);
    // Also if the host's function ends the thread.
    const detail::ScopeExit end([this] { state_->load.reset(); });
    state_->over_because = {Code::kInvalidArgument,
                            "Finish has already been called on this loader"};
    state_->store->core.RequireDirectWrites();
    return load.Finish([&](const std::string& board, std::optional<Op> op, const auto& prepare) {
      detail::Operation operation;
      operation.command = MakeCommand(detail::ApplyLoadCommand{op});
      operation.target = std::make_shared<detail::NamedTarget>(detail::NamedTarget{board});
      return CommitWrite(state_->store->core, {operation}, {.sync = true}, {.before = prepare})
          .at(0)
          .count;
    });
  });
}

void Loader::Cancel() const {
  if (state_) state_->cancelled = true;
}

}  // namespace ladder
