#include "resp/http.h"

#include <arpa/inet.h>

#include <array>
#include <stdexcept>
#include <vector>

#include "common/timing.h"
#include "net/socket.h"

namespace ladder::bench {
namespace {

// How one protocol asks, and where its reply has the member's position.
struct Front {
  const char* before_member;
  const char* after_member;
  const char* before_number;
  char last_byte;
  uint64_t first_position;
};
constexpr Front kResp = {"*3\r\n$8\r\nZREVRANK\r\n$5\r\nboard\r\n$16\r\n", "\r\n", ":", '\n', 0};
constexpr Front kHttp = {"GET /v1/boards/board/members/", " HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n",
                         "\"position\":", '}', 1};

net::Descriptor ConnectToLoopback(uint16_t port) {
  net::Descriptor socket(net::Checked(::socket(AF_INET, SOCK_STREAM, 0)));
  const sockaddr_in address{AF_INET, __builtin_bswap16(port), {inet_addr("127.0.0.1")}};
  net::Checked(connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)));
  return socket;
}

std::vector<uint64_t> AskEach(const Front& front, int socket,
                              const std::vector<std::string>& members, double& seconds) {
  std::vector<uint64_t> positions;
  std::array<char, 4096> buffer{};
  const Clock::time_point start = Clock::now();
  for (const std::string& member : members) {
    net::SendAll(socket, front.before_member + member + front.after_member);
    std::string reply;
    while (!reply.ends_with(front.last_byte))
      reply.append(buffer.data(), net::ReceiveSome(socket, buffer.data(), buffer.size()));
    const std::size_t number = reply.find(':', reply.find(front.before_number)) + 1;
    positions.push_back(std::stoull(reply.substr(number)) - front.first_position);
  }
  seconds += SecondsSince(start);
  return positions;
}

}  // namespace

FrontTimes MeasureFronts(uint16_t resp_port, uint16_t http_port, uint64_t count,
                         const std::function<std::string()>& next_member) {
  const net::Descriptor resp = ConnectToLoopback(resp_port);
  const net::Descriptor http = ConnectToLoopback(http_port);
  double resp_seconds = 0;
  double http_seconds = 0;
  uint64_t done = 0;
  // They take turns at going first, since the second finds the members in the processor's cache.
  for (bool http_first = false; done < count; http_first = !http_first) {
    std::vector<std::string> members(1000);
    for (std::string& member : members) member = next_member();
    std::vector<uint64_t> over_http;
    if (http_first) over_http = AskEach(kHttp, http.get(), members, http_seconds);
    const std::vector<uint64_t> over_resp = AskEach(kResp, resp.get(), members, resp_seconds);
    if (!http_first) over_http = AskEach(kHttp, http.get(), members, http_seconds);
    if (over_http != over_resp) throw std::runtime_error("HTTP and RESP give other positions");
    done += members.size();
  }
  return {resp_seconds * 1e6 / static_cast<double>(done),
          http_seconds * 1e6 / static_cast<double>(done)};
}

}  // namespace ladder::bench
