// Measures replicas beside the bare cluster that they use and beside a store alone, in one run.
//
// usage: ladder-replica-bench [SECONDS_A_ROW [MEMBERS]]
#include <ladder/ladder.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <deque>
#include <future>
#include <random>
#include <stdexcept>
#include <thread>

#include "common/timing.h"
#include "harness/cluster.h"
#include "harness/must.h"
#include "harness/scratch_folder.h"

namespace ladder::bench {
namespace {

using harness::CheckNats;
using harness::Cluster;
using harness::Must;
using harness::NatsClient;
using Seconds = std::chrono::duration<double>;

class ReplicaBench {
 public:
  ReplicaBench(const std::filesystem::path& folder, Seconds row, uint64_t members)
      : folder_(folder), row_(row), members_(members), cluster_(folder / "brokers", 3) {
    cluster_.AwaitReady();
    // All start from one loaded store, as a deployment with data would.
    const Store seed = Must(Store::Open(folder / "seed"));
    Loader loader = Must(seed.Load("arena", {.op = Op::kAdd}));
    std::mt19937_64 random(1);
    for (uint64_t i = 0; i < members; ++i) Must(loader.Add(Id(i), random() % 1'000'000));
    Must(loader.Finish());
    Must(Backup(seed, folder / "alone"));
    for (std::size_t i = 0; i < 3; ++i) {
      const std::filesystem::path store = folder / ("replica" + std::to_string(i));
      Must(Backup(seed, store));
      ReplicaOptions options = cluster_.OptionsFor("scores", i);
      options.timeout = std::chrono::seconds(20);
      replicas_.push_back(Must(Replica::Open(store, options)));
    }
  }

  void Run() {
    Reads();
    Writes();
    Latencies();
    std::vector<std::string> digests;
    for (const Replica& replica : replicas_) {
      Must(replica.CatchUp());
      digests.push_back(Must(Digest(replica.store())).digest);
    }
    if (std::ranges::count(digests, digests[0]) != 3) throw std::runtime_error("replicas differ");
  }

 private:
  static std::string Id(uint64_t number) {
    return "player" + std::to_string(1'000'000'000 + number);
  }

  Batch Increments(std::mt19937_64& random, int count) const {
    Batch batch;
    for (int i = 0; i < count; ++i) batch.Submit("arena", Id(random() % members_), 1);
    return batch;
  }

  // `work` runs on each thread until its deadline, and says how much it did. The time includes
  // `finish`.
  template <typename Work>
  double Rate(std::size_t threads, const Work& work, const std::function<void()>& finish) {
    const Clock::time_point start = Clock::now();
    const auto deadline = start + std::chrono::duration_cast<Clock::duration>(row_);
    std::vector<std::future<uint64_t>> counts;
    counts.reserve(threads);
    for (std::size_t i = 0; i < threads; ++i) {
      counts.push_back(std::async(std::launch::async, work, i, deadline));
    }
    uint64_t total = 0;
    for (std::future<uint64_t>& count : counts) total += count.get();
    finish();
    return static_cast<double>(total) / SecondsSince(start);
  }

  // To a stream with the same settings and no subscriber, one update's bytes a message.
  double BareRate(std::size_t threads, int window) {
    return Rate(
        threads,
        [&](std::size_t thread, Clock::time_point deadline) {
          const NatsClient client(Cluster::Url(thread % 3));
          jsCtx* stream = client.jet_stream();
          uint64_t sent = 0;
          do {
            for (int i = 0; i < window; ++i, ++sent) {
              CheckNats(js_PublishAsync(stream, "bare", payload_.data(),
                                        static_cast<int>(payload_.size()), nullptr),
                        "publishing");
            }
            jsPubOptions patience{.MaxWait = 20'000};
            CheckNats(js_PublishAsyncComplete(stream, &patience), "publishing");
          } while (Clock::now() < deadline);
          return sent;
        },
        [] {});
  }

  // Until every replica has applied them all.
  double ReplicaRate(std::size_t threads, std::size_t window, int updates) {
    return Rate(
        threads,
        [&](std::size_t thread, Clock::time_point deadline) {
          std::mt19937_64 random(++seed_);
          std::deque<std::future<Result<std::vector<Change>>>> waiting;
          uint64_t done = 0;
          do {
            while (waiting.size() < window && (done == 0 || Clock::now() < deadline)) {
              waiting.push_back(
                  Must(replicas_[thread % 3].WriteAsync(Increments(random, updates))));
            }
            if (waiting.empty()) break;
            done += Must(waiting.front().get()).size();
            waiting.pop_front();
          } while (true);
          return done;
        },
        [&] {
          for (const Replica& replica : replicas_) Must(replica.CatchUp());
        });
  }

  void Writes() {
    const NatsClient client(Cluster::Url(0));
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = "bare";
    config.Replicas = 3;
    CheckNats(js_AddStream(nullptr, client.jet_stream(), &config, nullptr, nullptr), "creating");
    cluster_.LeaderOf("bare");
    std::mt19937_64 random(2);
    payload_ = Must(EncodeWrite(Increments(random, 1)));

    std::puts(
        "\n| writers | bare messages a second | updates a second | ratio | updates a message |");
    std::puts("|---|---|---|---|---|");
    const auto row = [&](const char* name, std::size_t threads, int window, int updates) {
      const double bare = BareRate(threads, window * updates);
      const uint64_t first = replicas_[0].GetState().applied;
      const Clock::time_point start = Clock::now();
      const double rate = ReplicaRate(threads, window, updates);
      const auto messages = static_cast<double>(replicas_[0].GetState().applied - first);
      std::printf("| %s | %.0f | %.0f | %.2f | %.0f |\n", name, bare, rate, rate / bare,
                  rate * SecondsSince(start) / messages);
    };
    row("1 thread, waiting for each", 1, 1, 1);
    row("96 threads, waiting for each", 96, 1, 1);
    row("3 threads, 2,000 writes under way each", 3, 2000, 1);
    row("3 threads, 20 batches of 100 under way each", 3, 20, 100);
  }

  void Latencies() {
    const NatsClient client(Cluster::Url(0));
    const Board elsewhere = Must(replicas_[1].store().OpenBoard("arena"));
    std::vector<double> bare;
    std::vector<double> own;
    std::vector<double> other;
    const auto since = [](Clock::time_point start) { return SecondsSince(start) * 1e6; };
    const Clock::time_point begin = Clock::now();
    do {
      Clock::time_point start = Clock::now();
      CheckNats(js_Publish(nullptr, client.jet_stream(), "bare", payload_.data(),
                           static_cast<int>(payload_.size()), nullptr, nullptr),
                "publishing");
      bare.push_back(since(start));
      Batch batch;
      batch.Submit("arena", "watched", 1);
      start = Clock::now();
      Must(replicas_[0].Write(batch));
      own.push_back(since(start));
      // A write of its own, so that the time is not bounded by the writer's.
      start = Clock::now();
      auto written = Must(replicas_[0].WriteAsync(batch));
      while (Must(elsewhere.ScoreOf("watched")) != Score(2 * own.size())) {
        if (since(start) > 20e6) throw std::runtime_error("a write never became visible");
        std::this_thread::yield();
      }
      other.push_back(since(start));
      Must(written.get());
    } while (Clock::now() - begin < 2 * row_);
    std::puts("\n| microseconds until | median | 99th percentile |\n|---|---|---|");
    const auto row = [](const char* name, const std::vector<double>& times) {
      std::printf("| %s | %.0f | %.0f |\n", name, Quantile(times, 0.5), Quantile(times, 0.99));
    };
    row("a bare publish is acknowledged", bare);
    row("a write returns, visible on its replica", own);
    row("a write is visible on another replica", other);
  }

  double RankMicroseconds(const Board& board, uint64_t seed) const {
    const uint64_t ranks = std::min<uint64_t>(members_, 20'000);
    std::mt19937_64 random(seed);
    const Clock::time_point start = Clock::now();
    for (uint64_t i = 0; i < ranks; ++i) {
      if (!Must(board.Rank(Id(random() % members_)))) throw std::runtime_error("a member is lost");
    }
    return SecondsSince(start) * 1e6 / static_cast<double>(ranks);
  }

  // Short turns, so that both meet the same noise. It leaves every replica's cache warm.
  void Reads() {
    const Store alone = Must(Store::Open(folder_ / "alone"));
    std::vector<Board> boards = {Must(alone.OpenBoard("arena"))};
    for (const Replica& replica : replicas_)
      boards.push_back(Must(replica.store().OpenBoard("arena")));
    for (const Board& board : boards) {
      for (uint64_t offset = 0; offset < members_; offset += 1000) Must(board.Page(offset, 1000));
    }
    std::array<std::vector<double>, 2> times;
    const Clock::time_point start = Clock::now();
    do {
      for (std::size_t i = 0; i < 2; ++i) {
        times[i].push_back(RankMicroseconds(boards[i], times[i].size()));
      }
    } while (Clock::now() - start < 2 * row_);
    const double single = Quantile(times[0], 0.5);
    const double replica = Quantile(times[1], 0.5);
    std::puts("| microseconds a rank | a store alone | a replica | ratio |\n|---|---|---|---|");
    std::printf("| %s members | %.2f | %.2f | %.2f |\n", std::to_string(members_).c_str(), single,
                replica, replica / single);
  }

  const std::filesystem::path folder_;
  const Seconds row_;
  const uint64_t members_;
  Cluster cluster_;
  std::vector<Replica> replicas_;
  std::string payload_;
  std::atomic<uint64_t> seed_ = 100;
};

}  // namespace
}  // namespace ladder::bench

int main(int argc, char** argv) {
  const double seconds = argc > 1 ? std::strtod(argv[1], nullptr) : 3;
  const int64_t members = argc > 2 ? std::strtoll(argv[2], nullptr, 10) : 1'000'000;
  if (argc > 3 || !(seconds > 0 && seconds < 1e6) || members < 1) {
    std::fputs("usage: ladder-replica-bench [SECONDS_A_ROW [MEMBERS]]\n", stderr);
    return 2;
  }
  return ladder::harness::RunInScratchFolder(
      std::filesystem::temp_directory_path(), [&](const std::filesystem::path& folder) {
        ladder::bench::ReplicaBench(folder, ladder::bench::Seconds(seconds), members).Run();
      });
}
