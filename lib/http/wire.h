// HTTP/1.1 on one connection, with its limits. The only code that names Boost.Beast.
#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "http/message.h"
#include "ladder/http.h"
#include "net/stream.h"

namespace ladder::http {

inline constexpr std::size_t kMaxHeaderBytes = 32 << 10;

// A client that has gone, or is too slow to read, is a std::system_error.
class Wire {
 public:
  Wire(net::Stream& stream, const ServerOptions& options);
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire();

  net::Stream& stream() const { return stream_; }

  // Null once the connection is over. Throws Rejection for a request that is malformed, too large
  // or too slow, which ends the connection too.
  const Incoming* Read();
  void Send(const Response& response);

  // Begins a response of server-sent events, which lasts as long as the connection.
  void BeginEvents();
  void SendBytes(std::string_view bytes);

 private:
  struct Reader;

  std::string Head(const Response& response) const;

  net::Stream& stream_;
  const ServerOptions& options_;
  const std::unique_ptr<Reader> reader_;
  Incoming incoming_;
  bool keep_alive_ = true;
  bool head_only_ = false;
};

}  // namespace ladder::http
