// Opening a store to other processes: a server that speaks Redis's protocol, and a socket for the
// `ladder` command. Link `ladder::resp`. docs/redis.md lists the commands and what differs.
//
// Both work on threads of their own, until Stop or until their last handle is destroyed. Stop them
// before closing the store. The rules in ladder.h hold here too.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ladder/status.h"
#include "ladder/store.h"
#include "ladder/supervisor.h"
#include "ladder/write.h"

namespace ladder::resp {

// The id space of the sorted sets that Redis commands make, if their names have this prefix.
struct KeySpace {
  std::string prefix;
  std::string id_space;
};

// Give a port, a socket or both.
struct ServerOptions {
  std::optional<uint16_t> port{};     // Zero takes any free one.
  std::string address = "127.0.0.1";  // Numeric. Any but loopback needs a password or users.
  std::filesystem::path socket{};     // A Unix socket to make.
  std::string password{};             // It and the data cross the network unencrypted.

  // Each has a thread. They never take more than half of the process's limit on open files.
  std::size_t max_connections = 1024;
  // For one command, and for all the commands of one MULTI.
  std::size_t max_request_bytes = std::size_t{16} << 20;
  // For one reply. A client with this much unread is not served until it reads.
  std::size_t max_unread_bytes = std::size_t{64} << 20;
  // A client is dropped if it stays at that limit, or without the password, for this long. A
  // MULTI that runs for longer is discarded.
  std::chrono::milliseconds patience = std::chrono::seconds(10);

  // If set, the server changes nothing itself. It hands each write to this function as a batch that
  // refers to boards by name, and refuses the commands that no batch can express. The function
  // keeps the contract of Store::Write, and returns once the store shows the write. Many threads
  // call it at once.
  std::function<Result<std::vector<Change>>(const Batch&)> write{};
  // More fields for the Replication section of INFO, each a name and a value without line breaks.
  std::function<std::vector<std::pair<std::string, std::string>>()> replication_info{};

  // Used in place of `write` if it is set, for a writer that may keep a client waiting. Only this
  // one can carry a request id.
  WriteUntilFunction write_until{};
  // From a command's first write to that deadline. Keep it below the clients' own timeouts, because
  // a client that gives up may send the command again.
  std::chrono::milliseconds write_timeout{1500};

  std::vector<KeySpace> key_spaces{};  // The longest prefix that matches counts.

  // Allows EVAL. Other writers wait while a script runs, and one that passes a limit is undone.
  bool scripts = false;
  std::chrono::milliseconds script_timeout{1000};
  std::size_t script_memory_bytes = std::size_t{64} << 20;
};

// Serves the store's boards as Redis sorted sets and hashes.
class Server {
 public:
  // Fails with kBusy if the port or the socket is in use.
  static Result<Server> Start(const Store& store, const ServerOptions& options);
  // The same with a supervisor's store, users, TLS, metrics and writer, and so with no `password`.
  static Result<Server> StartUnder(const Supervisor& supervisor, const ServerOptions& options);

  // Zero if it has only a Unix socket.
  uint16_t port() const;
  // Answers the commands that are running, then closes every connection. Not from `write`.
  void Stop() const;

 private:
  struct State;
  Server() = default;

  std::shared_ptr<State> state_;
};

struct InspectorOptions {
  bool read_only = false;  // Refuse the commands that write.
};

// Lets `ladder top`, `verify`, `backup` and the rest work on a store that this process holds. They
// run in this process, through a socket in the store's folder that only its user and root can use.
class Inspector {
 public:
  // Fails with kBusy if the store has one already.
  static Result<Inspector> Start(const Store& store, const InspectorOptions& options = {});

  // Interrupts the commands that are running, and waits for them.
  void Stop() const;

 private:
  struct State;
  Inspector() = default;

  std::shared_ptr<State> state_;
};

}  // namespace ladder::resp
