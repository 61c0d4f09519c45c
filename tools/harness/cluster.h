// Real NATS brokers with JetStream, as child processes. Failures are exceptions.
#pragma once

#include <ladder/replica.h>
#include <nats/nats.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/process.h"

namespace ladder::harness {

// Polls, and throws if it does not come true within a minute.
void Await(const std::string& what, const std::function<bool()>& condition);

void CheckNats(natsStatus status, const std::string& what);

// A plain client, for what an operator would do to a stream.
class NatsClient {
 public:
  explicit NatsClient(const std::string& url);

  natsConnection* connection() const { return connection_.get(); }
  jsCtx* jet_stream() const { return jet_stream_.get(); }
  // Null if the stream gives no answer.
  std::shared_ptr<jsStreamInfo> Info(const std::string& stream) const;

 private:
  std::shared_ptr<natsConnection> connection_;
  std::shared_ptr<jsCtx> jet_stream_;
};

// It listens on a loopback address made from the process id, so that clusters of different
// processes never meet, and a broker that was killed gets its ports back. One to a process.
class Cluster {
 public:
  // `settings` are more lines for each broker's configuration file.
  Cluster(std::filesystem::path folder, std::size_t brokers, const std::string& settings = "");

  static std::string Host();
  static std::string Url(std::size_t broker);
  // With every broker, `first` first.
  ReplicaOptions OptionsFor(const std::string& stream, std::size_t first = 0) const;
  std::filesystem::path DataOf(std::size_t broker) const;

  // From a thread that outlasts the broker.
  void Start(std::size_t broker);
  void Stop(std::size_t broker, int signal);
  pid_t pid(std::size_t broker) const { return brokers_.at(broker)->pid(); }

  // These wait: until the brokers have chosen a leader, and until the stream has one and every
  // broker that runs has caught up with it.
  void AwaitReady() const;
  std::size_t LeaderOf(const std::string& stream) const;

 private:
  std::string AnyUrl() const;

  std::filesystem::path folder_;
  std::vector<std::unique_ptr<Process>> brokers_;
};

}  // namespace ladder::harness
