#include "api/close_at_exit.h"

#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "api/access.h"

namespace ladder::detail {
namespace {

struct OpenStores {
  const pid_t process = getpid();
  Mutex mutex{LockRank::kOpenStores};
  std::vector<std::weak_ptr<StoreState>> stores LADDER_GUARDED_BY(mutex);
};

OpenStores& TheOpenStores() {
  static auto* const open = new OpenStores;  // Never destroyed, for the same reason.
  return *open;
}

void CloseOpenStores() {
  OpenStores& open = TheOpenStores();
  // A forked child has none of the stores' threads, and the files are its parent's.
  if (getpid() != open.process) return;
  const MutexLock lock(open.mutex);
  for (const std::weak_ptr<StoreState>& weak : open.stores) {
    const std::shared_ptr<StoreState> store = weak.lock();
    if (store && !CallbackScope::IsInside(*store)) (void)store->Close();
  }
}

}  // namespace

void CloseAtExit(const std::shared_ptr<StoreState>& store) {
  [[maybe_unused]] static const int registered = std::atexit(CloseOpenStores);
  OpenStores& open = TheOpenStores();
  const MutexLock lock(open.mutex);
  std::erase_if(open.stores, [](const std::weak_ptr<StoreState>& weak) { return weak.expired(); });
  open.stores.push_back(store);
}

}  // namespace ladder::detail
