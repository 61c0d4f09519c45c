// The server's end of a connection, in the clear or under TLS. The only code that names libssl.
#pragma once

#include <poll.h>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct ssl_ctx_st;
struct ssl_st;

namespace ladder::net {

// A certificate and its key. A connection keeps the one that it began with.
using TlsIdentity = std::shared_ptr<ssl_ctx_st>;
// From PEM files. Throws detail::Error.
TlsIdentity LoadTlsIdentity(const std::filesystem::path& chain, const std::filesystem::path& key);

// For one thread. A broken connection is a std::system_error.
class Stream {
 public:
  using Clock = std::chrono::steady_clock;
  using Deadline = std::optional<Clock::time_point>;

  // It leaves the socket open. With `tls`, on any but a Unix socket, the first Receive shakes
  // hands.
  Stream(int socket, const TlsIdentity& tls);

  int socket() const { return socket_; }
  bool is_encrypted() const { return ssl_ != nullptr; }
  // The numeric address of the other end, or "local" on a Unix socket.
  const std::string& peer() const { return peer_; }

  // Those of poll's events that came, or none at the deadline.
  int Await(short events, Deadline deadline) const;
  // Zero at the end of the input, and nullopt at the deadline.
  std::optional<std::size_t> Receive(std::span<char> buffer, Deadline deadline);
  // As much as it takes now. The next call must start with the bytes that it left.
  std::size_t SendSome(std::string_view bytes);
  // Ends the output, and waits a moment for the other end. Closing with input unread would reset
  // the connection, and the client might miss the last reply.
  void Finish();

 private:
  int Poll(short events, Deadline deadline) const;

  const int socket_;
  const std::string peer_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
};

}  // namespace ladder::net
