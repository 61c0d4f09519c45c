#include "maintenance/dump/dump.h"

#include "api/access.h"
#include "ladder/maintenance.h"

namespace ladder {

Status Dump(const Store& store, const std::filesystem::path& file,
            const ProgressFunction& progress) {
  return detail::Guard([&] {
    detail::StoreState& state = detail::Access::StateOf(store);
    const detail::CallbackScope scope(state);
    detail::DumpStore(state.core, file, progress);
  });
}

Status StreamDump(const Store& store, const std::function<bool(std::string_view bytes)>& write,
                  const ProgressFunction& progress) {
  return detail::Guard([&] {
    detail::StoreState& state = detail::Access::StateOf(store);
    const detail::CallbackScope scope(state);
    const auto sink = [&](std::string_view frame) {
      if (!detail::CallHost(write, frame)) detail::Fail(Code::kCancelled, "the dump was cancelled");
    };
    detail::WriteDump(state.core, sink, progress);
  });
}

Status Restore(const std::filesystem::path& file, const std::filesystem::path& folder,
               const StoreOptions& options, const ProgressFunction& progress) {
  return detail::Guard(
      [&] { detail::RestoreStore(file, folder, detail::Tuning::For(options), progress); });
}

Status Backup(const Store& store, const std::filesystem::path& folder,
              const ProgressFunction& progress) {
  return detail::Guard([&] {
    detail::StoreState& state = detail::Access::StateOf(store);
    const detail::CallbackScope scope(state);
    detail::BackUpStore(state.core, folder, progress);
  });
}

}  // namespace ladder
