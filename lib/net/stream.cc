#include "net/stream.h"

#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "base/error.h"
#include "net/socket.h"

namespace ladder::net {
namespace {

constexpr std::string_view kUnixPeer = "local";

std::string PeerOf(int socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof(address);
  Checked(getpeername(socket, reinterpret_cast<sockaddr*>(&address), &size));
  if (address.ss_family == AF_UNIX) return std::string(kUnixPeer);
  std::array<char, NI_MAXHOST> host{};
  getnameinfo(reinterpret_cast<sockaddr*>(&address), size, host.data(), host.size(), nullptr, 0,
              NI_NUMERICHOST);
  return host.data();
}

void RequireLoaded(bool loaded, const char* what, const std::filesystem::path& file) {
  if (loaded) return;
  const unsigned long error = ERR_peek_error();
  const char* reason = ERR_reason_error_string(error);
  const std::string cause = ERR_GET_LIB(error) == ERR_LIB_SYS
                                ? std::generic_category().message(ERR_GET_REASON(error))
                                : (reason != nullptr ? reason : "it is not PEM");
  ERR_clear_error();
  detail::Fail(Code::kInvalidArgument,
               "cannot use " + detail::Printable(file.string()) + " as " + what + ": " + cause);
}

// The event that a call which gave `result` is waiting for, or none if the connection has ended.
short AwaitedBy(SSL* ssl, int result) {
  const int error = SSL_get_error(ssl, result);
  ERR_clear_error();
  if (error == SSL_ERROR_WANT_READ) return POLLIN;
  return error == SSL_ERROR_WANT_WRITE ? POLLOUT : 0;
}

}  // namespace

TlsIdentity LoadTlsIdentity(const std::filesystem::path& chain, const std::filesystem::path& key) {
  ERR_clear_error();
  TlsIdentity identity(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!identity) throw std::bad_alloc();
  SSL_CTX* context = identity.get();
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TLSv1 | SSL_OP_NO_TLSv1_1);
  SSL_CTX_ctrl(context, SSL_CTRL_MODE,
               SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER, nullptr);
  // Otherwise OpenSSL would ask for an encrypted key's phrase on the host's terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  RequireLoaded(SSL_CTX_use_certificate_chain_file(context, chain.c_str()) == 1,
                "a PEM certificate", chain);
  RequireLoaded(SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM) == 1 &&
                    SSL_CTX_check_private_key(context) == 1,
                "the certificate's PEM key, without a pass phrase", key);
  return identity;
}

Stream::Stream(int socket, const TlsIdentity& tls)
    : socket_(socket), peer_(PeerOf(socket)), ssl_(nullptr, SSL_free) {
  if (!tls || peer_ == kUnixPeer) return;
  // OpenSSL's writes raise it, and it would end the host. It is dropped with the thread.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  Checked(fcntl(socket, F_SETFL, O_NONBLOCK));
  ssl_.reset(SSL_new(tls.get()));
  if (!ssl_ || SSL_set_fd(ssl_.get(), socket) != 1) throw std::bad_alloc();
  SSL_set_accept_state(ssl_.get());
}

int Stream::Poll(short events, Deadline deadline) const {
  while (true) {
    int64_t milliseconds = -1;
    if (deadline) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline - Clock::now());
      if (left.count() <= 0) return 0;
      milliseconds = std::min<int64_t>(left.count(), 60'000);
    }
    pollfd watched = {.fd = socket_, .events = events};
    const int ready = poll(&watched, 1, static_cast<int>(milliseconds));
    if (ready > 0) return watched.revents;
    if (ready < 0 && errno != EINTR) Checked(ready);
  }
}

int Stream::Await(short events, Deadline deadline) const {
  if (ssl_ && (events & POLLIN) != 0 && SSL_pending(ssl_.get()) > 0) return POLLIN;
  return Poll(events, deadline);
}

std::optional<std::size_t> Stream::Receive(std::span<char> buffer, Deadline deadline) {
  std::size_t count = 0;
  while (ssl_) {
    const int result = SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &count);
    if (result == 1) return count;
    const short awaited = AwaitedBy(ssl_.get(), result);
    if (awaited == 0) return 0;
    if (Poll(awaited, deadline) == 0) return std::nullopt;
  }
  while (!deadline || Poll(POLLIN, deadline) != 0) {
    const ssize_t received = recv(socket_, buffer.data(), buffer.size(), 0);
    if (received >= 0 || errno != EINTR) return std::max<ssize_t>(received, 0);
  }
  return std::nullopt;
}

std::size_t Stream::SendSome(std::string_view bytes) {
  std::size_t total = 0;
  while (ssl_ && total < bytes.size()) {
    std::size_t count = 0;
    const int result = SSL_write_ex(ssl_.get(), bytes.data() + total, bytes.size() - total, &count);
    if (result != 1 && AwaitedBy(ssl_.get(), result) == 0)
      throw std::system_error(EPIPE, std::generic_category());
    if (result != 1) break;
    total += count;
  }
  if (ssl_ || bytes.empty()) return total;
  const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  if (sent < 0 && errno != EAGAIN && errno != EINTR) Checked(-1);
  return std::max<ssize_t>(sent, 0);
}

void Stream::Finish() {
  if (ssl_ && SSL_is_init_finished(ssl_.get()) == 1) SSL_shutdown(ssl_.get());
  ERR_clear_error();
  shutdown(socket_, SHUT_WR);
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(1);
  std::array<char, 16 << 10> unread{};
  while (Poll(POLLIN, deadline) != 0 && recv(socket_, unread.data(), unread.size(), 0) > 0) {
  }
}

}  // namespace ladder::net
