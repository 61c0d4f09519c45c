#include "cli/admin/server.h"

#include <poll.h>

#include <cerrno>
#include <istream>
#include <ostream>
#include <streambuf>

#include "cli/admin/channel.h"
#include "cli/run.h"
#include "net/socket.h"
#include "service/number.h"

namespace ladder::cli {
namespace {

constexpr std::size_t kOutputRun = 64 << 10;

// Leaves the cause of a fault in errno, as a file's own stream does.
Frame Ask(int socket, FrameKind kind, std::string_view bytes = {}) {
  SendFrame(socket, kind, bytes);
  Frame answer = ReceiveFrame(socket);
  if (answer.kind != FrameKind::kAnswer)
    errno = service::ParseNumber<int>(answer.bytes).value_or(EIO);
  return answer;
}

// An exception makes the stream bad, so input that is cut off is never taken for whole.
class RemoteInput : public std::streambuf {
 public:
  explicit RemoteInput(int socket) : socket_(socket) {}

 protected:
  int_type underflow() override {
    chunk_ = Ask(socket_, FrameKind::kRead);
    if (chunk_.kind != FrameKind::kAnswer) net::Checked(-1);
    std::string& bytes = chunk_.bytes;
    setg(bytes.data(), bytes.data(), bytes.data() + bytes.size());
    return bytes.empty() ? traits_type::eof() : traits_type::to_int_type(bytes[0]);
  }

 private:
  int socket_;
  Frame chunk_;
};

class RemoteOutput : public std::streambuf {
 public:
  RemoteOutput(int socket, FrameKind kind) : socket_(socket), kind_(kind) {}

  // Whether output was lost without the other side's knowing.
  bool cut_off() const { return cut_off_; }

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    held_.append(bytes, size);
    return held_.size() < kOutputRun || sync() == 0 ? size : 0;
  }

  int_type overflow(int_type character) override {
    const char byte = traits_type::to_char_type(character);
    return xsputn(&byte, 1) == 1 ? character : traits_type::eof();
  }

  // A stream flushes from a destructor, where nothing may throw.
  int sync() override {
    try {
      return SendHeld() ? 0 : -1;
    } catch (const std::exception&) {
      cut_off_ = true;
      return -1;
    }
  }

 private:
  bool SendHeld() {
    const std::string bytes = std::exchange(held_, {});
    for (std::size_t at = 0; at < bytes.size(); at += kOutputRun) {
      const std::string_view run = std::string_view(bytes).substr(at, kOutputRun);
      if (kind_ == FrameKind::kErr) {
        SendFrame(socket_, kind_, run);
      } else if (Ask(socket_, kind_, run).kind != FrameKind::kAnswer) {
        return false;
      }
    }
    return true;
  }

  int socket_;
  FrameKind kind_;
  std::string held_;
  bool cut_off_ = false;
};

// Nullopt for another user than this process's or root. The socket's mode keeps those out too, but
// a careless chmod of the folder can widen that.
std::optional<uid_t> TrustedPeer(int socket) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  return peer.uid == geteuid() || peer.uid == 0 ? std::optional(peer.uid) : std::nullopt;
}

std::string ExitFrame(Exit exit) {
  return EncodeFrame(FrameKind::kExit, std::string(1, static_cast<char>(exit)));
}

std::string RefusalFrames(const std::string& reason) {
  return EncodeFrame(FrameKind::kErr, "ladder: " + reason + '\n') + ExitFrame(Exit::kFailed);
}

}  // namespace

void ServeAdminClient(int socket, const Store& store, bool read_only) {
  const std::optional<uid_t> peer = TrustedPeer(socket);
  if (!peer) {
    return net::SendAll(socket, RefusalFrames("another user's process holds the store: run the "
                                              "command as that user"));
  }
  const AdminRequest request = DecodeRequest(ReceiveFrame(socket));
  RemoteInput input(socket);
  RemoteOutput output(socket, FrameKind::kOut);
  RemoteOutput errors(socket, FrameKind::kErr);
  std::istream in(&input);
  std::ostream out(&output);
  std::ostream err(&errors);
  // The host's own locale must not put separators into numbers.
  out.imbue(std::locale::classic());
  err.imbue(std::locale::classic());
  err.tie(&out);
  err.setf(std::ios::unitbuf);

  const Environment environment = {
      .in = in,
      .out = out,
      .err = err,
      .out_is_terminal = request.out_is_terminal,
      .err_is_terminal = request.err_is_terminal,
      .redis_password = request.redis_password,
      .user_id = *peer,
      .open_store = store,
      .refuse_writes = read_only,
      .working_folder = request.working_folder,
      .redirect_input =
          [socket](const std::string& path) {
            return Ask(socket, FrameKind::kOpen, path).kind == FrameKind::kAnswer
                       ? Status()
                       : SystemError("cannot open " + path);
          },
      // The other side never speaks unasked, so all that can come is the end.
      .interrupted =
          [socket] {
            pollfd watched = {.fd = socket, .events = POLLIN};
            return poll(&watched, 1, 0) > 0;
          }};
  const Exit exit = RunCommand(AllCommands(), request.words, environment);
  out.flush();
  // A command takes failed output for a reader that has seen enough, and so reports success.
  if (!output.cut_off()) net::SendAll(socket, ExitFrame(exit));
}

std::string TooManyCommands() {
  return RefusalFrames("the process that holds the store is already running " +
                       std::to_string(kMaxAdminClients) + " commands");
}

}  // namespace ladder::cli
