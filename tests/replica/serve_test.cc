// Redis clients of a replica whose broker is away.
#include <ladder/resp.h>

#include <atomic>
#include <csignal>
#include <memory>
#include <optional>
#include <thread>

#include "harness/cluster.h"
#include "ladder_binary.h"
#include "replica/fake_broker.h"
#include "replica/helpers.h"
#include "resp/wire.h"

namespace ladder::test {
namespace {

using namespace std::chrono_literals;
using harness::Await;
using harness::Cluster;

class ServedReplica : public testing::Test {
 protected:
  // A server in this process, on a port and on a Unix socket.
  void Serve(std::chrono::milliseconds write_timeout) {
    ReplicaOptions options = broker_.OptionsFor("scores");
    options.timeout = 1min;
    replica_ = Must(Replica::Open(folder_ / "a", options));
    const auto write = [this](const Batch& batch, const WriteOptions& write_options, auto deadline,
                              const auto& disconnected) {
      ++begun_;
      auto result = replica_->WriteUntil(batch, deadline, disconnected, write_options);
      ++ended_;
      return result;
    };
    server_ = Must(resp::Server::Start(
        replica_->store(),
        {.port = 0, .socket = socket_, .write_until = write, .write_timeout = write_timeout}));
  }
  void StopBroker() {
    broker_.Stop(0, SIGTERM);
    Await("the replica to notice", [&] { return !replica_->GetState().trouble.ok(); });
  }

  std::unique_ptr<harness::Process> StartCommand(std::vector<std::string> flags) {
    flags.insert(flags.begin(),
                 {LADDER_BINARY, "serve", folder_ / "a", "--socket", socket_, "--stream", "scores",
                  "--stream-copies", "1", "--nats", Cluster::Url(0)});
    auto process = std::make_unique<harness::Process>(flags, folder_ / "serve.log");
    process->WaitUntil([&] {
      // The file appears a moment before the server listens.
      try {
        return Wire(socket_)("PING").find("PONG") != std::string::npos;
      } catch (const std::exception&) {
        return false;
      }
    });
    return process;
  }

  static testing::AssertionResult Says(const std::string& reply, std::string_view words) {
    return testing::AssertionResult(reply.find(words) != std::string::npos) << reply;
  }

  ScratchFolder folder_;
  const std::filesystem::path socket_ = folder_ / "ladder.sock";
  Cluster broker_{folder_ / "brokers", 1};
  std::atomic<int> begun_ = 0;
  std::atomic<int> ended_ = 0;
  std::optional<Replica> replica_;
  std::optional<resp::Server> server_;
};

TEST_F(ServedReplica, AWriteThatWasUnsentWhenItsClientLeftIsNeverApplied) {
  Serve(1min);
  StopBroker();
  const std::string increment = Encode(Split("ZINCRBY arena 1 ana"));
  // The second write is still in its connection's buffer when the client leaves.
  const std::string pipeline = increment + Encode({"PING"}) + increment;
  {
    const Wire by_port(server_->port());
    const Wire by_socket(socket_);
    by_port.SendBytes(increment);
    by_socket.SendBytes(pipeline);
    Await("both writes to wait", [&] { return begun_ == 2; });
  }
  Wire retry(server_->port());
  retry.SendBytes(increment);
  broker_.Start(0);
  EXPECT_EQ(retry.Receive().Brief(), "1");
  Await("every write to end", [&] { return ended_ == 4; });
  EXPECT_EQ(retry("ZINCRBY arena 0 ana"), "1");
}

TEST_F(ServedReplica, EndingOnlyItsOutputDisconnectsATcpClient) {
  Serve(1min);
  StopBroker();
  Wire by_port(server_->port());
  Wire by_socket(socket_);
  for (const Wire* wire : {&by_port, &by_socket}) {
    wire->SendBytes(Encode(Split("ZINCRBY arena 1 ana")));
    shutdown(wire->socket(), SHUT_WR);
  }
  broker_.Start(0);
  EXPECT_TRUE(Says(by_port.Receive().Brief(), "has not landed and will not: its client had gone"));
  EXPECT_EQ(by_socket.Receive().Brief(), "1");
}

TEST_F(ServedReplica, EveryRequestWorks) {
  const auto command = StartCommand({"--scripts", "--write-timeout-ms", "5000"});
  Wire wire(socket_);
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"LADDER.CREATE b SCORE wins SCORE lap:low:time OP add KEEP-HISTORY 1d FEED", "name b"},
           {"LADDER.SUBMIT b ana 1 1:00 METADATA m REQUEST-ID r", "score 1,1:00.000"},
           {"LADDER.SUBMIT b ana 1 1:00 METADATA m REQUEST-ID r", "score 1,1:00.000"},
           {"LADDER.SUBMIT b bo 0 1", "rank 2"},
           {"LADDER.REMOVE-RANGE b FIRST 2", "removed 1"},
           {"LADDER.REVERT b TO 1h MEMBER bo", "reverted 0"},
           {"LADDER.SEAL b", "sealed b"},
           {"LADDER.PAYOUT b TIER gold=rank:1", "tier gold"},
           {"LADDER.ACK b 1", "acknowledged 1"},
           {"LADDER.DROP b", "dropped b"},
           {"LADDER.DROP b", "-ERR"},
           {"LADDER.CREATE poll VOTES one-choice BALLOT x,y", "size 2"},
           {"LADDER.VOTE.CAST poll ana x", "tally 1"},
           {"LADDER.SEASON.CREATE cup DIVISIONS bronze,gold PROMOTE 1", "cup@1"},
           {"ZADD cup 1 ana", "1"},
           {"LADDER.SEASON.CLOSE cup 1", "closed"},
           {"LADDER.SEASON.SEAL cup 1", "sealed"},
           {"LADDER.SEASON.PAYOUT cup 1 TIER up=rank:1", "tier up"},
           {"LADDER.SEASON.ACK cup 1 1", "paid"},
           {"LADDER.SEASON.DROP cup", "dropped cup"},
           {"LADDER.GROUP ana land NZ", "inserted"},
           {"LADDER.PURGE", "purged 1"},
           {"LADDER.REPAIR", "sound 1"},
           {"LADDER.VERIFY", "problems []"},
           {"HSET names ana Ana", "1"},
           {"EVAL return(redis.call('hget','names','ana')) 0", "Ana"},
           {"EVAL return(redis.call('del','names')) 0", "its scripts can only read"},
           {"HINCRBY names n 1", "read and write in one step"},
           {"WATCH names", "cannot watch"}}) {
    EXPECT_TRUE(Says(wire(line), words)) << line;
  }
  wire("SUBSCRIBE ladder:feed:0");
  EXPECT_TRUE(Says(wire.Receive().Brief(), "created"));
}

TEST_F(ServedReplica, StoppingTheServerIsNoDisconnection) {
  const Store store = Must(Store::Open(folder_ / "a"));
  std::atomic<bool> stopping = false;
  const auto write = [&](const Batch& batch, const WriteOptions&, auto, const auto& disconnected) {
    ++begun_;
    stopping.wait(false);
    EXPECT_FALSE(disconnected());
    return store.Write(batch);
  };
  const resp::Server server = Must(resp::Server::Start(store, {.port = 0, .write_until = write}));
  Wire writer(server.port());
  writer.SendBytes(Encode(Split("ZINCRBY arena 1 ana")));
  Await("the write to wait", [&] { return begun_ == 1; });
  Wire idle(server.port());
  EXPECT_EQ(idle("PING"), "PONG");
  const std::jthread stopper([&] { server.Stop(); });
  EXPECT_EQ(idle.Rest(), "");
  stopping = true;
  stopping.notify_all();
  EXPECT_EQ(writer.Receive().Brief(), "1");
}

TEST_F(ServedReplica, APipelineWaitsForOneTimeout) {
  Serve(1s);
  StopBroker();
  Wire wire(socket_);
  // More than the server reads at once. The reads keep the writes from sharing a commit.
  std::vector<Request> requests;
  for (int i = 0; i < 1000; ++i)
    requests.insert(requests.end(), {Split("ZINCRBY arena 1 ana"), {"PING"}});
  const std::vector<Reply> replies = wire.Pipeline(requests);
  EXPECT_TRUE(Says(replies[0].text, "has not landed and will not: it timed out"));
  for (std::size_t i = 2; i < replies.size(); i += 2)
    ASSERT_TRUE(Says(replies[i].text, "has not landed"));
  EXPECT_EQ(begun_, 1);

  broker_.Start(0);
  Must(replica_->CatchUp());
  EXPECT_EQ(wire("ZINCRBY arena 1 ana"), "1");
}

TEST_F(ServedReplica, TheCommandAnswersBeforeClientsGiveUpUnlessToldOtherwise) {
  for (const auto& [flags, milliseconds] : std::vector<std::pair<std::vector<std::string>, int>>{
           {{}, 1500},
           {{"--timeout", "3s"}, 3000},
           {{"--timeout", "3s", "--write-timeout-ms", "700"}, 700}}) {
    const auto server = StartCommand(flags);
    Wire wire(socket_);
    broker_.Stop(0, SIGTERM);
    Await("INFO to say why", [&] {
      return static_cast<bool>(Says(wire("INFO replication"), "stream_link_error:connecting to"));
    });
    EXPECT_TRUE(Says(wire("INFO replication"), "stream_link_status:down"));
    const std::string reply = wire("ZINCRBY arena 1 ana");
    constexpr std::string_view kWords = "has not landed and will not: it timed out after ";
    ASSERT_TRUE(Says(reply, kWords));
    // The limit that was applied, less what had passed when the replica got the write.
    EXPECT_NEAR(std::stoi(reply.substr(reply.find(kWords) + kWords.size())), milliseconds,
                milliseconds / 3.0);
    server->Stop(SIGTERM);
    broker_.Start(0);
  }
}

TEST_F(ServedReplica, SigtermEndsTheCommandDuringASilentHandshake) {
  std::atomic<bool> greeted = false;
  const FakeBroker silent([&](int socket) {
    net::SendAll(socket, FakeBroker::kTlsGreeting);
    greeted = true;
  });
  const auto server = StartCommand({"--nats", silent.url()});
  broker_.Stop(0, SIGKILL);
  Await("a handshake", [&] { return greeted.load(); });
  kill(server->pid(), SIGTERM);
  EXPECT_NO_THROW(server->Wait());

  greeted = false;
  harness::Process opening({LADDER_BINARY, "serve", folder_ / "b", "--socket", socket_, "--stream",
                            "scores", "--nats", silent.url(), "--timeout", "1h"},
                           folder_ / "opening.log");
  opening.WaitUntil([&] { return greeted.load(); });
  kill(opening.pid(), SIGTERM);
  EXPECT_NO_THROW(opening.Wait());
}

}  // namespace
}  // namespace ladder::test
