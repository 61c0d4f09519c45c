#include "harness/dialogue.h"

#include <sys/socket.h>

#include <array>
#include <utility>

namespace ladder::harness {

Dialogue::Dialogue(std::vector<std::string> arguments, std::filesystem::path log) {
  std::array<int, 2> ends{};
  CheckSystemCall(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0,
                  "socketpair");
  socket_.reset(fdopen(ends[0], "r"));
  const decltype(socket_) far_end(fdopen(ends[1], "r"), std::fclose);
  CheckSystemCall(socket_ && far_end, "fdopen");
  process_.emplace(std::move(arguments), std::move(log), ends[1]);
}

std::optional<std::string> Dialogue::ReadLine() {
  std::string line;
  for (int byte = 0; (byte = std::getc(socket_.get())) != EOF; line += static_cast<char>(byte)) {
    if (byte == '\n') return line;
  }
  return std::nullopt;
}

std::string Dialogue::Ask(const std::string& line) {
  const std::string bytes = line + '\n';
  send(fileno(socket_.get()), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (std::optional<std::string> answer = ReadLine()) return *std::move(answer);
  process_->Wait();
  throw std::runtime_error("a process ended without answering " + line);
}

}  // namespace ladder::harness
