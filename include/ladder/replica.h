// The same boards on many machines, through a NATS JetStream stream. Link `ladder::replica`.
// docs/replicas.md says how to run it. The rules in ladder.h hold here too.
//
// Each machine has a store of its own and reads from it. A write goes to the stream, and every
// replica applies the stream in order.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "ladder/status.h"
#include "ladder/store.h"
#include "ladder/write.h"

namespace ladder {

// How to reach the NATS servers, and how to log in to them.
struct BrokerOptions {
  // Such as "nats://10.0.0.5:4222" or "tls://nats.example.com:4222". They are tried in this order,
  // and no others are.
  std::vector<std::string> urls{};
  std::string user{};
  std::string password{};
  std::string token{};
  std::filesystem::path credentials_file{};  // A user's JWT and seed.
  // PEM files. Any of them makes TLS a must.
  std::filesystem::path tls_ca_file{};
  std::filesystem::path tls_certificate_file{};
  std::filesystem::path tls_key_file{};
  // Trust only `tls_ca_file`. Otherwise it adds to the certificates that the system trusts.
  bool tls_ca_only = false;
};

struct ReplicaOptions {
  BrokerOptions broker = BrokerOptions();
  std::string stream{};  // Up to 32 letters, digits, "-" and "_".
  // A store that has applied nothing yet may create the stream, which then starts from its content.
  bool create_stream = true;
  int stream_copies = 3;                    // Of a new stream: 1 to 5, each on another broker.
  std::chrono::seconds stream_max_age{0};   // Of a new stream's messages. Zero keeps them all.
  std::chrono::milliseconds timeout{5000};  // For Open and for each write: 500 ms to an hour.
  StoreOptions store = StoreOptions();
  // Of a new stream, which refuses writes while it is full. Zero sets no limit.
  uint64_t stream_max_bytes = 0;
  // Open calls it after each failed attempt to reach the stream, and on true fails with kCancelled.
  std::function<bool()> cancel_open{};
};

// It follows the stream on threads of its own, until Close or until its last handle is destroyed.
//
// It stops, and never guesses, if the stream was deleted, recreated, rewound or trimmed past its
// position, or if the store fails. Then reads go on and writes fail with kUnavailable.
class Replica {
 public:
  // Moving a handle copies it, so none is ever empty.
  Replica(const Replica&) = default;
  Replica& operator=(const Replica&) = default;
  ~Replica() = default;

  // The folder holds a replica of this stream, a backup or restored dump of one, or what the stream
  // started from, which is usually nothing. Otherwise it fails with kConflict. If no broker answers
  // in time, a store that has followed a stream before opens anyway. It does not wait to catch up.
  static Result<Replica> Open(const std::filesystem::path& folder, const ReplicaOptions& options);

  // For reads, backups and checks. Its own writes fail with kUnavailable.
  const Store& store() const;

  // As Store::Write, and this replica's store shows the write when it returns. A handle in the
  // batch stands for its name. Writes that wait at the same time share a message, and one that is
  // too large for a message is refused. `sync` concerns only this store's disk.
  //
  // After kOutcomeUnknown the write may have landed, or may yet: repeat it only with a request id.
  // After any other failure it never will.
  Result<std::vector<Change>> Write(const Batch& batch, const WriteOptions& write = {}) const;
  // As Write, for a caller that may stop waiting. The write times out at `deadline` if that comes
  // before its usual timeout. Just before the write is sent, another thread calls `cancelled`, if
  // set, and on true the write fails with kCancelled. That function must not block or use the
  // replica.
  Result<std::vector<Change>> WriteUntil(const Batch& batch,
                                         std::chrono::steady_clock::time_point deadline,
                                         const std::function<bool()>& cancelled = {},
                                         const WriteOptions& write = {}) const;
  // Returns at once. Writes land in the order of the calls, and get kBusy while kMaxCommitBytes of
  // them are waiting. The future throws nothing, and dropping it cancels nothing.
  Result<std::future<Result<std::vector<Change>>>> WriteAsync(const Batch& batch,
                                                              const WriteOptions& write = {}) const;

  // Waits until the store shows every write that any replica had acknowledged before the call. It
  // costs one empty write, and fails with kUnavailable after a timeout without progress.
  Status CatchUp() const;

  ReplicaState GetState() const;

  // Waits for the writes that are under way, leaves the stream and closes the store.
  Status Close() const;

 private:
  class Impl;
  Replica() = default;

  std::shared_ptr<Impl> impl_;
};

}  // namespace ladder
