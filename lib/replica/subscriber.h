// Follows the stream: connects, checks the stream against the store, and applies what arrives.
// After any doubt it starts again from the connection, and the first message that it asks for is
// the last that the store applied, which has to be the same.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "broker.h"
#include "ladder/log.h"
#include "metronome.h"
#include "outbox.h"

namespace ladder::replica {

// Opening and Run belong to one thread at a time. Any thread may call the rest.
class Subscriber {
 public:
  // The references must outlive it.
  Subscriber(const ReplicaOptions& options, Follower follower, Outbox& outbox,
             Metronome& metronome);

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
  Result<StreamFacts> FindStream(Broker& broker);
  Status CheckBounds(const StreamFacts& stream);
  Status Follow(Broker& broker, bool until_proven);
  Status Apply(const Delivery& delivery);
  Status ReadPosition();

  // A cluster that is changing its leaders can say for a moment that a stream is gone or shorter.
  // That stops the replica only once it has been said for a whole timeout.
  Status Suspect(const std::string& finding);
  Status Fatal(const Status& why);
  bool HasApplied() const { return position_ && (position_->sequence > 0 || position_->partial); }
  void Prove();
  void Disconnect(const Status& why);
  void NoteContact(uint64_t last);

  const ReplicaOptions& options_;
  Follower follower_;
  Outbox& outbox_;
  Metronome& metronome_;
  std::optional<LogPosition> position_;
  std::size_t attempts_ = 0;
  std::size_t largest_message_ = 0;  // As the outbox was told.
  int suspicions_ = 0;               // Since the stream last looked right.
  // Held back from the outbox until the message at the position has been compared.
  std::optional<Route> unproven_;

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable stopping_;
  std::shared_ptr<Broker> broker_;
  bool following_ = false;  // Through that broker.
  ReplicaState state_;
  Clock::time_point contact_ = Clock::now();
};

}  // namespace ladder::replica
