#include "resp/wire.h"

#include <netinet/in.h>

#include <array>
#include <sstream>
#include <stdexcept>

namespace ladder::test {

std::string Reply::Brief() const {
  if (type == '_' || is_null) return "nil";
  if (type == '-') return '-' + text;
  if (type != '*' && type != '%' && type != '~') return text;
  std::string inside;
  for (const Reply& item : items) inside += (&item == items.data() ? "" : " ") + item.Brief();
  return type == '%' ? '{' + inside + '}' : '[' + inside + ']';
}

std::string Reply::Full() const {
  std::string full = type + (is_null ? "null" : text);
  for (const Reply& item : items) full += " (" + item.Full() + ')';
  return full;
}

Request Split(std::string_view line) {
  Request request;
  std::istringstream words{std::string(line)};
  for (std::string word; words >> word;) request.push_back(word);
  return request;
}

std::string Encode(const Request& request) {
  std::string bytes = '*' + std::to_string(request.size()) + "\r\n";
  for (const std::string& word : request) {
    bytes.append("$")
        .append(std::to_string(word.size()))
        .append("\r\n")
        .append(word)
        .append("\r\n");
  }
  return bytes;
}

Wire::Wire(const std::filesystem::path& socket) : socket_(net::SocketPath(socket).Connect()) {
  LimitWaiting();
}

Wire::Wire(uint16_t loopback_port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address = {AF_INET, htons(loopback_port), {htonl(INADDR_LOOPBACK)}};
  net::Checked(connect(socket(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)));
  LimitWaiting();
}

void Wire::LimitWaiting() const {
  const timeval limit = {.tv_sec = 60};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    net::Checked(setsockopt(socket(), SOL_SOCKET, option, &limit, sizeof(limit)));
  }
}

void Wire::ReceiveMore() {
  received_.erase(0, std::exchange(taken_, 0));
  std::array<char, 64 << 10> chunk;
  received_.append(chunk.data(), net::ReceiveSome(socket(), chunk.data(), chunk.size()));
}

Reply Wire::Receive() {
  std::size_t end = 0;
  while ((end = received_.find("\r\n", taken_)) == std::string::npos) ReceiveMore();
  Reply reply = {received_[taken_], received_.substr(taken_ + 1, end - taken_ - 1)};
  taken_ = end + 2;
  if (std::string_view("+-:,_").find(reply.type) != std::string_view::npos) return reply;
  const int64_t length = std::stoll(reply.text);
  reply.is_null = length < 0;
  if (reply.is_null) return reply;
  if (reply.type == '$' || reply.type == '=') {
    while (std::ssize(received_) - static_cast<int64_t>(taken_) < length + 2) ReceiveMore();
    reply.text = received_.substr(taken_, length);
    if (received_.compare(taken_ + length, 2, "\r\n") != 0) throw std::runtime_error("no line end");
    taken_ += length + 2;
    return reply;
  }
  for (int64_t left = reply.type == '%' ? 2 * length : length; left > 0; --left) {
    reply.items.push_back(Receive());
  }
  return reply;
}

Reply Wire::Ask(const Request& request) {
  SendBytes(Encode(request));
  return Receive();
}

std::vector<Reply> Wire::Pipeline(const std::vector<Request>& requests) {
  std::string bytes;
  for (const Request& request : requests) bytes += Encode(request);
  SendBytes(bytes);
  std::vector<Reply> replies(requests.size());
  for (Reply& reply : replies) reply = Receive();
  return replies;
}

std::string Wire::Pipe(const std::vector<std::string>& lines) {
  std::vector<Request> requests;
  requests.reserve(lines.size());
  for (const std::string& line : lines) requests.push_back(Split(line));
  std::string text;
  for (const Reply& reply : Pipeline(requests)) text += (text.empty() ? "" : " | ") + reply.Brief();
  return text;
}

std::string Wire::Rest() {
  std::string rest;
  try {
    while (true) {
      rest += received_.substr(std::exchange(taken_, received_.size()));
      ReceiveMore();
    }
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::connection_reset) throw;
  }
  return rest;
}

}  // namespace ladder::test
