// Blocking sockets, for both ends of a connection. Failures are std::system_error.
#pragma once

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace ladder::net {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }
  // For when something else has come to own it.
  void Release() { number_ = -1; }

 private:
  int number_;
};

inline int Checked(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

// A socket's address holds only 107 bytes, so this reaches the file through its open folder. That
// also keeps it right if the process changes its working folder.
class SocketPath {
 public:
  explicit SocketPath(const std::filesystem::path& path)
      : folder_(Checked(open(path.has_parent_path() ? path.parent_path().c_str() : ".",
                             O_PATH | O_DIRECTORY | O_CLOEXEC))),
        text_("/proc/self/fd/" + std::to_string(folder_.get()) + '/' + path.filename().string()) {
    if (text_.size() >= sizeof(sockaddr_un::sun_path)) {
      throw std::system_error(ENAMETOOLONG, std::generic_category());
    }
  }

  const std::string& text() const { return text_; }

  Descriptor Connect() const {
    Descriptor socket(Checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)));
    sockaddr_un address = {.sun_family = AF_UNIX};
    text_.copy(address.sun_path, text_.size());
    Checked(connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)));
    return socket;
  }

 private:
  Descriptor folder_;
  std::string text_;
};

// Never raises SIGPIPE.
inline void SendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    bytes.remove_prefix(Checked(static_cast<int>(sent)));
  }
}

// Over TCP, a peer that has only ended its output looks the same as one that has closed. POLLRDHUP
// would not do, because it also reports a shutdown on this side.
inline bool PeerHasClosed(int socket) {
  tcp_info tcp{};
  socklen_t size = sizeof(tcp);
  if (getsockopt(socket, IPPROTO_TCP, TCP_INFO, &tcp, &size) == 0)
    return tcp.tcpi_state != TCP_ESTABLISHED;
  pollfd watched = {.fd = socket};
  return poll(&watched, 1, 0) > 0;
}

inline std::size_t UnreadBytes(int socket) {
  int bytes = 0;
  return ioctl(socket, FIONREAD, &bytes) == 0 ? bytes : 0;
}

// At least one byte. The end of the stream is a failure.
inline std::size_t ReceiveSome(int socket, char* bytes, std::size_t most) {
  while (true) {
    const ssize_t received = recv(socket, bytes, most, 0);
    if (received == 0) throw std::system_error(ECONNRESET, std::generic_category());
    if (received > 0 || errno != EINTR) return Checked(static_cast<int>(received));
  }
}

}  // namespace ladder::net
