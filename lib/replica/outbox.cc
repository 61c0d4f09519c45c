#include "outbox.h"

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

Outbox::Outbox(std::chrono::milliseconds timeout, Store store)
    : timeout_(timeout), store_(std::move(store)), writer_(NewWriter()) {}

Result<std::future<WriteResult>> Outbox::Add(std::string write, bool sync) {
  Waiting waiting{std::move(write), sync, {}};
  std::future<WriteResult> result = waiting.result.get_future();
  {
    const std::lock_guard lock(mutex_);
    if (refusal_) return NotApplied(*refusal_);
    if (bytes_ > 0 && bytes_ + waiting.bytes.size() > kMaxCommitBytes) {
      return Status(Code::kBusy, std::to_string(sent_.size() + unsent_.size()) +
                                     " writes are waiting for the stream already");
    }
    waiting.deadline = Clock::now() + timeout_;
    bytes_ += unsent_.emplace_back(std::move(waiting)).bytes.size();
  }
  work_.notify_one();
  return result;
}

Outbox::Waiting Outbox::TakeFirst(std::deque<Waiting>& writes) {
  Waiting first = std::move(writes.front());
  writes.pop_front();
  bytes_ -= first.bytes.size();
  if (bytes_ == 0) emptied_.notify_all();
  return first;
}

void Outbox::Run() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_.wait(lock, [this] { return stopped_ || (route_ && !unsent_.empty()); });
    if (stopped_) return;
    if (const std::optional<std::string> entry = Pack()) Publish(lock, *entry);
  }
}

std::optional<std::string> Outbox::Pack() {
  // Larger entries save nothing more, and every replica's next write waits behind them.
  constexpr std::size_t kAmpleBytes = 256 << 10;
  const std::size_t largest = route_->stream.largest_message;
  std::size_t bytes = kEntryOverheadBytes;
  std::vector<std::string_view> writes;
  for (const Waiting& write : unsent_) {
    bytes += write.bytes.size() + kWriteOverheadBytes;
    if (bytes > largest || (bytes > kAmpleBytes && !writes.empty())) break;
    writes.push_back(write.bytes);
  }
  Result<std::string> entry =
      !writes.empty() ? EncodeEntry({writer_, ++number_, seen_}, writes)
                      : Status(Code::kInvalidArgument, "this write needs a message of " +
                                                           std::to_string(bytes) +
                                                           " bytes, and the stream takes at most " +
                                                           std::to_string(largest) + "; split it");
  if (!entry.ok()) {
    TakeFirst(unsent_).result.set_value(entry.status());
    return std::nullopt;
  }
  for (std::size_t place = 0; place < writes.size(); ++place) {
    Waiting& write = sent_.emplace_back(std::move(unsent_.front()));
    unsent_.pop_front();
    write.entry = number_;
    write.place = place;
  }
  return *std::move(entry);
}

void Outbox::Publish(std::unique_lock<std::mutex>& lock, const std::string& entry) {
  for (bool may_have_landed = false; IsAwaited();) {
    if (const std::shared_ptr<const Route> route = route_) {
      lock.unlock();
      const Status status = route->broker->Publish(route->stream.log, entry);
      lock.lock();
      trouble_ = status.message();
      if (status.ok()) return;
      may_have_landed |= status.code() == Code::kOutcomeUnknown;
    }
    // Back in the queue, a write that times out can be told for certain that it has not landed.
    for (; !may_have_landed && IsAwaited(); sent_.pop_back()) {
      unsent_.push_front(std::move(sent_.back()));
    }
    work_.wait_for(lock, std::min(timeout_ / 20, std::chrono::milliseconds(50)),
                   [this] { return stopped_; });
  }
}

void Outbox::Connect(Route route, uint64_t seen) {
  const std::lock_guard lock(mutex_);
  seen_ = seen;
  route_ = std::make_shared<const Route>(std::move(route));
  trouble_.clear();
  work_.notify_one();
}

void Outbox::Disconnect(const Status& why) {
  const std::lock_guard lock(mutex_);
  route_.reset();
  trouble_ = why.message();
}

void Outbox::Settle(uint64_t sequence, AppliedEntry& entry) {
  std::vector<Waiting> settled;
  {
    const std::lock_guard lock(mutex_);
    seen_ = sequence;
    if (entry.id.writer != writer_) return;
    while (!sent_.empty() && sent_.front().entry <= entry.id.number) {
      settled.push_back(TakeFirst(sent_));
    }
  }
  const Status synced = std::ranges::any_of(settled, &Waiting::sync) ? store_.Sync() : Status();
  for (Waiting& write : settled) {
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

void Outbox::FailUpTo(Clock::time_point deadline, const std::string& why) {
  while (!sent_.empty() && sent_.front().deadline <= deadline) {
    TakeFirst(sent_).result.set_value(
        Status(Code::kOutcomeUnknown, "this write may have landed, or may yet: " + why));
  }
  while (!unsent_.empty() && unsent_.front().deadline <= deadline) {
    TakeFirst(unsent_).result.set_value(NotApplied(why));
  }
}

Clock::time_point Outbox::Expire() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  const auto oldest = [&] {
    const std::deque<Waiting>& writes = sent_.empty() ? unsent_ : sent_;
    return writes.empty() ? now + timeout_ : writes.front().deadline;
  };
  if (oldest() <= now) {
    FailUpTo(now, "it timed out after " + std::to_string(timeout_.count()) + " ms" +
                      (trouble_.empty() ? "" : "; " + trouble_));
  }
  return oldest();
}

void Outbox::Drain(const std::string& why) {
  std::unique_lock lock(mutex_);
  if (!refusal_) refusal_ = why;
  emptied_.wait_for(lock, timeout_, [this] { return bytes_ == 0; });
}

void Outbox::Stop(const std::string& why) {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  work_.notify_one();
  if (!refusal_) refusal_ = why;
  FailUpTo(Clock::time_point::max(), why);
}

}  // namespace ladder::replica
