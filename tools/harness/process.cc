#include "harness/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>
#include <utility>

namespace ladder::harness {

void CheckSystemCall(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

std::optional<std::filesystem::path> FindProgram(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(std::string(path != nullptr ? path : "") + ":/usr/sbin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path program = std::filesystem::path(folder) / name;
    if (access(program.c_str(), X_OK) == 0) return program;
  }
  return std::nullopt;
}

pid_t ForkChild(const std::function<void()>& body) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  CheckSystemCall(child >= 0, "fork");
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // An exception must not unwind into the parent's copied frames.
  [&]() noexcept {
    if (getppid() == parent) body();
  }();
  _exit(EXIT_FAILURE);
}

Process::Process(std::vector<std::string> arguments, std::filesystem::path log, int talk)
    : name_(arguments.front()), log_(std::move(log)) {
  const std::optional<std::filesystem::path> program = FindProgram(name_);
  if (!program) throw NotInstalled(name_ + " is not installed");
  arguments.front() = *program;
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);

  pid_ = ForkChild([&] {
    const int output = open(log_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (talk >= 0) dup2(talk, STDIN_FILENO);
    dup2(talk >= 0 ? talk : output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execv(pointers.front(), pointers.data());
  });
}

Process::~Process() { Stop(SIGKILL); }

void Process::WaitUntil(const std::function<bool()>& ready) {
  while (!ready()) {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) {
      pid_ = 0;
      ThrowFailure();
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Process::Wait(int signal) {
  int status = 0;
  CheckSystemCall(waitpid(std::exchange(pid_, 0), &status, 0) > 0, "waitpid");
  if (WIFSIGNALED(status) ? WTERMSIG(status) != signal : status != 0) ThrowFailure();
}

void Process::Stop(int signal) {
  if (pid_ == 0) return;
  kill(pid_, signal);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
}

void Process::ThrowFailure() const {
  std::ifstream log(log_);
  std::string last;
  for (std::string line; std::getline(log, line);) {
    if (!line.empty()) last = line;
  }
  throw std::runtime_error(name_ + " failed: " + last);
}

}  // namespace ladder::harness
