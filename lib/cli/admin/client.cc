#include "cli/admin/client.h"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>

#include "cli/admin/channel.h"
#include "cli/text.h"
#include "net/socket.h"

namespace ladder::cli {
namespace {

class Relay {
 public:
  Relay(int socket, const std::vector<std::string>& words, const Environment& environment)
      : socket_(socket), words_(words), environment_(environment) {}

  // A server that has refused or stopped takes no more input, but its output must still be read.
  void Tell(FrameKind kind, std::string_view bytes = {}) const {
    try {
      SendFrame(socket_, kind, bytes);
    } catch (const std::system_error&) {
      shutdown(socket_, SHUT_WR);
    }
  }

  Exit Run() {
    while (true) {
      const Frame frame = ReceiveFrame(socket_);
      if (frame.kind == FrameKind::kOut) {
        Answer(static_cast<bool>(environment_.out << frame.bytes));
      } else if (frame.kind == FrameKind::kErr) {
        environment_.err << frame.bytes << std::flush;
      } else if (frame.kind == FrameKind::kOpen) {
        Open(frame.bytes);
      } else if (frame.kind == FrameKind::kRead) {
        Read();
      } else if (frame.kind == FrameKind::kExit && frame.bytes.size() == 1) {
        return static_cast<Exit>(frame.bytes[0]);
      } else {
        throw Failure{{Code::kNewerFormat,
                       "the process that holds the store has a newer Ladder than this command"}};
      }
    }
  }

 private:
  void Answer(bool succeeded, std::string_view bytes = {}) const {
    succeeded ? Tell(FrameKind::kAnswer, bytes) : Tell(FrameKind::kFault, std::to_string(errno));
  }

  // Only a file that the user named: this process may have rights that the server lacks.
  void Open(const std::string& path) {
    errno = EPERM;
    if (std::ranges::find(words_, path) != words_.end()) file_.open(path, std::ios::binary);
    Answer(file_.is_open());
  }

  void Read() {
    std::istream& source = file_.is_open() ? file_ : environment_.in;
    std::string chunk(std::size_t{64} << 10, '\0');
    chunk.resize(source.read(chunk.data(), std::ssize(chunk)).gcount());
    Answer(!source.bad(), chunk);
  }

  const int socket_;
  const std::vector<std::string>& words_;
  const Environment& environment_;
  std::ifstream file_;
};

// Such as "process 412 (game)". The kernel lists only those in this one's namespace.
std::string HolderOf(const std::filesystem::path& folder) {
  struct stat file {};
  if (stat(folder.c_str(), &file) != 0) return "another process";
  std::ifstream locks("/proc/locks");
  for (std::string line; std::getline(locks, line);) {
    int process = 0;
    std::array<unsigned, 2> device{};
    unsigned long long inode = 0;
    if (std::sscanf(line.c_str(), "%*d: FLOCK %*s %*s %d %x:%x:%llu", &process, &device[0],
                    &device[1], &inode) != 4 ||
        inode != file.st_ino || makedev(device[0], device[1]) != file.st_dev || process <= 0) {
      continue;
    }
    std::string name;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/comm"), name);
    return "process " + std::to_string(process) + (name.empty() ? "" : " (" + Escape(name) + ')');
  }
  return "another process";
}

}  // namespace

std::optional<Exit> RunOnAdminServer(const Request& command, const Arguments& arguments,
                                     const std::vector<std::string>& words,
                                     const Environment& environment) {
  const std::filesystem::path folder = arguments.Text("STORE");
  if (folder.empty()) return std::nullopt;
  net::Descriptor socket;
  try {
    socket = net::SocketPath(folder / kAdminSocketName).Connect();
  } catch (const std::system_error&) {
    return std::nullopt;  // Opening the store tells what is the matter, if anything is.
  }
  std::error_code unknown;
  const AdminRequest request = {environment.out_is_terminal, environment.err_is_terminal,
                                std::filesystem::current_path(unknown),
                                command.name == "import" ? environment.redis_password : "", words};
  try {
    Relay relay(socket.get(), words, environment);
    relay.Tell(FrameKind::kRun, EncodeRequest(request));
    return relay.Run();
  } catch (const std::system_error&) {
    throw Failure{{Code::kOutcomeUnknown,
                   "the process that holds the store stopped before the command ended, so a write "
                   "may or may not have landed"}};
  }
}

Status ExplainIfHeld(const Status& status, const std::filesystem::path& folder) {
  if (status.code() != Code::kBusy) return status;
  std::string advice =
      "Wait for it or stop it, or have it start a ladder::resp::Inspector, so that commands run "
      "inside it";
  try {
    net::SocketPath(folder / kAdminSocketName).Connect();
    advice = "Stop it first";
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::permission_denied) advice = "Run the command as its user";
  }
  return {Code::kBusy, "the store " + Quote(folder.string()) + " is already open in " +
                           HolderOf(folder) + ". " + advice + '.'};
}

}  // namespace ladder::cli
