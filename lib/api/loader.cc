#include <optional>
#include <utility>

#include "api/access.h"
#include "board/bulk_load.h"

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
  std::optional<BulkLoad> load;
  Status over_because;
};

Loader Access::MakeLoader(std::shared_ptr<StoreState> store, std::string_view name,
                          const BoardOptions& board, LoadOptions options) {
  Held(store).BeginWrite();
  Loader loader;
  loader.state_ = std::make_shared<LoaderState>();
  loader.state_->store = std::move(store);
  loader.state_->load.emplace(Held(loader.state_->store).engine, name, board, std::move(options));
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
    const Result<LoadReport> report = detail::Guard([&] {
      state_->store->BeginWrite();
      return load.Finish();
    });
    state_->End({Code::kInvalidArgument, "Finish has already been called on this loader"});
    detail::Check(report.status());
    return *report;
  });
}

}  // namespace ladder
