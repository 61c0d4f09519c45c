// The bounded queue behind Store::WriteAsync. One thread commits it in order.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "board/store_core.h"
#include "ladder/write.h"

namespace ladder::detail {

struct StoreState;

struct AsyncWrite {
  Batch batch;
  WriteOptions options;
  WriteCallback on_done;
  std::weak_ptr<StoreState> store;
  std::size_t places = 0;  // What it takes of the queue's two limits.
  std::size_t bytes = 0;

  std::atomic<bool> ready = false;  // Publishes the two below.
  Status status;
  std::vector<Change> changes;
};

class AsyncQueue {
 public:
  AsyncQueue(StoreCore& core, std::size_t most_operations);

  // Fails with kBusy when full. An empty queue takes any batch, so that none is refused for ever.
  // It empties the batch only if it takes it.
  void Push(const std::shared_ptr<AsyncWrite>& write, Batch& batch);
  // Whether the queue cannot go on until this thread has released a lock.
  bool IsHeldUpHere() { return core_.committer().locks().IsHeldUpHere(committer_); }
  // Commits what is queued, calls back, and refuses the rest.
  void Close();

 private:
  using Writes = std::span<const std::shared_ptr<AsyncWrite>>;

  void Drain();
  void CommitTogether(Writes writes);
  void Finish(const std::shared_ptr<AsyncWrite>& write);
  void Release(const AsyncWrite& write);

  StoreCore& core_;
  const std::size_t most_operations_;

  Mutex mutex_{LockRank::kQueue};
  std::vector<std::shared_ptr<AsyncWrite>> waiting_ LADDER_GUARDED_BY(mutex_);
  std::size_t operations_ LADDER_GUARDED_BY(mutex_) = 0;
  std::size_t bytes_ LADDER_GUARDED_BY(mutex_) = 0;
  bool closed_ LADDER_GUARDED_BY(mutex_) = false;
  Worker notifier_;  // Apart, so that a callback can wait for a later write.
  Worker committer_;
};

}  // namespace ladder::detail
