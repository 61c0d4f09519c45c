// Measures how long jobs grow with their size, and how long they make unrelated calls wait.
// It uses only what the first release offers, so that it can measure that too.
#include <gflags/gflags.h>
#include <ladder/resp.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <sstream>

#include "common/apart.h"
#include "common/usage.h"
#include "common/workload.h"
#include "harness/must.h"
#include "harness/scratch_folder.h"
#include "stalls/bystanders.h"
#include "stalls/jobs.h"

DEFINE_string(jobs, "", "Only these, such as rollover,verify,loaders");
DEFINE_double(scale, 1, "Multiplies every size");
DEFINE_uint64(memory, 64, "The store's budget in MiB");
DEFINE_string(scratch, "/var/tmp", "A folder on the disk to measure");

namespace ladder::bench {
namespace {

namespace fs = std::filesystem;
using harness::Must;

constexpr double kMostFsyncs = 100;
constexpr std::string_view kLoadersJob = "loaders";

uint64_t Scaled(uint64_t size) {
  return std::max<uint64_t>(1, static_cast<uint64_t>(static_cast<double>(size) * FLAGS_scale));
}

// A store with a clock that jobs move, and a Redis client of it.
class ServedStore {
 public:
  ServedStore(const fs::path& folder, uint64_t size)
      : store_(Must(Store::Open(folder / "store", {.memory_budget_bytes = FLAGS_memory << 20,
                                                   .clock = [this] { return clock_.load(); }}))),
        server_(Must(resp::Server::Start(store_, {.socket = folder / "socket"}))),
        redis_(folder / "socket"),
        size_(size) {}

  JobSetting setting() { return {store_, redis_, clock_, size_}; }

  void Close() const {
    server_.Stop();
    Must(store_.Close());
  }

 private:
  std::atomic<Time> clock_ = kStartTime;
  Store store_;
  resp::Server server_;
  RedisConnection redis_;
  uint64_t size_;
};

struct JobCost {
  double seconds = 0;
  Waits waits;
  double peak_mib = 0;
  double close_seconds = 0;
};

JobCost RunJob(const StallJob& job, uint64_t size, const fs::path& folder) {
  ServedStore served(folder, size);
  const JobSetting setting = served.setting();
  JobCost cost;
  Bystanders bystanders(setting.store);
  const Clock::time_point start = Clock::now();
  job.run(setting);
  const Clock::time_point returned = Clock::now();
  const Clock::time_point end = std::max(returned, bystanders.AwaitQuiet());
  cost.seconds = std::chrono::duration<double>(end - start).count();
  cost.waits = bystanders.Stop();
  cost.peak_mib = ReadMemory(getpid()).at("peak_rss_mib");
  job.check(setting);

  const Clock::time_point closing = Clock::now();
  served.Close();
  cost.close_seconds = SecondsSince(closing);
  return cost;
}

JobCost MeasureJob(const StallJob& job, uint64_t size, const fs::path& parent) {
  const harness::ScratchFolder folder(parent);
  RunApart([&] {
    ServedStore served(folder.path(), size);
    job.prepare(served.setting());
    served.Close();
    return true;
  });
  return RunApart([&] { return RunJob(job, size, folder.path()); });
}

void PrintWait(double microseconds, double fsync_us) {
  const double fsyncs = microseconds / fsync_us;
  std::printf(" %.1f%s (%.1f ms) |", fsyncs, fsyncs > kMostFsyncs ? " **over**" : "",
              microseconds / 1e3);
}

void PrintJob(const StallJob& job, const fs::path& folder, double fsync_us) {
  double small_seconds = 0;
  for (const uint64_t size : {job.small, job.large}) {
    const JobCost cost = MeasureJob(job, Scaled(size), folder);
    const std::string name =
        std::string(job.name) + " | " + std::to_string(Scaled(size)) + ' ' + std::string(job.unit);
    std::printf("| %s | %.3f |", name.c_str(), cost.seconds);
    if (size == job.small) {
      small_seconds = cost.seconds;
    } else {
      std::printf(" %.1f for %.0f", cost.seconds / small_seconds,
                  static_cast<double>(job.large) / static_cast<double>(job.small));
    }
    std::printf(" |");
    PrintWait(cost.waits.writer_us, fsync_us);
    PrintWait(cost.waits.reader_us, fsync_us);
    std::printf(" %.0f | %.2f |\n", cost.peak_mib, cost.close_seconds);
    std::fflush(stdout);
  }
}

// The mean time of a Find on a board that fits in memory: alone, then beside seven empty Loaders.
std::array<double, 2> MeasureFindBesideLoaders(const fs::path& folder) {
  const uint64_t members = Scaled(100'000);
  ServedStore served(folder, members);
  const Store& store = served.setting().store;
  const Board board = LoadPlayers(store, "arena", members);
  const auto mean_us = [&] {
    for (uint64_t offset = 0; offset < members; offset += 1000) Must(board.Page(offset, 1000));
    const Timing timing = Repeat({.seconds = 2, .calls = members}, [&](uint64_t number) {
      Must(board.Find("player:" + std::to_string(Mix(number) % members))).value();
    });
    return timing.seconds * 1e6 / static_cast<double>(timing.latency.count());
  };
  const double alone = mean_us();
  std::vector<Loader> loaders;
  while (loaders.size() < 7) {
    loaders.push_back(Must(store.Load("load" + std::to_string(loaders.size()), {})));
  }
  return {alone, mean_us()};
}

std::vector<std::string> ChosenJobs() {
  std::vector<std::string> known;
  for (const StallJob& job : StallJobs()) known.emplace_back(job.name);
  known.emplace_back(kLoadersJob);
  std::vector<std::string> chosen;
  std::istringstream list(FLAGS_jobs);
  for (std::string name; std::getline(list, name, ',');) {
    if (std::ranges::count(known, name) == 0) throw std::runtime_error("there is no job " + name);
    chosen.push_back(name);
  }
  return chosen.empty() ? known : chosen;
}

void RunStalls(const fs::path& folder) {
  if (!(FLAGS_scale > 0 && FLAGS_scale <= 50)) {
    throw std::runtime_error("--scale must be above 0, and at most 50");
  }
  const std::vector<std::string> chosen = ChosenJobs();
  const double fsync_us = MeasureFsyncMicroseconds(folder / "fsync");
  std::printf(
      "An fsync takes %.0f microseconds. Waits are the longest, in fsyncs; the limit is %.0f. "
      "The budget is %.0f MiB.\n\n"
      "| job | size | seconds | large / small | a writer waits | a reader waits | peak RSS, MiB | "
      "then closing, s |\n|---|---|---:|---:|---:|---:|---:|---:|\n",
      fsync_us, kMostFsyncs, static_cast<double>(FLAGS_memory));
  for (const StallJob& job : StallJobs()) {
    if (std::ranges::count(chosen, job.name) > 0) PrintJob(job, folder, fsync_us);
  }
  if (std::ranges::count(chosen, kLoadersJob) == 0) return;
  const auto [alone, beside] = RunApart([&] { return MeasureFindBesideLoaders(folder); });
  std::printf("\nA Find takes %.1f microseconds alone, and %.1f beside seven empty Loaders.\n",
              alone, beside);
}

}  // namespace
}  // namespace ladder::bench

int main(int argc, char** argv) {
  gflags::SetUsageMessage("measures how long jobs make unrelated calls wait");
  gflags::ParseCommandLineFlags(&argc, &argv, true);
  std::signal(SIGPIPE, SIG_IGN);
  return ladder::harness::RunInScratchFolder(FLAGS_scratch, ladder::bench::RunStalls);
}
