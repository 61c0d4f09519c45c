// A server on loopback that misbehaves in ways that a real broker cannot be told to.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "net/listener.h"
#include "net/socket.h"
#include "support/stores.h"

namespace ladder::test {

class FakeBroker {
 public:
  static constexpr std::string_view kTlsGreeting =
      "INFO {\"tls_required\":true,\"max_payload\":1048576}\r\n";

  // `serve` gets each connection, which then stays open and silent until the client closes it.
  explicit FakeBroker(std::function<void(int socket)> serve)
      : listener_({.serve =
                       [serve = std::move(serve)](int socket) {
                         serve(socket);
                         for (char byte = 0;;) net::ReceiveSome(socket, &byte, 1);
                       },
                   .max_connections = 16}),
        port_(Must(listener_.ListenOnPort("127.0.0.1", 0))) {
    listener_.Start();
  }

  std::string url() const { return "tls://127.0.0.1:" + std::to_string(port_); }

 private:
  net::Listener listener_;
  uint16_t port_;
};

}  // namespace ladder::test
