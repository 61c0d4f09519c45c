#include "publisher.h"

#include <algorithm>
#include <random>
#include <utility>

#include "ladder/limits.h"

namespace ladder::replica {
namespace {

uint64_t NewWriter() {
  std::random_device random;
  return std::uniform_int_distribution<uint64_t>()(random);
}

Status NotApplied(const std::string& why) {
  return {Code::kUnavailable, "this write has not landed and will not: " + why};
}

}  // namespace

Publisher::Publisher(std::chrono::milliseconds timeout, Store store)
    : timeout_(timeout), store_(std::move(store)), writer_(NewWriter()) {}

Result<std::future<WriteResult>> Publisher::Add(std::string write, bool sync) {
  return Enqueue({std::move(write), sync});
}

WriteResult Publisher::AddAndWait(std::string write, bool sync, Clock::time_point deadline,
                                  const std::function<bool()>& cancelled) {
  const Clock::time_point start = Clock::now();
  if (deadline <= start) return NotApplied("its deadline has passed");
  const Caller caller{cancelled};
  Result<std::future<WriteResult>> result = Enqueue({std::move(write), sync, &caller});
  if (!result.ok()) return result.status();
  if (deadline < start + timeout_ && result->wait_until(deadline) == std::future_status::timeout) {
    const detail::MutexLock lock(mutex_);
    for (Queue* writes : {&sent_, &unsent_}) {
      const auto own = std::ranges::find(*writes, &caller, &PendingWrite::caller);
      if (own == writes->end()) continue;
      own->caller = nullptr;  // In case there is no memory for the error.
      Fail(*writes, own, TimeoutReason(deadline - start));
    }
  }
  return result->get();
}

Result<std::future<WriteResult>> Publisher::Enqueue(PendingWrite pending) {
  std::future<WriteResult> result = pending.result.get_future();
  {
    const detail::MutexLock lock(mutex_);
    if (closed_reason_) return NotApplied(*closed_reason_);
    if (bytes_ > 0 && bytes_ + pending.bytes.size() > kMaxCommitBytes) {
      return Status(Code::kBusy, std::to_string(sent_.size() + unsent_.size()) +
                                     " writes are waiting for the stream already");
    }
    pending.deadline = Clock::now() + timeout_;
    bytes_ += unsent_.emplace_back(std::move(pending)).bytes.size();
  }
  work_available_.NotifyAll();
  return result;
}

Publisher::PendingWrite Publisher::Take(Queue& writes, const Queue::iterator& write) {
  PendingWrite taken = std::move(*write);
  writes.erase(write);
  bytes_ -= taken.bytes.size();
  if (bytes_ == 0) emptied_.NotifyAll();
  return taken;
}

void Publisher::Run() {
  const detail::MutexLock lock(mutex_);
  while (true) {
    while (!stopped_ && (!target_ || unsent_.empty())) work_available_.Wait(mutex_);
    if (stopped_) return;
    if (const std::optional<std::string> entry = BuildEntry()) Publish(*entry);
  }
}

std::optional<std::string> Publisher::BuildEntry() {
  // Larger entries save nothing more, and every replica's next write waits behind them.
  constexpr std::size_t kEntryTargetBytes = 256 << 10;
  const std::size_t largest = target_->stream.largest_message;
  std::size_t bytes = kEntryOverheadBytes;
  std::size_t count = 0;
  while (count < unsent_.size()) {
    const auto write = unsent_.begin() + count;
    if (write->caller != nullptr && IsCancelled(write->caller->cancelled)) {
      const Status status = NotApplied("its client had gone before it was sent");
      Take(unsent_, write).result.set_value(Status(Code::kCancelled, status.message()));
      continue;
    }
    bytes += write->bytes.size() + kWriteOverheadBytes;
    if (bytes > largest || (bytes > kEntryTargetBytes && count > 0)) break;
    ++count;
  }
  if (unsent_.empty()) return std::nullopt;
  std::vector<std::string_view> writes(count);
  for (std::size_t place = 0; place < count; ++place) writes[place] = unsent_[place].bytes;
  Result<std::string> entry =
      !writes.empty() ? EncodeEntry({writer_, ++entry_number_, applied_sequence_}, writes)
                      : Status(Code::kInvalidArgument, "this write needs a message of " +
                                                           std::to_string(bytes) +
                                                           " bytes, and the stream takes at most " +
                                                           std::to_string(largest) + "; split it");
  if (!entry.ok()) {
    TakeFirst(unsent_).result.set_value(entry.status());
    return std::nullopt;
  }
  for (std::size_t place = 0; place < writes.size(); ++place) {
    PendingWrite& write = sent_.emplace_back(std::move(unsent_.front()));
    unsent_.pop_front();
    write.entry = entry_number_;
    write.place = place;
  }
  return *std::move(entry);
}

void Publisher::Publish(const std::string& entry) {
  for (bool may_be_stored = false; LastEntryHasWaiters();) {
    if (const std::shared_ptr<const PublishTarget> target = target_) {
      const Status status = [&] {
        const detail::MutexUnlock unlocked(mutex_);
        return target->broker->Publish(target->stream.log, entry);
      }();
      last_error_ = status.message();
      if (status.ok()) return;
      may_be_stored |= status.code() == Code::kOutcomeUnknown;
      const bool refused = status.code() == Code::kInvalidArgument && !may_be_stored;
      while (refused && LastEntryHasWaiters()) {
        Take(sent_, std::prev(sent_.end())).result.set_value(NotApplied(status.message()));
      }
      if (refused) return;
    }
    // Back in the queue, a write that times out can be told for certain that it has not landed.
    for (; !may_be_stored && LastEntryHasWaiters(); sent_.pop_back()) {
      unsent_.push_front(std::move(sent_.back()));
    }
    const Clock::time_point retry =
        Clock::now() + std::min(timeout_ / 20, std::chrono::milliseconds(50));
    while (!stopped_ && work_available_.WaitUntil(mutex_, retry)) {
    }
  }
}

void Publisher::Connect(PublishTarget target, uint64_t seen) {
  const detail::MutexLock lock(mutex_);
  applied_sequence_ = seen;
  target_ = std::make_shared<const PublishTarget>(std::move(target));
  last_error_.clear();
  work_available_.NotifyAll();
}

void Publisher::Disconnect(const Status& why) {
  const detail::MutexLock lock(mutex_);
  target_.reset();
  last_error_ = why.message();
}

void Publisher::Complete(uint64_t sequence, AppliedEntry& entry) {
  std::vector<PendingWrite> completed;
  {
    const detail::MutexLock lock(mutex_);
    applied_sequence_ = sequence;
    if (entry.id.writer != writer_) return;
    while (!sent_.empty() && sent_.front().entry <= entry.id.number) {
      completed.push_back(TakeFirst(sent_));
    }
  }
  const Status synced =
      std::ranges::any_of(completed, &PendingWrite::sync) ? store_.Sync() : Status();
  for (PendingWrite& write : completed) {
    if (write.entry < entry.id.number) {
      write.result.set_value(NotApplied("the stream lost it"));
    } else if (entry.ignored) {
      write.result.set_value(NotApplied("this replica was too far behind the stream"));
    } else if (write.sync && !synced.ok()) {
      write.result.set_value(Status(
          Code::kOutcomeUnknown, "this write has landed, but is not synced: " + synced.message()));
    } else {
      write.result.set_value(std::move(entry.results[write.place]));
    }
  }
}

void Publisher::Fail(Queue& writes, const Queue::iterator& write, const std::string& why) {
  Status status = &writes == &sent_ ? Status(Code::kOutcomeUnknown,
                                             "this write may have landed, or may yet: " + why)
                                    : NotApplied(why);
  Take(writes, write).result.set_value(std::move(status));
}

std::string Publisher::TimeoutReason(Clock::duration waited) const {
  return "it timed out after " +
         std::to_string(std::chrono::ceil<std::chrono::milliseconds>(waited).count()) + " ms" +
         (last_error_.empty() ? "" : "; " + last_error_);
}

void Publisher::FailUpTo(Clock::time_point deadline, const std::string& why) {
  for (Queue* writes : {&sent_, &unsent_}) {
    while (!writes->empty() && writes->front().deadline <= deadline)
      Fail(*writes, writes->begin(), why);
  }
}

Clock::time_point Publisher::Expire() {
  const detail::MutexLock lock(mutex_);
  const Clock::time_point now = Clock::now();
  const auto oldest = [&] {
    mutex_.AssertHeld();
    const Queue& writes = sent_.empty() ? unsent_ : sent_;
    return writes.empty() ? now + timeout_ : writes.front().deadline;
  };
  if (oldest() <= now) FailUpTo(now, TimeoutReason(timeout_));
  return oldest();
}

void Publisher::Drain(const std::string& why) {
  const detail::MutexLock lock(mutex_);
  if (!closed_reason_) closed_reason_ = why;
  const Clock::time_point deadline = Clock::now() + timeout_;
  while (bytes_ > 0 && emptied_.WaitUntil(mutex_, deadline)) {
  }
}

void Publisher::Stop(const std::string& why) {
  const detail::MutexLock lock(mutex_);
  stopped_ = true;
  work_available_.NotifyAll();
  if (!closed_reason_) closed_reason_ = why;
  FailUpTo(Clock::time_point::max(), why);
}

}  // namespace ladder::replica
