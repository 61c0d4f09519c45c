// Connects the commands to the process: its streams, its signals and its exit status.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <streambuf>
#include <string>
#include <system_error>
#include <vector>

#include "cli/run.h"
#include "cli/serve.h"

namespace {

// Unlike std::cout, it remembers why a write failed. It needs no buffer: rows come in runs.
class StandardOutput : public std::streambuf {
 public:
  int error() const { return error_; }

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    std::streamsize done = 0;
    while (done < size && error_ == 0) {
      const ssize_t written = write(STDOUT_FILENO, bytes + done, size - done);
      if (written >= 0) done += written;
      if (written < 0 && errno != EINTR) error_ = errno;
    }
    return done;
  }

  int_type overflow(int_type character) override {
    const char byte = traits_type::to_char_type(character);
    return xsputn(&byte, 1) == 1 ? character : traits_type::eof();
  }

 private:
  int error_ = 0;
};

std::atomic<int> deferred_signal = 0;

// A second signal ends the process at once. One that is ignored or has a use is left alone.
void DeferInterrupts() {
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = [](int caught) { deferred_signal = caught; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(number, &action, nullptr);
  }
}

// A store's file could otherwise take a closed stream's number, and have results written into it.
bool FillClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1 && open("/dev/null", O_RDONLY) != stream) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  using ladder::cli::Exit;
  if (!FillClosedStreams()) return static_cast<int>(Exit::kFailed);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::ios::sync_with_stdio(false);

  StandardOutput output;
  std::ostream out(&output);
  const char* password = std::getenv("REDISCLI_AUTH");
  const ladder::cli::Environment environment = {
      .in = std::cin,
      .out = out,
      .err = std::cerr,
      .out_is_terminal = isatty(STDOUT_FILENO) == 1,
      .err_is_terminal = isatty(STDERR_FILENO) == 1,
      .redis_password = password != nullptr ? password : "",
      .defer_interrupts = DeferInterrupts,
      .interrupted = [] { return deferred_signal != 0; }};
  const std::vector<std::string> words(argv + (argc > 0 ? 1 : 0), argv + argc);
  std::vector<ladder::cli::Request> commands = ladder::cli::AllCommands();
  commands.push_back(ladder::cli::ServeCommand());
  commands.push_back(ladder::cli::UserCommand());
  Exit exit = RunCommand(commands, words, environment);

  // A reader that has seen enough, such as `head`, is no failure.
  if (output.error() != 0 && output.error() != EPIPE) {
    std::cerr << "ladder: cannot write to standard output: "
              << std::generic_category().message(output.error()) << '\n';
    exit = Exit::kFailed;
  }
  if (deferred_signal != 0 && exit != Exit::kDone) std::raise(deferred_signal);
  return static_cast<int>(exit);
}
