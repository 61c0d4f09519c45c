#include "subscriber.h"

#include <algorithm>
#include <utility>

namespace ladder::replica {
namespace {

constexpr std::chrono::milliseconds kRetryDelay{100};

}  // namespace

Subscriber::Subscriber(const ReplicaOptions& options, Follower follower, Publisher& publisher,
                       IdleTickTimer& tick_timer)
    : options_(options),
      follower_(std::move(follower)),
      publisher_(publisher),
      tick_timer_(tick_timer) {}

Status Subscriber::Open() {
  if (Status status = ReadPosition(); !status.ok()) return status;
  // That reads the whole store, which must not count as the broker's time.
  if (!position_) {
    if (const auto name = follower_.NameNewLog(); !name.ok()) return name.status();
  }
  const Clock::time_point deadline = Clock::now() + options_.timeout;
  std::size_t refusals = 0;
  while (true) {
    Status status = Connect();
    // The position's message comes first, and says whether this is the stream that it was.
    if (status.ok() && unverified_) status = Follow(*Broker(), /*until_verified=*/true);
    if (status.ok()) return status;
    Disconnect(status);
    const bool refused = status.code() == Code::kInvalidArgument;
    if (State().stopped || (refused && ++refusals == options_.broker.urls.size())) return status;
    if (IsCancelled(options_.cancel_open))
      return {Code::kCancelled, "opening the replica was cancelled"};
    if (Clock::now() >= deadline && status.code() != Code::kConflict) {
      return position_ && !refused ? Status() : status;
    }
    SleepUntil(Clock::now() + kRetryDelay);
  }
}

void Subscriber::Run() {
  do {
    Status status = Broker() ? Status() : Connect();
    if (status.ok()) status = Follow(*Broker(), /*until_verified=*/false);
    Disconnect(status);
  } while (SleepUntil(Clock::now() + kRetryDelay));
}

Status Subscriber::Connect() {
  const std::vector<std::string>& urls = options_.broker.urls;
  const Result<std::shared_ptr<BrokerConnection>> broker =
      BrokerConnection::Connect(options_, urls[attempts_++ % urls.size()]);
  if (!broker.ok()) return broker.status();
  {
    const detail::MutexLock lock(mutex_);
    if (state_.stopped) return state_.trouble;
    broker_ = *broker;
  }
  const Result<StreamInfo> stream = FindStream(**broker);
  if (!stream.ok()) return stream.status();
  if (Status status = CheckBounds(*stream); !status.ok()) return status;
  if (Status status = follower_.Join(stream->log); !status.ok()) {
    return StopWith({status.code(), "this store cannot follow the stream " + options_.stream +
                                        ": " + status.message()});
  }
  if (Status status = ReadPosition(); !status.ok()) return status;

  const uint64_t first = std::max(position_->sequence, stream->first);
  if (Status status = (*broker)->Subscribe(first); !status.ok()) return status;
  RecordContact(stream->last);
  largest_message_ = stream->largest_message;
  unverified_ = PublishTarget{*broker, *stream};
  if (first > position_->sequence) MarkVerified();
  return {};
}

Result<StreamInfo> Subscriber::FindStream(BrokerConnection& broker) {
  Result<StreamInfo> stream = broker.Describe();
  if (stream.status().code() == Code::kConflict) return StopWith(stream.status());
  if (stream.status().code() != Code::kNotFound) return stream;
  if (HasApplied()) return ReportMismatch("does not exist: it was deleted, or the name is wrong");
  if (!options_.create_stream) return stream;
  const Result<std::string> log = follower_.NameNewLog();
  if (!log.ok()) return StopWith(log.status());
  if (Status status = broker.Create(*log); !status.ok()) return status;
  return broker.Describe();
}

Status Subscriber::CheckBounds(const StreamInfo& stream) {
  const uint64_t applied = position_ ? position_->sequence : 0;
  const std::string name = "the stream " + options_.stream;
  if (HasApplied() && stream.log != position_->log) {
    return StopWith({Code::kConflict, name + " is not the one that this store has followed: it was "
                                             "recreated, or the name is wrong"});
  }
  if (stream.first > applied + 1) {
    return StopWith({Code::kConflict, name + " was trimmed: it begins at message " +
                                          std::to_string(stream.first) + ", and this store needs " +
                                          std::to_string(applied + 1) +
                                          "; start from a newer backup or dump"});
  }
  if (stream.last >= applied) return {};
  return ReportMismatch("was rewound: it ends at message " + std::to_string(stream.last) +
                        ", and this store has applied " + std::to_string(applied));
}

Status Subscriber::Follow(BrokerConnection& broker, bool until_verified) {
  // Whether the last heartbeat found the stream ahead, with nothing delivered since.
  bool stalled = false;
  while (!until_verified || unverified_) {
    const Result<Delivery> delivery = broker.Next();
    if (!delivery.ok()) return delivery.status();
    if (!delivery->heartbeat) {
      stalled = false;
      if (Status status = Apply(*delivery); !status.ok()) return status;
      continue;
    }
    // The heartbeat may come from a broker that has been cut off from the stream's leader.
    const Result<StreamInfo> stream = broker.Describe();
    if (!stream.ok()) return stream.status();
    if (Status status = CheckBounds(*stream); !status.ok()) return status;
    const bool ahead = stream->last > position_->sequence || stream->log != position_->log;
    if (stream->largest_message != largest_message_) {
      return {Code::kUnavailable, "the stream's limit on a message has changed"};
    }
    if (std::exchange(stalled, ahead || unverified_) && stalled) {
      if (ahead) return {Code::kUnavailable, "the broker has stopped delivering the stream"};
      MarkVerified();  // The message at the position was deleted, and this store does not need it.
    }
    if (!stalled) mismatches_ = 0;
    RecordContact(stream->last);
  }
  return {};
}

Status Subscriber::Apply(const Delivery& delivery) {
  const uint64_t next = position_->sequence + 1;
  if (delivery.sequence != next && !(unverified_ && delivery.sequence + 1 == next)) {
    return ReportMismatch("has lost message " + std::to_string(next) + ": it delivers " +
                          std::to_string(delivery.sequence) + " in its place");
  }
  Result<AppliedEntry> entry = follower_.Apply(delivery.sequence, delivery.time, delivery.bytes);
  if (!entry.ok()) {
    return StopWith({entry.status().code(),
                     "applying message " + std::to_string(delivery.sequence) + " of the stream " +
                         options_.stream + ": " + entry.status().message()});
  }
  if (Status status = ReadPosition(); !status.ok()) return status;
  if (delivery.sequence == next) {
    mismatches_ = 0;
    if (entry->id.writer == publisher_.writer())
      tick_timer_.Calibrate(position_->time, Clock::now());
  }
  RecordContact(delivery.sequence + delivery.pending);
  if (unverified_) MarkVerified();
  publisher_.Complete(delivery.sequence, *entry);
  return {};
}

Status Subscriber::ReadPosition() {
  Result<std::optional<LogPosition>> position = follower_.Position();
  const Result<std::optional<Time>> deadline = follower_.NextDeadline();
  if (!position.ok()) return StopWith(position.status());
  if (!deadline.ok()) return StopWith(deadline.status());
  position_ = *std::move(position);
  tick_timer_.SetDeadline(*deadline);
  const detail::MutexLock lock(mutex_);
  state_.applied = position_ ? position_->sequence : 0;
  return {};
}

std::shared_ptr<BrokerConnection> Subscriber::Broker() {
  const detail::MutexLock lock(mutex_);
  return broker_;
}

void Subscriber::MarkVerified() {
  publisher_.Connect(*std::exchange(unverified_, std::nullopt), position_->sequence);
  const detail::MutexLock lock(mutex_);
  following_ = true;
  if (!state_.stopped) state_.trouble = {};
}

Status Subscriber::ReportMismatch(const std::string& finding) {
  const Status status(Code::kConflict, "the stream " + options_.stream + ' ' + finding);
  return ++mismatches_ * kRetryDelay >= options_.timeout ? StopWith(status) : status;
}

Status Subscriber::StopWith(const Status& why) {
  Stop(why);
  return why;
}

void Subscriber::Stop(const Status& why) {
  std::shared_ptr<BrokerConnection> broker;
  {
    const detail::MutexLock lock(mutex_);
    if (std::exchange(state_.stopped, true)) return;
    stopping_.NotifyAll();
    state_.trouble = why;
    broker = broker_;
  }
  publisher_.Stop("the replica has stopped: " + why.message());
  if (broker) broker->Close();
}

void Subscriber::Disconnect(const Status& why) {
  unverified_.reset();
  publisher_.Disconnect(why);
  std::shared_ptr<BrokerConnection> broker;
  {
    const detail::MutexLock lock(mutex_);
    if (!state_.stopped) state_.trouble = why;
    following_ = false;
    broker.swap(broker_);
  }
  if (broker) broker->Close();
}

void Subscriber::RecordContact(uint64_t last) {
  const detail::MutexLock lock(mutex_);
  state_.lag = last - std::min(last, state_.applied);
  contact_ = Clock::now();
}

ReplicaState Subscriber::State() {
  const detail::MutexLock lock(mutex_);
  ReplicaState state = state_;
  // The broker counts only what it has not sent yet.
  if (following_) state.lag = std::max(state.lag, broker_->Unread());
  state.since_contact = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - contact_);
  return state;
}

bool Subscriber::SleepUntil(Clock::time_point time) {
  const detail::MutexLock lock(mutex_);
  while (!state_.stopped && stopping_.WaitUntil(mutex_, time)) {
  }
  return !state_.stopped;
}

}  // namespace ladder::replica
