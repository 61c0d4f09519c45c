// Servers for tests: in this process, as `ladder serve`, and a real Redis. All on Unix sockets.
#pragma once

#include <gtest/gtest.h>
#include <ladder/ladder.h>
#include <ladder/resp.h>
#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "resp/wire.h"
#include "support/stores.h"

namespace ladder::test {

// A server's process, which never outlives this one.
class Daemon {
 public:
  // Returns once it listens on `socket`. `arguments` start with the name that it is to see.
  Daemon(const std::filesystem::path& program, std::vector<std::string> arguments,
         const std::filesystem::path& socket);
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon();

  pid_t pid() const { return pid_; }
  // Gives its status, as waitpid does.
  int Stop(int signal);

 private:
  pid_t pid_ = 0;
};

struct Ran {
  int exit = 0;
  std::string out;
  std::string err;
};

testing::AssertionResult Has(const std::string& text, const std::string& part);

class RespTest : public testing::Test {
 protected:
  std::filesystem::path socket() const { return folder_ / "ladder.sock"; }
  std::filesystem::path redis_socket() const { return folder_ / "redis.sock"; }

  // The store "scores.db", opened on first use.
  const Store& store(const StoreOptions& options = {});
  // Starts a server on it, and connects.
  Wire Serve(resp::ServerOptions options = {});
  // `ladder serve` on "scores.db".
  Daemon StartCommand(const std::vector<std::string>& flags = {}) const;
  // LADDER_REDIS_SERVER, or else Debian's. Returns false if there is neither.
  bool StartRedis(const std::vector<std::string>& flags = {});
  // In the test's folder, with `ladder` on the PATH.
  Ran Shell(const std::string& script) const;

  ScratchFolder folder_;
  std::optional<Store> store_;
  std::optional<resp::Server> server_;
  std::optional<Daemon> redis_;
};

// Members m0, m1 and so on, whose scores are their numbers modulo `scores`.
void LoadNumbered(const Store& store, const std::string& name, int members, int scores);

}  // namespace ladder::test
