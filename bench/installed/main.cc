// A second opinion on the figures for a cached board, written as a user would write it. It shares
// no contender, workload or timed loop with ladder-bench.
#include <ladder/ladder.h>
#include <unistd.h>

#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
#include <iomanip>
#include <iostream>
#include <random>
#include <unordered_map>

#include "common/apart.h"
#include "common/redis_connection.h"
#include "common/usage.h"
#include "harness/must.h"
#include "harness/scratch_folder.h"

namespace ladder::bench {
namespace {

namespace fs = std::filesystem;
using harness::Must;

constexpr int kUpdatesInBatch = 100;

struct Costs {
  double batched_us = 0;
  double single_us = 0;
  double find_us = 0;
  double peak_mib = 0;
  uint64_t sum_of_places = 0;
};

// The same players and scores for every contender.
class Players {
 public:
  explicit Players(uint64_t count) : count_(count) {}

  uint64_t count() const { return count_; }
  static std::string Id(uint64_t number) { return "player:" + std::to_string(number); }
  std::string AnyId() { return Id(random_() % count_); }
  int64_t AnyScore() { return static_cast<int64_t>(random_() % 1'000'000'000); }

 private:
  uint64_t count_;
  std::mt19937_64 random_{1};
};

class InLadder {
 public:
  InLadder(const fs::path& folder, Players& players)
      : store_(Must(Store::Open(folder, {.memory_budget_bytes = std::size_t{4} << 30}))),
        board_(Must(store_.OpenBoard("arena", {}))) {
    Loader loader = Must(store_.Load("arena", {}));
    for (uint64_t i = 0; i < players.count(); ++i) {
      Must(loader.Add(Players::Id(i), players.AnyScore()));
    }
    Must(loader.Finish());
    for (uint64_t offset = 0; offset < players.count(); offset += 1000) {
      Must(board_.Page(offset, 1000));
    }
  }

  void Set(const std::string& id, int64_t score) { Must(board_.Submit(id, score)); }
  void Queue(const std::string& id, int64_t score) { batch_.Submit(board_, id, score); }
  void Commit() {
    Must(store_.Write(batch_));
    batch_.Clear();
  }
  uint64_t RankAndPosition(const std::string& id) const {
    const Standing row = Must(board_.Find(id)).value();
    return row.rank + row.position;
  }

 private:
  Store store_;
  Board board_;
  Batch batch_;
};

class InPbds {
 public:
  InPbds(const fs::path& /*folder*/, Players& players) {
    keys_.reserve(players.count());
    for (uint64_t i = 0; i < players.count(); ++i) Set(Players::Id(i), players.AnyScore());
  }

  void Set(const std::string& id, int64_t score) {
    const auto [member, is_new] = keys_.try_emplace(id);
    if (!is_new && member->second.first == -score) return;
    if (!is_new) tree_.erase(member->second);
    member->second = {-score, ++arrivals_};
    tree_.insert({member->second, &member->first});
  }
  void Queue(const std::string& id, int64_t score) { Set(id, score); }
  static void Commit() {}
  uint64_t RankAndPosition(const std::string& id) const {
    const Key key = keys_.at(id);
    return 1 + tree_.order_of_key({key.first, 0}) + 1 + tree_.order_of_key(key);
  }

 private:
  using Key = std::pair<int64_t, uint64_t>;

  std::unordered_map<std::string, Key> keys_;
  __gnu_pbds::tree<Key, const std::string*, std::less<>, __gnu_pbds::rb_tree_tag,
                   __gnu_pbds::tree_order_statistics_node_update>
      tree_;
  uint64_t arrivals_ = 0;
};

template <typename Step>
double MicrosecondsEach(uint64_t steps, const Step& step) {
  const Clock::time_point start = Clock::now();
  for (uint64_t i = 1; i <= steps; ++i) step(i);
  return SecondsSince(start) * 1e6 / static_cast<double>(steps);
}

template <typename Contender>
Costs MeasureCosts(const fs::path& folder, uint64_t members) {
  Players players(members);
  Contender board(folder, players);
  const uint64_t steps = members / 4;
  const auto batched = [&](uint64_t step) {
    const std::string id = players.AnyId();
    board.Queue(id, players.AnyScore());
    if (step % kUpdatesInBatch == 0 || step == steps) board.Commit();
  };
  MicrosecondsEach(steps, batched);

  Costs costs;
  costs.batched_us = MicrosecondsEach(steps, batched);
  costs.single_us = MicrosecondsEach(steps, [&](uint64_t /*step*/) {
    const std::string id = players.AnyId();
    board.Set(id, players.AnyScore());
  });
  costs.find_us = MicrosecondsEach(steps, [&](uint64_t /*step*/) {
    costs.sum_of_places += board.RankAndPosition(players.AnyId());
  });
  costs.peak_mib = ReadMemory(getpid()).at("peak_rss_mib");
  return costs;
}

double MebibytesInValkey(const fs::path& folder, uint64_t members) {
  const fs::path socket = folder / "socket";
  harness::Process server(RedisCommandLine("valkey-server", folder, socket), folder / "log");
  server.WaitUntil([&] { return RedisConnection(socket).connected(); });
  RedisConnection connection(socket);
  Players players(members);
  for (uint64_t i = 0, unanswered = 0; i < members; ++i) {
    connection.Send({"ZADD", "arena", std::to_string(players.AnyScore()), Players::Id(i)});
    if (++unanswered < 1000 && i + 1 < members) continue;
    for (; unanswered > 0; --unanswered) connection.Receive();
  }
  return ReadMemory(server.pid()).at("peak_rss_mib");
}

void CompareCosts(const fs::path& folder, uint64_t members) {
  const Costs ours = RunApart([&] { return MeasureCosts<InLadder>(folder / "store", members); });
  const Costs pbds = RunApart([&] { return MeasureCosts<InPbds>(folder, members); });
  if (ours.sum_of_places != pbds.sum_of_places) throw std::runtime_error("the ranks differ");

  std::cout << std::fixed << std::setprecision(2) << "| " << members
            << " members | Ladder | peer | peer / Ladder |\n|---|---:|---:|---:|\n";
  const auto print = [](const char* what, double ladder, double peer) {
    std::cout << "| " << what << " | " << ladder << " | " << peer << " | " << peer / ladder
              << " |\n";
  };
  print("rank and position, µs, beside pb_ds", ours.find_us, pbds.find_us);
  print("a single update, µs, beside pb_ds", ours.single_us, pbds.single_us);
  print("an update in a batch, µs, beside pb_ds", ours.batched_us, pbds.batched_us);
  if (!harness::FindProgram("valkey-server")) return;
  print("peak resident MiB, beside Valkey", ours.peak_mib, MebibytesInValkey(folder, members));
}

}  // namespace
}  // namespace ladder::bench

int main(int argc, char** argv) {
  return ladder::harness::RunInScratchFolder("/var/tmp", [&](const std::filesystem::path& folder) {
    const uint64_t members = argc > 1 ? std::stoull(argv[1]) : 10'000'000;
    if (members < 100) throw std::invalid_argument("a board must have 100 members or more");
    ladder::bench::CompareCosts(folder, members);
  });
}
