// One connection to one broker, for one stream. The only code that names the NATS client library.
//
// It never reconnects: a new connection has to begin by checking the stream against the store.
#pragma once

#include <nats/nats.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "common.h"
#include "ladder/replica.h"

namespace ladder::replica {

struct StreamInfo {
  std::string log;     // The last part of its subject, so a recreated stream has another.
  uint64_t first = 0;  // Of the messages that it has or will have.
  uint64_t last = 0;
  std::size_t largest_message = 0;
};

struct Delivery {
  bool heartbeat = false;  // Then the rest is empty.
  uint64_t sequence = 0;
  uint64_t pending = 0;  // Messages after this one.
  Time time{};
  std::string_view bytes{};  // They last until the next delivery.
};

// Failures are kUnavailable unless stated. Any call fails with kInvalidArgument once the broker has
// denied a permission, which also closes the connection.
//
// Publish, Unread and Close may run beside others. The calling thread must have SIGPIPE blocked.
class BrokerConnection {
 public:
  // Fails with kInvalidArgument for settings that it or the broker refuses. `options` must outlive
  // the connection.
  static Result<std::shared_ptr<BrokerConnection>> Connect(const ReplicaOptions& options,
                                                           const std::string& url);
  explicit BrokerConnection(const ReplicaOptions& options) : options_(options) {}

  // Fails with kNotFound if there is no such stream, and with kConflict if it is not Ladder's.
  Result<StreamInfo> Describe();
  // Fails with kInvalidArgument if the account requires another limit on the stream's size.
  Status Create(const std::string& log);

  Status Subscribe(uint64_t first);
  // Fails if even the heartbeats have ceased.
  Result<Delivery> Next();
  // After Subscribe: what has arrived and waits for Next, the broker's own messages included.
  uint64_t Unread() const;

  // Fails with kOutcomeUnknown if the stream may have got the message, and with kInvalidArgument if
  // the broker has refused it for a reason that lasts. One thread at a time may call it.
  Status Publish(const std::string& log, std::string_view message);

  // Makes every call fail, those that are waiting too.
  void Close() { natsConnection_Close(connection_.get()); }

 private:
  // So that a few attempts fit in the caller's timeout.
  std::chrono::milliseconds request_timeout() const { return options_.timeout / 5; }
  std::chrono::milliseconds heartbeat() const {
    return std::max(request_timeout() / 2, kMinHeartbeat);
  }
  std::string SubjectOf(std::string_view log) const;
  natsStatus Configure(natsOptions* settings, const std::string& url) const;
  Status Open(const std::string& url);
  void HideSocketFromChildren();
  // What the broker has said of a permission that this connection lacks, or ok.
  Status CheckPermissions() const;
  Status CallFailure(const std::string& action, natsStatus status) const;

  static constexpr std::chrono::milliseconds kMinHeartbeat{100};  // The broker's rule.

  const ReplicaOptions& options_;
  Owned<natsConnection, natsConnection_Destroy> connection_;
  Owned<jsCtx, jsCtx_Destroy> jet_stream_;
  Owned<natsSubscription, natsSubscription_Destroy> subscription_;
  Owned<natsMsg, natsMsg_Destroy> delivered_;
  bool last_publish_unanswered_ = false;
};

}  // namespace ladder::replica
