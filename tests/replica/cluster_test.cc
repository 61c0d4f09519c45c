// Three brokers and three `ladder serve` replicas, each a process that gets killed.
#include <array>
#include <atomic>
#include <csignal>
#include <fstream>
#include <memory>
#include <set>
#include <thread>

#include "harness/cluster.h"
#include "ladder_binary.h"
#include "replica/helpers.h"
#include "resp/wire.h"

namespace ladder::test {
namespace {

using harness::Await;
using harness::Cluster;
using harness::Process;

// What one client was told. Each write adds 1 to a member of its own and 1 to a common total.
struct ClientHistory {
  std::vector<std::string> acknowledged;
  std::vector<std::string> refused;
  std::vector<std::string> unknown;
  std::vector<std::string> totals;
};

class ThreeNodes : public testing::Test {
 protected:
  ThreeNodes() {
    cluster_.AwaitReady();
    for (std::size_t i = 0; i < 3; ++i) Serve(i);
  }

  std::filesystem::path PathOf(std::size_t replica, const char* ending) const {
    return folder_ / (std::to_string(replica) + ending);
  }

  void Serve(std::size_t replica) {
    std::vector<std::string> words = {
        LADDER_BINARY, "serve",    PathOf(replica, ".db"),  "--stream",
        "scores",      "--socket", PathOf(replica, ".sock")};
    for (const std::string& url : cluster_.OptionsFor("scores", replica).broker.urls) {
      words.insert(words.end(), {"--nats", url});
    }
    remove(PathOf(replica, ".sock"));
    servers_[replica] = std::make_unique<Process>(words, PathOf(replica, ".log"));
    servers_[replica]->WaitUntil([&] { return exists(PathOf(replica, ".sock")); });
  }

  // What a command prints.
  std::string Ladder(std::vector<std::string> words) const {
    words.insert(words.begin(), LADDER_BINARY);
    remove(folder_ / "out");
    Process(words, folder_ / "out").Wait();
    std::ostringstream text;
    text << std::ifstream(folder_ / "out").rdbuf();
    return text.str();
  }

  void Write(std::size_t client, const std::stop_token& stop, ClientHistory& history) {
    const std::size_t replica = client % 3;
    std::optional<Wire> wire;
    for (uint64_t i = 0; !stop.stop_requested(); ++i) {
      const std::string member = std::to_string(client) + '-' + std::to_string(i);
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      try {
        if (!wire) wire.emplace(PathOf(replica, ".sock"));
        const Reply reply = wire->Pipeline({{"MULTI"},
                                            {"ZINCRBY", "arena", "1", member},
                                            {"ZINCRBY", "sums", "1", "total"},
                                            {"EXEC"}})
                                .back();
        if (reply.items.size() == 2) {
          history.acknowledged.push_back(member);
          history.totals.push_back(reply.items[1].text);
          ++acknowledged_[replica];
        } else {
          const bool never = reply.text.find("has not landed") != std::string::npos;
          (never ? history.refused : history.unknown).push_back(member);
        }
      } catch (const std::exception&) {
        if (wire) history.unknown.push_back(member);
        wire.reset();
      }
    }
  }

  void AwaitWritesEverywhere(const std::string& when) {
    for (std::size_t i = 0; i < 3; ++i) {
      const uint64_t target = acknowledged_[i] + 50;
      Await("writes at replica " + std::to_string(i) + ' ' + when, [&] {
        // It throws, with the replica's last words, if the replica has stopped.
        bool looked = false;
        servers_[i]->WaitUntil([&] { return std::exchange(looked, true); });
        return acknowledged_[i] >= target;
      });
    }
  }

  ScratchFolder folder_;
  Cluster cluster_{folder_ / "brokers", 3};
  std::array<std::unique_ptr<Process>, 3> servers_;
  std::array<std::atomic<uint64_t>, 3> acknowledged_{};
};

TEST_F(ThreeNodes, EveryAcknowledgedIncrementCountsOnceThroughKills) {
  std::array<ClientHistory, 6> histories;
  {
    std::vector<std::jthread> clients;
    for (std::size_t i = 0; i < histories.size(); ++i) {
      clients.emplace_back([&, i](const std::stop_token& stop) { Write(i, stop, histories[i]); });
    }
    AwaitWritesEverywhere("at first");
    for (std::size_t round = 0; round < 3; ++round) {
      // The stream's leader twice, and a follower in between.
      const std::size_t broker = (cluster_.LeaderOf("scores") + round % 2) % 3;
      cluster_.Stop(broker, SIGKILL);
      servers_[round]->Stop(SIGKILL);
      Serve(round);
      AwaitWritesEverywhere("with a broker down");
      cluster_.Start(broker);
      servers_[(round + 1) % 3]->Stop(SIGKILL);
      Serve((round + 1) % 3);
      AwaitWritesEverywhere("with the broker back");
    }
    for (std::jthread& client : clients) client.request_stop();
  }

  // Once each replica's own last write has landed, no earlier one of its writes can.
  for (std::size_t i = 0; i < 6; ++i) {
    Wire wire(PathOf(i % 3, ".sock"));
    Await("a last write", [&] { return !wire("ZINCRBY sums 0 total").starts_with('-'); });
  }
  Wire wire(PathOf(0, ".sock"));
  EXPECT_NE(wire("INFO replication").find("stream_link_status:up"), std::string::npos);
  EXPECT_TRUE(wire("ZPOPMAX arena").starts_with("-ERR"));
  const std::string inspection = Ladder({"inspect", PathOf(0, ".db")});
  for (const auto& server : servers_) server->Stop(SIGTERM);

  std::vector<Store> stores;
  for (std::size_t i = 0; i < 3; ++i) stores.push_back(Must(Store::Open(PathOf(i, ".db"))));
  const std::vector<Standing> rows = ScanAll(Must(stores[0].OpenBoard("arena")));
  for (const Store& store : stores) {
    EXPECT_TRUE(ScanAll(Must(store.OpenBoard("arena"))) == rows);
    const std::string line = "Digest " + Must(Digest(store)).digest + " at position ";
    EXPECT_NE(inspection.find(line), std::string::npos) << inspection;
    EXPECT_EQ(Must(Verify(store)).problems, std::vector<std::string>());
  }
  std::set<std::string> landed;
  for (const Standing& row : rows) {
    ASSERT_EQ(row.score[0].AsDouble(), 1) << row.member;
    landed.insert(row.member);
  }
  const Score total = Must(Must(stores[0].OpenBoard("sums")).ScoreOf("total")).value();
  EXPECT_EQ(total[0].AsDouble(), landed.size());
  std::set<std::string> totals;
  std::array<std::size_t, 3> counts{};
  for (const ClientHistory& history : histories) {
    for (const std::string& member : history.acknowledged)
      ASSERT_EQ(landed.erase(member), 1U) << member;
    for (const std::string& member : history.refused)
      ASSERT_FALSE(landed.contains(member)) << member;
    for (const std::string& member : history.unknown) landed.erase(member);
    for (const std::string& seen : history.totals) ASSERT_TRUE(totals.insert(seen).second) << seen;
    counts = {counts[0] + history.acknowledged.size(), counts[1] + history.refused.size(),
              counts[2] + history.unknown.size()};
  }
  EXPECT_TRUE(landed.empty());
  std::cout << counts[0] << " acknowledged, " << counts[1] << " refused, " << counts[2]
            << " unknown\n";

  Must(stores[0].Close());
  Ladder({"detach", PathOf(0, ".db")});
  Ladder({"submit", PathOf(0, ".db"), "arena", "ana", "1"});
}

}  // namespace
}  // namespace ladder::test
