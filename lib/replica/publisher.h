// This replica's writes, from the call to the result. One thread publishes them, one entry at a
// time, so the writes that arrive during a round trip share the next entry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/mutex.h"
#include "broker_connection.h"
#include "ladder/log.h"

namespace ladder::replica {

// A connection whose stream has been checked against the store.
struct PublishTarget {
  std::shared_ptr<BrokerConnection> broker;
  StreamInfo stream;
};

// Any thread may call any of these.
class Publisher {
 public:
  Publisher(std::chrono::milliseconds timeout, Store store);

  uint64_t writer() const { return writer_; }

  // `write` is from EncodeWrite.
  Result<std::future<WriteResult>> Add(std::string write, bool sync);
  // Adds a write and waits for its result, as Replica::WriteUntil describes.
  WriteResult AddAndWait(std::string write, bool sync, Clock::time_point deadline,
                         const std::function<bool()>& cancelled);

  // Publishes until Stop.
  void Run();
  // `seen` is the store's position.
  void Connect(PublishTarget target, uint64_t seen);
  // `why` goes into the errors of writes that time out.
  void Disconnect(const Status& why);
  // For each entry of the stream, whoever wrote it.
  void Complete(uint64_t sequence, AppliedEntry& entry);
  // Fails the writes whose time is up, and says when to call again.
  Clock::time_point Expire();

  // Refuses new writes, and waits for the others.
  void Drain(const std::string& why);
  // Fails every write, now and later.
  void Stop(const std::string& why);

 private:
  // A thread in AddAndWait. It does not return while its write is in a queue.
  struct Caller {
    const std::function<bool()>& cancelled;
  };

  struct PendingWrite {
    std::string bytes;
    bool sync = false;
    const Caller* caller = nullptr;
    Clock::time_point deadline{};
    std::promise<WriteResult> result{};
    uint64_t entry = 0;  // Once it is sent: the entry's number, and its place there.
    std::size_t place = 0;
  };

  using Queue = std::deque<PendingWrite>;

  Result<std::future<WriteResult>> Enqueue(PendingWrite pending);

  std::optional<std::string> BuildEntry() LADDER_REQUIRES(mutex_);
  // It releases the mutex while it waits.
  void Publish(const std::string& entry) LADDER_REQUIRES(mutex_);
  bool LastEntryHasWaiters() const LADDER_REQUIRES(mutex_) {
    return !sent_.empty() && sent_.back().entry == entry_number_;
  }
  PendingWrite Take(Queue& writes, const Queue::iterator& write) LADDER_REQUIRES(mutex_);
  PendingWrite TakeFirst(Queue& writes) LADDER_REQUIRES(mutex_) {
    return Take(writes, writes.begin());
  }
  void Fail(Queue& writes, const Queue::iterator& write, const std::string& why)
      LADDER_REQUIRES(mutex_);
  std::string TimeoutReason(Clock::duration waited) const LADDER_REQUIRES(mutex_);
  void FailUpTo(Clock::time_point deadline, const std::string& why) LADDER_REQUIRES(mutex_);

  const std::chrono::milliseconds timeout_;
  const Store store_;
  const uint64_t writer_;

  detail::Mutex mutex_{detail::LockRank::kFront};
  detail::CondVar work_available_;
  detail::CondVar emptied_;
  // Both oldest first, and all that were sent are older than those that were not.
  Queue sent_ LADDER_GUARDED_BY(mutex_);
  Queue unsent_ LADDER_GUARDED_BY(mutex_);
  std::size_t bytes_ LADDER_GUARDED_BY(mutex_) = 0;
  uint64_t entry_number_ LADDER_GUARDED_BY(mutex_) = 0;  // Of the last entry made.
  uint64_t applied_sequence_ LADDER_GUARDED_BY(mutex_) = 0;
  std::shared_ptr<const PublishTarget> target_ LADDER_GUARDED_BY(mutex_);
  std::string last_error_ LADDER_GUARDED_BY(mutex_);
  std::optional<std::string> closed_reason_ LADDER_GUARDED_BY(mutex_);
  bool stopped_ LADDER_GUARDED_BY(mutex_) = false;
};

}  // namespace ladder::replica
