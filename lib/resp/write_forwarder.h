// Hands one connection's writes to the host's function, with their deadline.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "ladder/resp.h"
#include "net/socket.h"
#include "resp/keyspace.h"
#include "service/errors.h"

namespace ladder::resp {

class WriteForwarder {
 public:
  WriteForwarder(int socket, const ServerOptions& server) : socket_(socket), server_(server) {
    if (server.write_until) {
      forward_ = std::bind_front(&WriteForwarder::WriteUntil, this);
    } else if (server.write) {
      forward_ = std::bind_front(&WriteForwarder::Write, this);
    }
  }
  WriteForwarder(const WriteForwarder&) = delete;
  WriteForwarder& operator=(const WriteForwarder&) = delete;

  const Forward& forward() const { return forward_; }

  // All the writes of one request share a deadline.
  void BeginRequest() { deadline_.reset(); }
  void OnReceived(std::size_t bytes) {
    if (late_bytes_ == 0) timed_out_ = false;
    late_bytes_ -= std::min(late_bytes_, bytes);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Result<std::vector<Change>> Write(const Batch& batch, const WriteOptions& write) const {
    if (write.request_id.empty()) return server_.write(batch);
    return service::Invalid(
        "this server hands its writes to another writer, so it takes no request id");
  }

  Result<std::vector<Change>> WriteUntil(const Batch& batch, const WriteOptions& write) {
    // Otherwise a pipeline would wait for one timeout after another, and its client would give up.
    if (timed_out_) {
      return Status(
          Code::kUnavailable,
          "this write has not landed and will not: an earlier one of its pipeline timed out");
    }
    if (!deadline_) deadline_ = Clock::now() + server_.write_timeout;
    Result<std::vector<Change>> result = server_.write_until(
        batch, write, *deadline_, [this] { return net::PeerHasClosed(socket_); });
    if (!result.ok() && Clock::now() >= *deadline_) {
      timed_out_ = true;
      late_bytes_ = net::UnreadBytes(socket_);
    }
    return result;
  }

  const int socket_;
  const ServerOptions& server_;
  Forward forward_;
  std::optional<Clock::time_point> deadline_;
  bool timed_out_ = false;
  std::size_t late_bytes_ = 0;  // What had arrived by that timeout, and is not yet read.
};

}  // namespace ladder::resp
