// Child processes that never outlive their parent.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace ladder::harness {

// Throws std::system_error with errno unless `succeeded`.
void CheckSystemCall(bool succeeded, const std::string& what);

// Looks on PATH, then where Debian keeps servers.
std::optional<std::filesystem::path> FindProgram(const std::string& name);

// Runs `body` in a forked child, which is killed if this thread ends first.
pid_t ForkChild(const std::function<void()>& body);

class NotInstalled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Process {
 public:
  // Appends the program's output to `log`. If `talk` is a descriptor, that is its standard input
  // and output, and only its errors go to the log.
  Process(std::vector<std::string> arguments, std::filesystem::path log, int talk = -1);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Zero once it has ended.
  pid_t pid() const { return pid_; }

  // Polls `ready`. Throws, with the end of the log, if the process ends first.
  void WaitUntil(const std::function<bool()>& ready);
  // Throws, with the end of the log, unless it exits with status 0, or `signal` ends it.
  void Wait(int signal = 0);
  // Sends the signal and waits for the end.
  void Stop(int signal);

 private:
  [[noreturn]] void ThrowFailure() const;

  std::string name_;
  std::filesystem::path log_;
  pid_t pid_ = 0;
};

}  // namespace ladder::harness
