#include "worker.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <iomanip>
#include <sstream>
#include <utility>

#include "harness/process.h"

namespace ladder::bench {
namespace {

Finding Carry(const Request& request, Rig& rig) {
  try {
    if (request.started && !rig.contender) rig.Start();
    Figures figures = request.measured ? Measure(request.step, rig) : request.step(rig);
    return {Verdict::kMeasured, rig.contender ? rig.contender->Version() : "", std::move(figures)};
  } catch (const Skipped& reason) {
    return {Verdict::kSkipped, reason.what()};
  } catch (const harness::NotInstalled& reason) {
    return {Verdict::kSkipped, reason.what()};
  } catch (const std::exception& error) {
    return {Verdict::kFailed, error.what()};
  }
}

std::string Encode(const Finding& finding, uint64_t step) {
  std::ostringstream out;
  out << std::setprecision(17) << step << ' ' << static_cast<int>(finding.verdict) << ' '
      << std::quoted(finding.note);
  for (const auto& [name, value] : finding.figures) out << ' ' << name << ' ' << value;
  return out.str();
}

Finding Decode(const std::string& message, std::atomic<uint64_t>& step) {
  std::istringstream in(message);
  Finding finding;
  uint64_t next_step = 0;
  int verdict = 0;
  in >> next_step >> verdict >> std::quoted(finding.note);
  step = next_step;
  finding.verdict = static_cast<Verdict>(verdict);
  for (std::string name; in >> name;) in >> finding.figures[name];
  return finding;
}

// A forked process has its functions at the same addresses, so a request travels as its bytes.
void Serve(int socket, Rig& rig) {
  for (Request request; recv(socket, &request, sizeof(request), 0) == sizeof(request);) {
    const Finding finding = Carry(request, rig);
    const std::string reply = Encode(finding, rig.step);
    send(socket, reply.data(), reply.size(), MSG_NOSIGNAL);
  }
}

}  // namespace

Worker::Worker(Rig& rig) : rig_(rig) {
  std::array<int, 2> ends{};
  harness::CheckSystemCall(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0,
                           "socketpair");
  pid_ = harness::ForkChild([&] {
    close(ends[0]);
    Serve(ends[1], rig);
  });
  // Before the first request, and so before it can start a server.
  setpgid(pid_, pid_);
  close(ends[1]);
  socket_ = ends[0];
}

Finding Worker::Ask(const Request& request, double seconds) {
  send(socket_, &request, sizeof(request), MSG_NOSIGNAL);
  pollfd reply = {.fd = socket_, .events = POLLIN};
  const int ready = poll(&reply, 1, static_cast<int>(std::min(seconds * 1e3, 2e9)));
  std::string message(1 << 16, '\0');
  const ssize_t size = ready > 0 ? recv(socket_, message.data(), message.size(), 0) : 0;
  if (size > 0) return Decode(message.substr(0, size), rig_.step);

  Kill();
  if (ready > 0) return {Verdict::kFailed, "its process crashed"};
  if (ready < 0) return {Verdict::kFailed, "interrupted"};
  return {Verdict::kSkipped,
          "too slow: no answer in " + std::to_string(static_cast<int>(seconds)) + " s"};
}

void Worker::Kill() {
  if (pid_ == 0) return;
  const pid_t group = std::exchange(pid_, 0);
  kill(-group, SIGKILL);
  while (waitpid(-group, nullptr, 0) > 0 || errno == EINTR) {
  }
  close(socket_);
}

}  // namespace ladder::bench
