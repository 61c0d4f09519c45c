#include "api/async_queue.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "api/access.h"
#include "base/scope_exit.h"
#include "command/fetch_ahead.h"
#include "command/request_ids.h"

namespace ladder {
namespace detail {
namespace {

Result<std::vector<Change>> ResultOf(const AsyncWrite& write) {
  return Guard([&] {
    Check(write.status);
    return write.changes;
  });
}

}  // namespace

AsyncQueue::AsyncQueue(StoreCore& core, std::size_t most_operations)
    : core_(core),
      most_operations_(most_operations),
      notifier_("ladder-notify", core.engine().logger()),
      committer_("ladder-write", core.engine().logger()) {}

void AsyncQueue::Push(const std::shared_ptr<AsyncWrite>& write, Batch& batch) {
  Access::OperationsOf(batch);
  ValidateRequest(write->options);
  core_.RequireDirectWrites();
  write->places = std::max<std::size_t>(1, batch.size());
  write->bytes = Access::BytesOf(batch);

  const MutexLock lock(mutex_);
  if (closed_) Fail(Code::kUnavailable, "the store is closed");
  if (operations_ > 0 &&
      (operations_ + write->places > most_operations_ || bytes_ + write->bytes > kMaxCommitBytes)) {
    Fail(Code::kBusy,
         "the write queue is full, with " + std::to_string(operations_) + " operations waiting");
  }
  if (waiting_.empty()) committer_.Post([this] { Drain(); }, 1);
  waiting_.push_back(write);
  write->batch = std::move(batch);
  operations_ += write->places;
  bytes_ += write->bytes;
}

void AsyncQueue::Drain() {
  std::vector<std::shared_ptr<AsyncWrite>> writes;
  {
    const MutexLock lock(mutex_);
    writes.swap(waiting_);
  }
  Writes left = writes;
  // The host's clock may end this thread, and nobody must be left waiting.
  const ScopeExit abandon([&] {
    for (const std::shared_ptr<AsyncWrite>& write : left) {
      write->status = {Code::kOutcomeUnknown, "thread ended"};
      Finish(write);
    }
  });
  const auto is_long = [](const std::shared_ptr<AsyncWrite>& write) {
    return MayBecomeJob(Access::OperationsOf(write->batch));
  };
  while (!left.empty()) {
    // In pieces, so that the first results are ready, and their room free, before the last.
    constexpr std::size_t kWritesAtOnce = 512;
    Writes piece = left.first(std::min(kWritesAtOnce, left.size()));
    piece =
        piece.first(std::max<std::size_t>(1, std::ranges::find_if(piece, is_long) - piece.begin()));
    if (AsyncWrite& first = *piece[0]; is_long(piece[0])) {
      first.status = Guard([&] {
        first.changes = CommitWrite(core_, Access::OperationsOf(first.batch), first.options);
      });
    } else {
      CommitTogether(piece);
    }
    for (const std::shared_ptr<AsyncWrite>& write : piece) Finish(write);
    left = left.subspan(piece.size());
  }
}

void AsyncQueue::CommitTogether(Writes writes) {
  std::vector<CommitRequest> requests;
  const Status listed = Guard([&] {
    core_.RequireDirectWrites();
    const Time due = core_.timekeeper().CatchUp();
    for (const std::shared_ptr<AsyncWrite>& write : writes) {
      FetchAhead(core_, Access::OperationsOf(write->batch));
      const auto body = [this, due, &queued = *write](WriteTxn::Parts& parts) {
        StoreTxn txn(core_, parts, due);
        CommandContext context(txn);
        queued.changes = ResolveWrite(context, Access::OperationsOf(queued.batch), queued.options);
      };
      requests.push_back({body, {.sync = write->options.sync}});
    }
  });
  if (listed.ok()) core_.committer().CommitAll(requests);
  for (std::size_t i = 0; i < writes.size(); ++i) {
    writes[i]->status = listed.ok() ? requests[i].status : listed;
    for (Change& change : writes[i]->changes) change.commit = requests[i].commit;
  }
}

void AsyncQueue::Finish(const std::shared_ptr<AsyncWrite>& write) {
  write->batch = {};
  const bool calls_back = write->on_done != nullptr;
  if (!calls_back) Release(*write);
  write->ready = true;
  write->ready.notify_all();
  if (!calls_back) return;
  const Status posted = Guard([&] {
    notifier_.Post(
        [this, write] {
          Release(*write);
          CallHost(std::exchange(write->on_done, {}), ResultOf(*write));
        },
        SIZE_MAX);
  });
  if (posted.ok()) return;
  Release(*write);
  core_.engine().logger().NoteBackgroundError("calling back", posted);
}

void AsyncQueue::Release(const AsyncWrite& write) {
  const MutexLock lock(mutex_);
  operations_ -= write.places;
  bytes_ -= write.bytes;
}

void AsyncQueue::Close() {
  {
    const MutexLock lock(mutex_);
    closed_ = true;
  }
  committer_.Stop();
  notifier_.Stop();
}

}  // namespace detail

bool PendingWrite::Ready() const { return !write_ || write_->ready; }

Result<std::vector<Change>> PendingWrite::Wait() const {
  const Status waited = detail::Guard([this] {
    const detail::AsyncWrite& write = detail::Held(write_);
    if (!write.ready && detail::Committer::IsResolvingOnThisThread()) {
      detail::Fail(Code::kInvalidArgument, "a transaction cannot wait for a queued write");
    }
    // Only a function that the store calls can be holding one of its locks.
    std::shared_ptr<detail::StoreState> store = write.ready ? nullptr : write.store.lock();
    while (store && detail::CallbackScope::IsInside(*store) && !write.ready) {
      if (store->writes.IsHeldUpHere()) {
        detail::Fail(Code::kInvalidArgument,
                     "a queued write is waiting for this load, so the load cannot wait for it");
      }
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    store.reset();
    write.ready.wait(false);
  });
  return waited.ok() ? detail::ResultOf(*write_) : waited;
}

}  // namespace ladder
