#include "net/listener.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <chrono>
#include <cstring>
#include <list>
#include <optional>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/mutex.h"
#include "base/scope_exit.h"
#include "net/socket.h"

namespace ladder::net {
namespace {

namespace asio = boost::asio;
using Protocol = asio::generic::stream_protocol;
using Acceptor = asio::basic_socket_acceptor<Protocol>;

constexpr auto kShutdownGracePeriod = std::chrono::seconds(2);
constexpr auto kAcceptRetryDelay = std::chrono::milliseconds(20);

// Runs `listen`, and turns its exception into a Status.
template <typename Listen>
Status TryListen(const std::string& where, const Listen& listen) {
  int error = 0;
  try {
    listen();
    return {};
  } catch (const boost::system::system_error& failure) {
    error = failure.code().value();
  } catch (const std::system_error& failure) {
    error = failure.code().value();
  }
  return {error == EADDRINUSE ? Code::kBusy : Code::kIoError,
          "cannot listen on " + where + ": " + std::generic_category().message(error)};
}

void RemoveIfStale(const SocketPath& path) {
  struct stat file {};
  if (lstat(path.text().c_str(), &file) != 0) return;
  if (!S_ISSOCK(file.st_mode)) throw std::system_error(EEXIST, std::generic_category());
  try {
    path.Connect();
  } catch (const std::system_error& failure) {
    if (failure.code() == std::errc::connection_refused) unlink(path.text().c_str());
  }
}

}  // namespace

Result<bool> IsLoopback(const std::string& address) {
  boost::system::error_code error;
  const asio::ip::address parsed = asio::ip::make_address(address, error);
  if (!error) return parsed.is_loopback();
  return Status(Code::kInvalidArgument, "the address must be numeric, such as 127.0.0.1 or ::1");
}

std::size_t WithinFileLimit(std::size_t connections, std::size_t one_in) {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return connections;
  return std::min<std::size_t>(connections, files.rlim_cur / one_in);
}

class Listener::Impl {
 public:
  explicit Impl(Service service) : service_(std::move(service)) {}

  uint16_t ListenOnPort(const std::string& address, uint16_t port) {
    asio::ip::tcp::endpoint endpoint(asio::ip::make_address(address), port);
    Acceptor& acceptor = Open(endpoint.protocol());
    acceptor.set_option(Acceptor::reuse_address(true));
    // Accepted sockets inherit these. The probes free the place of a client whose host has gone.
    acceptor.set_option(asio::ip::tcp::no_delay(true));
    acceptor.set_option(Acceptor::keep_alive(true));
    const int idle_seconds = 300;
    Checked(setsockopt(acceptor.native_handle(), IPPROTO_TCP, TCP_KEEPIDLE, &idle_seconds,
                       sizeof(idle_seconds)));
    acceptor.bind(endpoint);
    acceptor.listen();
    std::memcpy(endpoint.data(), acceptor.local_endpoint().data(), endpoint.size());
    return endpoint.port();
  }

  void ListenOnPath(SocketPath path, bool owner_only) {
    RemoveIfStale(path);
    Acceptor& acceptor = Open(asio::local::stream_protocol());
    acceptor.bind(asio::local::stream_protocol::endpoint(path.text()));
    path_.emplace(std::move(path));
    // Nobody can connect before it listens.
    if (owner_only) Checked(chmod(path_->text().c_str(), S_IRUSR | S_IWUSR));
    acceptor.listen();
  }

  void Start() {
    for (Acceptor& acceptor : acceptors_) Accept(acceptor);
    accept_thread_ = std::thread([this] {
      while (!context_.stopped()) {
        try {
          context_.run();
        } catch (const std::exception&) {
          // Memory ran out, and that connection is lost.
        }
      }
    });
  }

  void Stop() {
    const detail::MutexLock stop_lock(stop_mutex_);
    context_.stop();
    if (accept_thread_.joinable()) accept_thread_.join();
    if (path_) unlink(path_->text().c_str());
    path_.reset();
    acceptors_.clear();

    const detail::MutexLock lock(mutex_);
    const auto deadline = std::chrono::steady_clock::now() + kShutdownGracePeriod;
    for (const Connection& connection : running_) shutdown(connection.socket.get(), SHUT_RD);
    while (!running_.empty() && connection_ended_.WaitUntil(mutex_, deadline)) {
    }
    for (const Connection& connection : running_) shutdown(connection.socket.get(), SHUT_RDWR);
    while (!running_.empty()) connection_ended_.Wait(mutex_);
    JoinEnded();
  }

 private:
  struct Connection {
    Descriptor socket;
    std::thread thread{};
  };

  Acceptor& Open(const Protocol& protocol) {
    Descriptor socket(Checked(::socket(
        protocol.family(), protocol.type() | SOCK_CLOEXEC | SOCK_NONBLOCK, protocol.protocol())));
    Acceptor& acceptor = acceptors_.emplace_back(context_, protocol, socket.get());
    socket.Release();
    return acceptor;
  }

  // Asio's own calls make sockets without SOCK_CLOEXEC, and a child of the host could inherit one
  // before a second call has set the flag.
  void Accept(Acceptor& acceptor) {
    acceptor.async_wait(Acceptor::wait_read, [this, &acceptor](const boost::system::error_code&) {
      Descriptor peer(accept4(acceptor.native_handle(), nullptr, nullptr, SOCK_CLOEXEC));
      // Such as no free descriptor, which another try would meet again at once.
      if (peer.get() < 0 && errno != EAGAIN) std::this_thread::sleep_for(kAcceptRetryDelay);
      Accept(acceptor);
      if (peer.get() >= 0) StartConnection(std::move(peer));
    });
  }

  void StartConnection(Descriptor socket) {
    const detail::MutexLock lock(mutex_);
    JoinEnded();
    if (running_.size() >= service_.max_connections) return Reject(socket);
    const auto connection = running_.insert(running_.end(), {std::move(socket)});
    try {
      connection->thread = std::thread([this, connection] { Serve(connection); });
    } catch (const std::exception&) {
      Reject(connection->socket);
      running_.erase(connection);
    }
  }

  void Reject(const Descriptor& socket) const {
    send(socket.get(), service_.too_many.data(), service_.too_many.size(),
         MSG_NOSIGNAL | MSG_DONTWAIT);
  }

  void Serve(std::list<Connection>::iterator connection) {
    const detail::ScopeExit end([&] {
      const detail::MutexLock lock(mutex_);
      JoinEnded();
      connection->socket = Descriptor();
      ended_.splice(ended_.end(), running_, connection);
      connection_ended_.NotifyAll();
    });
    // After a failure, the client sees its connection close.
    (void)detail::Guard([&] { service_.serve(connection->socket.get()); });
  }

  // Those threads have released the mutex for the last time.
  void JoinEnded() LADDER_REQUIRES(mutex_) {
    for (Connection& connection : ended_) connection.thread.join();
    ended_.clear();
  }

  const Service service_;
  asio::io_context context_{1};
  std::list<Acceptor> acceptors_;
  std::optional<SocketPath> path_;
  std::thread accept_thread_;
  detail::Mutex stop_mutex_{detail::LockRank::kFrontStop};

  detail::Mutex mutex_{detail::LockRank::kFront};
  detail::CondVar connection_ended_;
  std::list<Connection> running_ LADDER_GUARDED_BY(mutex_);
  std::list<Connection> ended_ LADDER_GUARDED_BY(mutex_);
};

Listener::Listener(Service service) : impl_(std::make_unique<Impl>(std::move(service))) {}

Listener::~Listener() { Stop(); }

Result<uint16_t> Listener::ListenOnPort(const std::string& address, uint16_t port) {
  Status status = TryListen(address + " port " + std::to_string(port),
                            [&] { port = impl_->ListenOnPort(address, port); });
  if (!status.ok()) return status;
  return port;
}

Status Listener::ListenOnPath(const std::filesystem::path& path, bool owner_only) {
  return TryListen('"' + path.string() + '"',
                   [&] { impl_->ListenOnPath(SocketPath(path), owner_only); });
}

void Listener::Start() { impl_->Start(); }

void Listener::Stop() { impl_->Stop(); }

}  // namespace ladder::net
