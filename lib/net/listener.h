// Accepts connections, and gives each a thread. A call into the store may wait for the disk or for
// a rebuild, and so it holds up only the client that made it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "ladder/status.h"

namespace ladder::net {

Result<bool> IsLoopback(const std::string& address);

// A store that cannot open a file stops taking writes, so clients get only a share of the
// process's limit on open files.
std::size_t WithinFileLimit(std::size_t connections, std::size_t one_in);

class Listener {
 public:
  struct Service {
    // Gets a blocking socket, and leaves it open. An exception only ends the connection.
    std::function<void(int socket)> serve;
    std::size_t max_connections = 0;
    std::string too_many;  // Sent to a client past that limit.
  };

  explicit Listener(Service service);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // Call these before Start. The first gives the port that it took.
  Result<uint16_t> ListenOnPort(const std::string& address, uint16_t port);
  // Takes over a socket that nobody listens on any more, and no other file.
  Status ListenOnPath(const std::filesystem::path& path, bool owner_only);

  void Start();
  // Ends each connection's input, a little later its output too, and waits for its thread.
  void Stop();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ladder::net
