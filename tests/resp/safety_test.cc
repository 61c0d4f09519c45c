// Passwords, limits, clients that misbehave, and servers that stop.
#include <poll.h>

#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include "resp/fixture.h"

namespace ladder::test {
namespace {

using Safety = RespTest;
using std::chrono::milliseconds;

TEST_F(Safety, OnlyLoopbackGoesWithoutAPassword) {
  const resp::Server server = Must(resp::Server::Start(store(), {.port = 0}));
  // The port is taken, so that not even a broken guard listens there.
  const std::string port = std::to_string(server.port());
  const Ran ran = Shell("env -u LADDER_PASSWORD ladder serve new.db --bind 0.0.0.0 --port " + port);
  EXPECT_TRUE(Has(ran.err, "give --users or --password-file"));
  for (const char* address : {"0.0.0.0", "::"}) {
    const Status status = resp::Server::Start(store(), {server.port(), address}).status();
    EXPECT_TRUE(Has(status.ToString(), "needs a password")) << address;
  }
  EXPECT_EQ(resp::Server::Start(store(), {}).status().code(), Code::kInvalidArgument);
  EXPECT_TRUE(Has(resp::Server::Start(store(), {.port = 0, .address = "x"}).status().ToString(),
                  "numeric"));
  EXPECT_EQ(Wire(server.port())("PING"), "PONG");
  EXPECT_EQ(resp::Server::Start(store(), {.port = server.port()}).status().code(), Code::kBusy);
}

TEST_F(Safety, ASocketReplacesNoOtherFile) {
  std::ofstream(folder_ / "notes") << "mine";
  EXPECT_FALSE(resp::Server::Start(store(), {.socket = folder_ / "notes"}).ok());
  EXPECT_EQ(std::filesystem::file_size(folder_ / "notes"), 4);
  Serve();
  EXPECT_EQ(resp::Server::Start(store(), {.socket = socket()}).status().code(), Code::kBusy);
  EXPECT_EQ(Wire(socket())("PING"), "PONG");
  server_->Stop();
  EXPECT_FALSE(std::filesystem::exists(socket()));
}

TEST_F(Safety, APasswordGuardsEverything) {
  Wire wire = Serve({.password = "secret"});
  for (const char* line : {"PING", "ZADD k 1 a", "MULTI", "INFO", "HELLO 3", "LADDER.ERASE a"}) {
    EXPECT_TRUE(wire(line).starts_with("-NOAUTH")) << line;
  }
  for (const char* line :
       {"AUTH secre", "AUTH secretsecret", "AUTH ana secret", "HELLO 3 AUTH default Secret"}) {
    EXPECT_TRUE(wire(line).starts_with("-WRONGPASS")) << line;
  }
  EXPECT_TRUE(wire.Ask({"AUTH", ""}).text.starts_with("WRONGPASS"));
  EXPECT_EQ(wire.Pipe({"AUTH secret", "ZADD k 1 a 2 b 3 c 4 d 5 e 6 f"}), "OK | 6");
  EXPECT_TRUE(Has(Wire(socket()).Pipe({"HELLO 3 AUTH default secret", "ZCARD k"}), "} | 6"));

  Wire stranger(socket());
  stranger.SendBytes("*2\r\n$4\r\nAUTH\r\n$100000\r\n");
  EXPECT_TRUE(Has(stranger.Rest(), "at most 16384 bytes"));
}

TEST_F(Safety, AStrangerLosesItsPlace) {
  EXPECT_EQ(Serve({.password = "secret", .patience = milliseconds(50)}).Rest(), "");
}

TEST_F(Safety, AStrangerCannotPileUpErrors) {
  const Wire stranger = Serve({.password = "secret"});
  std::string lines;
  for (int i = 0; i < 1000; ++i) lines += "PING\n";
  // It stops once the server takes no more, with only the kernel's buffers full.
  std::size_t sent = 0;
  pollfd watched = {.fd = stranger.socket(), .events = POLLOUT};
  for (; sent < 5'000'000 && poll(&watched, 1, 200) > 0; sent += lines.size()) {
    stranger.SendBytes(lines);
  }
  EXPECT_LT(sent, 5'000'000);
}

TEST_F(Safety, ABrowserCannotPostCommands) {
  Wire wire = Serve();
  wire.SendBytes("POST / HTTP/1.1\r\nHost: localhost\r\n\r\nZADD k 1 a\r\n");
  wire.Rest();
  EXPECT_EQ(Wire(socket())("DBSIZE"), "0");
}

TEST_F(Safety, ConnectionsAreLimited) {
  std::optional<Wire> first = Serve({.max_connections = 2});
  Wire second(socket());
  EXPECT_EQ(Wire(socket()).Rest(), "-ERR max number of clients reached\r\n");
  first.reset();
  while (!Has(second("INFO clients"), "connected_clients:1")) std::this_thread::yield();
  std::string answer;
  for (int attempt = 0; attempt < 1000 && answer != "+OK\r\n"; ++attempt) {
    Wire third(socket());
    send(third.socket(), "QUIT\n", 5, MSG_NOSIGNAL);
    answer = third.Rest();
  }
  EXPECT_EQ(answer, "+OK\r\n");
}

TEST_F(Safety, RequestsAreLimited) {
  Wire wire = Serve({.max_request_bytes = 100'000});
  const std::string large(99'000, 'x');
  EXPECT_EQ(wire.Ask({"ECHO", large}).text, large);
  const auto queued =
      wire.Pipeline({{"MULTI"}, Split("ZADD k 1 a"), {"ECHO", large}, {"ECHO", large}, {"EXEC"}});
  EXPECT_TRUE(Has(queued[3].text, "too large for one commit"));
  EXPECT_TRUE(Has(queued[4].text, "EXECABORT"));
  EXPECT_EQ(wire("EXISTS k"), "0");

  // What is announced is refused before it comes.
  for (const auto& [bytes, reason] : std::vector<std::pair<std::string, std::string>>{
           {"*2\r\n$4\r\nECHO\r\n$9223372036854775807\r\n", "100000 bytes"},
           {"*2000000000\r\n", "words"},
           {'*' + std::string(100, '1'), "invalid multibulk length"},
           {"*1\r\n$2\r\nPING\r\n", "not as long as it says"},
           {std::string(70'000, 'x'), "too big inline request"}}) {
    Wire other(socket());
    other.SendBytes("PING\r\n" + bytes);
    const std::string rest = other.Rest();
    EXPECT_TRUE(Has(rest, "+PONG\r\n-ERR Protocol error"));
    EXPECT_TRUE(Has(rest, reason));
  }
}

TEST_F(Safety, RepliesAreLimited) {
  LoadNumbered(store(), "k", 5000, 10);
  Wire wire = Serve({.max_unread_bytes = 10'000});
  EXPECT_TRUE(Has(wire("ZRANGE k 0 -1"), "-ERR one reply holds at most 10000 bytes"));
  EXPECT_TRUE(Has(wire("ZPOPMIN k 5000"), "-ERR one reply"));
  EXPECT_TRUE(Has(wire.Pipe({"MULTI", "ZREM k m1", "ZRANGE k 0 -1", "EXEC"}), "-EXECABORT"));
  EXPECT_EQ(wire("ZCARD k"), "5000");
  // Many times the limit is fine for a client that reads.
  EXPECT_EQ(wire.Pipeline(std::vector(300, Split("ZRANGE k 0 499"))).back().items.size(), 500);
}

TEST_F(Safety, AClientThatNeverReadsIsDroppedWithItsWorkUndone) {
  LoadNumbered(store(), "k", 5000, 10);
  Wire deaf = Serve({.max_unread_bytes = 200'000, .patience = milliseconds(300)});
  std::string requests;
  for (int i = 0; i < 500; ++i) requests += "ZRANGE k 0 -1\nZINCRBY served 1 deaf\n";
  deaf.SendBytes(requests);
  Wire other(socket());
  pollfd watched = {.fd = deaf.socket(), .events = POLLRDHUP};
  while (poll(&watched, 1, 10) == 0) ASSERT_EQ(other("ZREVRANK k m999"), "0");
  // Each reply is 50 kB, and the kernel holds a few too.
  EXPECT_LT(std::stoi(other("ZSCORE served deaf")), 30);
}

TEST_F(Safety, APipelineMayBeWrittenWholeBeforeAnyIsRead) {
  const std::string word(10'000, 'x');
  EXPECT_EQ(Serve().Pipeline(std::vector(500, Request{"ECHO", word})).back().text, word);
}

TEST_F(Safety, AWaitingClientHoldsUpNobody) {
  std::promise<void> entered;
  std::promise<void> release;
  LoadNumbered(store(), "k", 3, 3);
  Wire stuck = Serve({.write = [&, first = true](const Batch& batch) mutable {
    if (std::exchange(first, false)) {
      entered.set_value();
      release.get_future().wait();
    }
    return store_->Write(batch);
  }});
  stuck.SendBytes("ZADD k 9 late\n");
  entered.get_future().wait();
  Wire halfway(socket());
  halfway.SendBytes("*2\r\n$5\r\nZCARD\r\n$1");
  Wire queueing(socket());
  queueing.Pipe({"MULTI", "DEL k"});
  EXPECT_EQ(Wire(socket()).Pipe({"ZADD k 1 a", "ZCARD k"}), "1 | 4");

  // Stopping waits for the command that runs, and its client hears of it.
  std::thread stopping([this] { server_->Stop(); });
  EXPECT_EQ(halfway.Rest(), "");
  release.set_value();
  EXPECT_EQ(stuck.Rest(), ":1\r\n");
  stopping.join();
}

TEST_F(Safety, AKilledServerLosesNoAcknowledgedWrite) {
  int64_t acknowledged = 0;
  for (int life = 0; life < 6; ++life) {
    Daemon server = StartCommand();
    Wire wire(socket());
    const int64_t kept = std::stoll(wire("ZCARD log"));
    ASSERT_GE(kept, acknowledged);
    ASSERT_EQ(wire("ZCOUNT log 0 (" + std::to_string(kept)), std::to_string(kept));
    ASSERT_EQ(wire("ZSCORE left n"), wire("ZSCORE right n"));

    std::thread writer([&wire, next = kept]() mutable {
      try {
        for (;; next += 20) {
          std::string bytes = "MULTI\nZINCRBY left 1 n\nZINCRBY right 1 n\nEXEC\n";
          for (int64_t i = next; i < next + 20; ++i) {
            bytes += "ZADD log " + std::to_string(i) + " m" + std::to_string(i) + '\n';
          }
          wire.SendBytes(bytes);
        }
      } catch (const std::system_error&) {
      }
    });
    acknowledged = kept;
    try {
      for (int replies = 0;; ++replies) {
        if (replies == 500 + 777 * life) server.Stop(SIGKILL);
        if (wire.Receive().type == ':') ++acknowledged;
      }
    } catch (const std::system_error&) {
    }
    writer.join();
    ASSERT_GT(acknowledged, kept);
  }
  EXPECT_GE(Must(Must(store().OpenBoard("log")).Size()), acknowledged);
  EXPECT_TRUE(Must(Verify(store())).problems.empty());
}

TEST_F(Safety, SigtermClosesCleanly) {
  std::ofstream(folder_ / "password") << "\xef\xbb\xbfsecret\r\n\r\n";
  Daemon server = StartCommand({"--password-file", folder_ / "password", "--sync"});
  Wire wire(socket());
  EXPECT_EQ(wire.Pipe({"AUTH secret", "ZADD k 1 a"}), "OK | 1");
  EXPECT_TRUE(Has(wire("INFO persistence"), "last_commit:1\r\nsynced_commit:1"));
  EXPECT_EQ(server.Stop(SIGTERM), 0);
  EXPECT_FALSE(std::filesystem::exists(socket()));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "scores.db/live.sock"));
  EXPECT_EQ(store().GetMetrics().checkpointed_commit, 1);
}

TEST_F(Safety, AServerThatCannotStartLeavesNoStore) {
  for (const auto& [line, reason] : std::vector<std::pair<std::string, std::string>>{

           {"LADDER_PASSWORD= ladder serve new.db --socket s", "empty"},
           {"ladder serve new.db --socket s --password-file /dev/null", "one line"},
           {"ladder serve new.db --socket s --password-file none", "No such file"},
           {"ladder serve new.db --socket none/s", "cannot listen"},
           {"ladder serve new.db --port 65536", "65535"}}) {
    const Ran ran = Shell(line);
    EXPECT_EQ(ran.exit, 2) << line;
    EXPECT_TRUE(Has(ran.err, reason));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "new.db")) << line;
  }
}

}  // namespace
}  // namespace ladder::test
