// The bounded queue behind Store::WriteAsync. One thread commits it in order.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/worker.h"
#include "ladder/write.h"

namespace ladder::detail {

struct AsyncWrite {
  Batch batch;
  WriteOptions options;

  std::atomic<bool> ready = false;  // Publishes the two below.
  Status status;
  std::vector<Change> changes;
};

class AsyncQueue {
 public:
  AsyncQueue(StoreState& store, std::size_t most_operations)
      : store_(store), most_operations_(most_operations) {}

  // Fails with kBusy when full. An empty queue takes any batch, so that none is refused for ever.
  // It empties the batch only if it takes it.
  std::shared_ptr<AsyncWrite> Push(Batch& batch, const WriteOptions& options);
  // Commits what is queued and refuses the rest.
  void Close();

 private:
  void Drain();
  void Commit(std::span<const std::shared_ptr<AsyncWrite>> writes);

  StoreState& store_;
  const std::size_t most_operations_;
  std::mutex mutex_;  // Never held during a commit.
  std::vector<std::shared_ptr<AsyncWrite>> waiting_;
  std::size_t operations_ = 0;  // Of the writes that are not ready.
  std::size_t bytes_ = 0;
  bool closed_ = false;
  Worker worker_{"ladder-write"};
};

}  // namespace ladder::detail
