#include "resp/fixture.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <thread>

#include "ladder_binary.h"
#include "service/redis_keys.h"

namespace ladder::test {

Daemon::Daemon(const std::filesystem::path& program, std::vector<std::string> arguments,
               const std::filesystem::path& socket) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  pid_ = net::Checked(fork());
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execv(program.c_str(), pointers.data());
    _exit(127);
  }
  while (true) {
    try {
      net::SocketPath(socket).Connect();
      return;
    } catch (const std::system_error&) {
      if (waitpid(pid_, nullptr, WNOHANG) != 0) throw std::runtime_error(arguments[0] + " ended");
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
}

Daemon::~Daemon() {
  if (pid_ != 0) Stop(SIGKILL);
}

int Daemon::Stop(int signal) {
  int status = -1;
  kill(pid_, signal);
  waitpid(std::exchange(pid_, 0), &status, 0);
  return status;
}

testing::AssertionResult Has(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no `" << part << "` in: " << text.substr(0, 1000);
}

const Store& RespTest::store(const StoreOptions& options) {
  if (!store_) store_ = Must(Store::Open(folder_ / "scores.db", options));
  return *store_;
}

Wire RespTest::Serve(resp::ServerOptions options) {
  server_.reset();
  options.socket = socket();
  server_ = Must(resp::Server::Start(store(), options));
  return Wire(socket());
}

Daemon RespTest::StartCommand(const std::vector<std::string>& flags) const {
  std::vector<std::string> words = {"ladder", "serve", folder_ / "scores.db", "--socket", socket()};
  words.insert(words.end(), flags.begin(), flags.end());
  return {LADDER_BINARY, words, socket()};
}

bool RespTest::StartRedis(const std::vector<std::string>& flags) {
  // Debian's redis-tools has the server under this name, and no service.
  const char* chosen = std::getenv("LADDER_REDIS_SERVER");
  const std::filesystem::path program = chosen != nullptr ? chosen : "/usr/bin/redis-check-rdb";
  if (chosen == nullptr && !std::filesystem::exists(program)) return false;
  std::vector<std::string> words = {
      "redis-server", "--port",       "0",         "--save",   "", "--unixsocket", redis_socket(),
      "--dir",        folder_.path(), "--logfile", "redis.log"};
  words.insert(words.end(), flags.begin(), flags.end());
  redis_.emplace(program, words, redis_socket());
  return true;
}

Ran RespTest::Shell(const std::string& script) const {
  std::ofstream(folder_ / "script")
      << "set -o pipefail\nPATH=" << std::filesystem::path(LADDER_BINARY).parent_path()
      << ":$PATH\n"
      << script;
  const std::string line =
      "cd '" + folder_.path().string() + "' && bash script >out 2>err </dev/null";
  const int status = std::system(line.c_str());
  const auto contents = [this](const char* name) {
    std::ifstream file(folder_ / name);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  return {WEXITSTATUS(status), contents("out"), contents("err")};
}

void LoadNumbered(const Store& store, const std::string& name, int members, int scores) {
  Loader loader = Must(store.Load(name, service::SortedSets().For(name)));
  for (int i = 0; i < members; ++i) Must(loader.Add('m' + std::to_string(i), i % scores));
  Must(loader.Finish());
}

}  // namespace ladder::test
