// A Redis client for tests, which shares no code with the server's side of the protocol.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "net/socket.h"

namespace ladder::test {

using Request = std::vector<std::string>;

struct Reply {
  char type = 0;
  std::string text;  // Of an aggregate, its announced length.
  std::vector<Reply> items{};
  bool is_null = false;  // As RESP2 has it.

  // As in `[a 1.5 nil]`, with `-` before an error and braces around a map.
  std::string Brief() const;
  // With every type, for a failure's message.
  std::string Full() const;
};

// At spaces.
Request Split(std::string_view line);
std::string Encode(const Request& request);

// Throws if the connection ends, or if nothing comes for a minute.
class Wire {
 public:
  explicit Wire(const std::filesystem::path& socket);
  explicit Wire(uint16_t loopback_port);

  void SendBytes(std::string_view bytes) const { net::SendAll(socket_.get(), bytes); }
  Reply Receive();
  Reply Ask(const Request& request);
  std::string operator()(std::string_view line) { return Ask(Split(line)).Brief(); }
  // Sends all before it reads any.
  std::vector<Reply> Pipeline(const std::vector<Request>& requests);
  // The same, with " | " between the replies.
  std::string Pipe(const std::vector<std::string>& lines);
  // All that comes until the server closes the connection.
  std::string Rest();
  int socket() const { return socket_.get(); }

 private:
  void LimitWaiting() const;
  void ReceiveMore();

  net::Descriptor socket_;
  std::string received_;
  std::size_t taken_ = 0;
};

}  // namespace ladder::test
