// An import from a server that answers badly.
#include <poll.h>

#include <thread>

#include "net/socket.h"
#include "resp/fixture.h"

namespace ladder::test {
namespace {

class ImportFaults : public RespTest {
 protected:
  // The server sends these bytes whatever it is asked, and then nothing more.
  Ran ImportFrom(const std::string& replies, const std::string& flags = "") {
    std::filesystem::remove(redis_socket());
    const net::SocketPath path(redis_socket());
    const net::Descriptor listener(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address = {.sun_family = AF_UNIX};
    path.text().copy(address.sun_path, path.text().size());
    net::Checked(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)));
    net::Checked(listen(listener.get(), 1));
    net::Descriptor peer;
    const std::jthread server([&] {
      pollfd watched = {.fd = listener.get(), .events = POLLIN};
      if (poll(&watched, 1, 60'000) != 1) return;
      peer = net::Descriptor(accept(listener.get(), nullptr, nullptr));
      send(peer.get(), replies.data(), replies.size(), MSG_NOSIGNAL);
      shutdown(peer.get(), SHUT_WR);
    });
    return Shell("ladder import scores.db k unix://redis.sock " + flags);
  }

  static std::string Member(std::size_t bytes) {
    return '$' + std::to_string(bytes) + "\r\n" + std::string(bytes, 'm') + "\r\n$1\r\n7\r\n";
  }

  const std::string size_ = "+zset\r\n:2\r\n";
  const std::string scan_ = size_ + "*2\r\n$1\r\n0\r\n";
};

TEST_F(ImportFaults, AreNamedAndMakeNoStore) {
  const std::string foreign = "does not answer as Redis does";
  for (const auto& [replies, reason] : std::vector<std::pair<std::string, std::string>>{
           {"", "closed the connection"},
           {"HTTP/1.1 400 Bad Request\r\n", foreign},
           {'+' + std::string(2 << 20, 'x'), foreign},
           {"-LOADING wait\r\n", "says: LOADING wait"},
           {"+zset\r\n:-1\r\n", foreign},
           {"+zset\r\n$-1\r\n", foreign},
           {size_ + "*3\r\n", foreign},
           {scan_ + "*2\r\n*2\r\n", foreign},
           {scan_ + "*2000000000\r\n" + Member(3), "closed the connection"},
           {scan_ + "*2\r\n" + Member((1 << 20) + 1), "has a member of more than 1 MiB"},
           {scan_ + "*2\r\n" + Member(3 << 20), "has a member of more than 1 MiB"}}) {
    const Ran ran = ImportFrom(replies);
    EXPECT_EQ(ran.exit, 2) << replies.substr(0, 50);
    EXPECT_TRUE(Has(ran.err, reason)) << replies.substr(0, 50);
    EXPECT_FALSE(std::filesystem::exists(folder_ / "scores.db"));
  }
}

TEST_F(ImportFaults, AMemberOfOneMebibyteCanBeSkipped) {
  const Ran ran = ImportFrom(scan_ + "*4\r\n" + Member(1 << 20) + Member(3) + size_, "--skip-bad");
  EXPECT_TRUE(Has(ran.out, "Imported 1 row and skipped 1")) << ran.err;
}

}  // namespace
}  // namespace ladder::test
