#include "api/close_at_exit.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <thread>

#include "api/access.h"

namespace ladder::detail {

namespace {

struct OpenStores {
  using List = std::list<std::weak_ptr<StoreState>>;

  const pid_t process = getpid();
  Mutex mutex{LockRank::kOpenStores};
  CondVar destroyed;
  List stores LADDER_GUARDED_BY(mutex);  // An expired one is being destroyed.
};

OpenStores& TheOpenStores() {
  static auto* const open = new OpenStores;  // Never destroyed, for the same reason.
  return *open;
}

void CloseOpenStores() {
  OpenStores& open = TheOpenStores();
  // A forked child has none of the stores' threads, and the files are its parent's.
  if (getpid() != open.process) return;
  const auto stores = Guard([&] {
    const MutexLock lock(open.mutex);
    return open.stores;
  });
  if (!stores.ok()) return;
  for (const std::weak_ptr<StoreState>& weak : *stores) {
    const std::shared_ptr<StoreState> store = weak.lock();
    if (store && !CallbackScope::IsInside(*store)) (void)store->Close();
  }
  // The one that is being destroyed may be waiting for this very thread.
  if (Worker::Current() != nullptr) return;
  const MutexLock lock(open.mutex);
  while (std::ranges::any_of(open.stores, &std::weak_ptr<StoreState>::expired))
    open.destroyed.Wait(open.mutex);
}

void Forget(OpenStores::List::iterator entry) {
  OpenStores& open = TheOpenStores();
  const MutexLock lock(open.mutex);
  open.stores.erase(entry);
  open.destroyed.NotifyAll();
}

}  // namespace

std::shared_ptr<StoreState> ShareStore(std::unique_ptr<StoreState> store) {
  [[maybe_unused]] static const int registered = std::atexit(CloseOpenStores);
  OpenStores& open = TheOpenStores();
  const OpenStores::List::iterator entry = [&] {
    const MutexLock lock(open.mutex);
    return open.stores.emplace(open.stores.end());
  }();
  std::shared_ptr<StoreState> shared(store.release(), [entry](StoreState* state) {
    const auto destroy = [entry, state] {
      delete state;
      Forget(entry);
    };
    if (!state->OwnsThisThread()) return destroy();
    // Without a thread to spare, the store stays open.
    if (!Guard([&] { std::thread(destroy).detach(); }).ok()) Forget(entry);
  });
  const MutexLock lock(open.mutex);
  *entry = shared;
  return shared;
}

}  // namespace ladder::detail
