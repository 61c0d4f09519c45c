// Follows the stream: connects, checks the stream against the store, and applies what arrives.
// After any doubt it starts again from the connection, and the first message that it asks for is
// the last that the store applied, which has to be the same.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/mutex.h"
#include "broker_connection.h"
#include "idle_tick_timer.h"
#include "ladder/log.h"
#include "publisher.h"

namespace ladder::replica {

// Opening and Run belong to one thread at a time. Any thread may call the rest.
class Subscriber {
 public:
  // The references must outlive it.
  Subscriber(const ReplicaOptions& options, Follower follower, Publisher& publisher,
             IdleTickTimer& tick_timer);

  // Tries for one timeout to reach the stream. Fails if there is no point in going on.
  Status Open();
  // Follows until Stop.
  void Run();
  // The first reason stays.
  void Stop(const Status& why);

  ReplicaState State();
  // Returns false if the replica stops first.
  bool SleepUntil(Clock::time_point time);

 private:
  // Each stops the replica itself if its failure is for good.
  Status Connect();
  Result<StreamInfo> FindStream(BrokerConnection& broker);
  Status CheckBounds(const StreamInfo& stream);
  Status Follow(BrokerConnection& broker, bool until_verified);
  Status Apply(const Delivery& delivery);
  Status ReadPosition();

  // A cluster that is changing its leaders can say for a moment that a stream is gone or shorter.
  // That stops the replica only once it has been said for a whole timeout.
  Status ReportMismatch(const std::string& finding);
  Status StopWith(const Status& why);
  bool HasApplied() const { return position_ && (position_->sequence > 0 || position_->partial); }
  std::shared_ptr<BrokerConnection> Broker();
  void MarkVerified();
  void Disconnect(const Status& why);
  void RecordContact(uint64_t last);

  const ReplicaOptions& options_;
  Follower follower_;
  Publisher& publisher_;
  IdleTickTimer& tick_timer_;
  std::optional<LogPosition> position_;
  std::size_t attempts_ = 0;
  std::size_t largest_message_ = 0;  // As the publisher was told.
  int mismatches_ = 0;               // Since the stream last looked right.
  // Held back from the publisher until the message at the position has been compared.
  std::optional<PublishTarget> unverified_;

  detail::Mutex mutex_{detail::LockRank::kFront};
  detail::CondVar stopping_;
  std::shared_ptr<BrokerConnection> broker_ LADDER_GUARDED_BY(mutex_);
  bool following_ LADDER_GUARDED_BY(mutex_) = false;  // Through that broker.
  ReplicaState state_ LADDER_GUARDED_BY(mutex_);
  Clock::time_point contact_ LADDER_GUARDED_BY(mutex_) = Clock::now();
};

}  // namespace ladder::replica
