#include "process_state.h"

#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "base/mutex.h"

namespace ladder::replica {
namespace {

struct SocketEnd {
  std::string address;
  int port = -1;  // Unless it is an internet socket.
};

SocketEnd EndOf(int socket, decltype(getsockname)* get_name) {
  sockaddr_storage storage{};
  auto* name = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof(storage);
  std::array<char, NI_MAXHOST> address{};
  std::array<char, NI_MAXSERV> port{};
  if (get_name(socket, name, &size) != 0 ||
      (storage.ss_family != AF_INET && storage.ss_family != AF_INET6) ||
      getnameinfo(name, size, address.data(), address.size(), port.data(), port.size(),
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return {};
  }
  const std::string_view with_zone = address.data();
  return {std::string(with_zone.substr(0, with_zone.find('%'))), std::atoi(port.data())};
}

}  // namespace

void PreservingSigpipeAction(void (*initialize)()) {
  // Otherwise one thread could save the action that another is about to undo.
  static detail::Mutex mutex{detail::LockRank::kFront};
  const detail::MutexLock lock(mutex);
  struct sigaction action {};
  sigaction(SIGPIPE, nullptr, &action);
  initialize();
  sigaction(SIGPIPE, &action, nullptr);
}

SigpipeBlock::SigpipeBlock() {
  sigemptyset(&sigpipe_);
  sigaddset(&sigpipe_, SIGPIPE);
  sigset_t before;
  pthread_sigmask(SIG_BLOCK, &sigpipe_, &before);
  was_blocked_ = sigismember(&before, SIGPIPE) == 1;
}

SigpipeBlock::~SigpipeBlock() {
  if (was_blocked_) return;
  const timespec no_wait{};
  sigtimedwait(&sigpipe_, nullptr, &no_wait);
  pthread_sigmask(SIG_UNBLOCK, &sigpipe_, nullptr);
}

void SetCloseOnExec(std::string_view local_address, int local_port, int peer_port) {
  std::error_code error;
  for (std::filesystem::directory_iterator file("/proc/self/fd", error), end; !error && file != end;
       file.increment(error)) {
    const int socket = std::atoi(file->path().filename().c_str());
    const SocketEnd local = EndOf(socket, getsockname);
    if (local.port == local_port && local.address == local_address &&
        EndOf(socket, getpeername).port == peer_port) {
      fcntl(socket, F_SETFD, FD_CLOEXEC);
      return;
    }
  }
}

}  // namespace ladder::replica
