#include "api/async_queue.h"

#include <algorithm>
#include <utility>

#include "api/access.h"
#include "command/request_ids.h"
#include "command/resolver.h"

namespace ladder::detail {
namespace {

// An empty batch takes a place too.
std::size_t PlacesFor(const Batch& batch) { return std::max<std::size_t>(1, batch.size()); }

}  // namespace

std::shared_ptr<AsyncWrite> AsyncQueue::Push(Batch& batch, const WriteOptions& options) {
  Access::OperationsOf(batch);
  ValidateRequest(options);
  store_.RequireDirectWrites();
  auto write = std::make_shared<AsyncWrite>();
  write->options = options;
  const std::size_t operations = PlacesFor(batch);
  const std::size_t bytes = Access::BytesOf(batch);

  const std::lock_guard lock(mutex_);
  if (closed_) Fail(Code::kUnavailable, "the store is closed");
  if (operations_ > 0 &&
      (operations_ + operations > most_operations_ || bytes_ + bytes > kMaxCommitBytes)) {
    Fail(Code::kBusy,
         "the write queue is full, with " + std::to_string(operations_) + " operations waiting");
  }
  if (waiting_.empty()) worker_.Post([this] { Drain(); }, 1);
  waiting_.push_back(write);
  write->batch = std::move(batch);
  operations_ += operations;
  bytes_ += bytes;
  return write;
}

void AsyncQueue::Drain() {
  std::vector<std::shared_ptr<AsyncWrite>> writes;
  {
    const std::lock_guard lock(mutex_);
    writes.swap(waiting_);
  }
  // In pieces, so that the first results are ready, and their room free, before the last.
  constexpr std::size_t kWritesAtOnce = 512;
  for (std::size_t first = 0; first < writes.size(); first += kWritesAtOnce) {
    Commit(std::span(writes).subspan(first, std::min(kWritesAtOnce, writes.size() - first)));
  }
}

void AsyncQueue::Commit(std::span<const std::shared_ptr<AsyncWrite>> writes) {
  std::vector<CommitJob> jobs;
  const Status listed = Guard([&] {
    store_.BeginWrite();
    for (const std::shared_ptr<AsyncWrite>& write : writes) {
      const auto body = [this, &queued = *write](WriteTxn& txn) {
        TimedCommit commit(store_.timekeeper, txn);
        queued.changes =
            Resolver(commit).Resolve(Access::OperationsOf(queued.batch), queued.options);
      };
      jobs.push_back({body, write->options.sync});
    }
  });
  if (listed.ok()) store_.engine.committer().CommitAll(jobs);

  for (std::size_t i = 0; i < writes.size(); ++i) {
    AsyncWrite& write = *writes[i];
    const Batch batch = std::move(write.batch);
    write.status = listed.ok() ? jobs[i].status : listed;
    for (Change& change : write.changes) change.commit = jobs[i].commit;
    {
      const std::lock_guard lock(mutex_);
      operations_ -= PlacesFor(batch);
      bytes_ -= Access::BytesOf(batch);
    }
    write.ready = true;
    write.ready.notify_all();
  }
}

void AsyncQueue::Close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  worker_.Stop();
}

}  // namespace ladder::detail

namespace ladder {

bool PendingWrite::Ready() const { return !write_ || write_->ready; }

Result<std::vector<Change>> PendingWrite::Wait() const {
  return detail::Guard([this] {
    const detail::AsyncWrite& write = detail::Held(write_);
    if (!write.ready && detail::Committer::IsResolvingOnThisThread()) {
      detail::Fail(Code::kInvalidArgument, "a transaction cannot wait for a queued write");
    }
    write.ready.wait(false);
    detail::Check(write.status);
    return write.changes;
  });
}

}  // namespace ladder
