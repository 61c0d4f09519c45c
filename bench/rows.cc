#include "rows.h"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <thread>
#include <vector>

#include "checks.h"
#include "common/usage.h"
#include "harness/process.h"

namespace ladder::bench {
namespace {

// Rows that write go on for longer than those that read, to span checkpoints and compactions.
double SustainedSeconds(const Rig& rig) { return 4 * rig.job.row_seconds; }

// Reads the id, as a caller would, so that no design gets away with a pointer to it.
void ConsumeRow(std::string_view member, int64_t score) {
  int64_t sum = member.back() + score;
  benchmark::DoNotOptimize(sum);
}

Figures TimeOnce(uint64_t operations, const std::function<void()>& work) {
  const Clock::time_point start = Clock::now();
  work();
  return {{"seconds", SecondsSince(start)}, {"operations", static_cast<double>(operations)}};
}

// The job's own workload, or the skewed one on the same members.
Workload Usual(const Rig& rig) { return rig.job.workload; }
Workload Skewed(const Rig& rig) { return {Pattern::kVotes, rig.job.workload.members()}; }
using Choice = Workload (*)(const Rig&);

// Whole-board work. An operation is one member.

Figures BulkLoadRow(Rig& rig) {
  return TimeOnce(Usual(rig).members(), [&] { rig.Load(Usual(rig)); });
}

Figures WarmRow(Rig& rig) {
  return TimeOnce(Usual(rig).members(), [&] { rig.contender->Warm(Usual(rig)); });
}

Figures VerifyRow(Rig& rig) {
  return TimeOnce(Usual(rig).members(), [&] { rig.contender->Verify(); });
}

Figures ExportRow(Rig& rig) {
  return TimeOnce(Usual(rig).members(), [&] {
    uint64_t rows = 0;
    rig.contender->Export([&](std::string_view, int64_t) { ++rows; });
    if (rows != Usual(rig).members()) throw std::runtime_error("the export has the wrong size");
  });
}

Figures AuditRow(Rig& rig) {
  if (std::ranges::count(rig.job.rows, "skewed_batch") > 0)
    throw Skipped("not after skewed updates");
  return TimeOnce(Usual(rig).members(), [&] { CheckRanks(rig); });
}

// Waits for compactions to end, so that they slow no read more than another.
void AwaitQuiet() {
  constexpr std::chrono::microseconds kWatch{500'000};
  for (double before = -kWatch.count(), now = 0;
       (now = ReadUsage(0).cpu_us) - before > kWatch.count() / 20.0; before = now) {
    std::this_thread::sleep_for(kWatch);
  }
}

Figures SettleRow(Rig& rig) { return TimeOnce(Usual(rig).members(), AwaitQuiet); }

// Reads every file, so that the rows after it find the store in the page cache, if that has room.
Figures PageInRow(Rig& rig) {
  return TimeOnce(Usual(rig).members(), [&] {
    std::vector<char> buffer(1 << 20);
    for (const auto& file : std::filesystem::directory_iterator(rig.setting.folder)) {
      for (std::ifstream in(file.path()); in.read(buffer.data(), std::ssize(buffer));) {
      }
    }
  });
}

// Writes.

// Compactions make disk use rise and fall, so it is watched meanwhile.
Figures ChurnRow(Rig& rig) {
  std::future<Timing> writer = std::async(
      std::launch::async, Repeat,
      Limit{.seconds = rig.job.churn_seconds, .least_calls = rig.job.churn_updates / kBatchSize},
      rig.BatchWriter(Usual(rig)));
  const std::chrono::duration<double> interval(rig.job.churn_seconds / 20);
  double most = 0;
  while (writer.wait_for(interval) == std::future_status::timeout) {
    most = std::max(most, ReadDiskMebibytes(rig.setting.folder));
  }
  Figures figures = writer.get().ToFigures(kBatchSize);
  figures["most_disk_mib"] = most;
  return figures;
}

template <Choice Choose>
Figures BatchRow(Rig& rig) {
  return Repeat({SustainedSeconds(rig)}, rig.BatchWriter(Choose(rig))).ToFigures(kBatchSize);
}

Figures UpdateRow(Rig& rig) {
  const Timing timing = Repeat({SustainedSeconds(rig)}, rig.SingleWriter(Usual(rig)));
  rig.update_us = timing.seconds * 1e6 / static_cast<double>(timing.latency.count());
  return timing.ToFigures();
}

// At half the rate that the update row sustained, with the disk's fsync time to compare.
Figures PacedRow(Rig& rig) {
  if (rig.update_us == 0) UpdateRow(rig);
  const Timing timing =
      RepeatPaced(rig.job.churn_seconds, 2 * rig.update_us, rig.SingleWriter(Usual(rig)));
  Figures figures = timing.ToFigures();
  figures["furthest_behind_us"] = timing.furthest_behind_us;
  figures["fsync_us"] = rig.fsync_us;
  return figures;
}

template <int Threads>
Figures SyncRow(Rig& rig) {
  const auto make_writer = [&]() -> Call {
    return [&rig, client = rig.contender->Connect(Sharing::kWithOtherThreads)](uint64_t) {
      client->WriteSynced(rig.job.workload.UpdateAt(rig.step++));
    };
  };
  return RepeatOnThreads(Threads, rig.job.row_seconds, make_writer).ToFigures();
}

// Times the top 10 after each batch. Compares twentieths of the run for latency, and halves for
// disk.
Figures EnduranceRow(Rig& rig) {
  constexpr int kStages = 20;
  const uint64_t batches = std::max<uint64_t>(1, rig.job.endurance_updates / kStages / kBatchSize);
  const Call write = rig.BatchWriter(Usual(rig));
  const std::shared_ptr<Client> client = rig.contender->Connect(Sharing::kAlone);
  const RowVisitor consume = ConsumeRow;
  Figures figures;
  const auto keep_most = [&](const char* name, double value) {
    figures[name] = std::max(figures[name], value);
  };
  for (int stage = 0; stage < kStages; ++stage) {
    Histogram top;
    figures["seconds"] += Repeat({.calls = batches}, [&](uint64_t number) {
                            write(number);
                            const Clock::time_point start = Clock::now();
                            client->Page(0, 10, consume);
                            top.Add(Clock::now() - start);
                          }).seconds;
    figures["operations"] += static_cast<double>(batches * kBatchSize);
    if (stage == 0) figures["first_top_us"] = top.Microseconds(0.5);
    figures["last_top_us"] = top.Microseconds(0.5);
    keep_most("slowest_top_us", top.Microseconds(0.5));
    keep_most(stage < kStages / 2 ? "early_disk_mib" : "late_disk_mib",
              ReadDiskMebibytes(rig.setting.folder));
  }
  return figures;
}

// Reads.

using Read = void (*)(Client&, const Workload&, uint64_t number);

void ReadRank(Client& client, const Workload& workload, uint64_t number) {
  client.Rank(workload.ReadAt(number).view());
}

void ReadScore(Client& client, const Workload& workload, uint64_t number) {
  client.ScoreOf(workload.ReadAt(number).view());
}

void ReadScreen(Client& client, const Workload& workload, uint64_t number) {
  client.Screen(workload.ReadAt(number).view());
}

// With their segments, they take a tenth of the tight budget.
uint64_t HotMembers(const Workload& workload) { return workload.members() / 10'000 + 1; }

void ReadHotPlace(Client& client, const Workload& workload, uint64_t number) {
  client.Find(workload.ReadAt(number % HotMembers(workload)).view());
}

void ReadPlace(Client& client, const Workload& workload, uint64_t number) {
  client.Find(workload.ReadAt(number).view());
}

void ReadPage(Client& client, const Workload& workload, uint64_t number) {
  client.Page(Mix(number) % (workload.members() - 19), 20, ConsumeRow);
}

void ReadFreshPage(Client& client, const Workload& workload, uint64_t number) {
  client.FreshPage(Mix(number) % (workload.members() - 19), 20, ConsumeRow);
}

void ReadTop(Client& client, const Workload& /*workload*/, uint64_t /*number*/) {
  client.Page(0, 10, ConsumeRow);
}

void ReadManyRanks(Client& client, const Workload& workload, uint64_t number) {
  std::array<MemberId, kBatchSize> members;
  number *= kBatchSize;
  for (MemberId& member : members) member = workload.ReadAt(number++);
  client.SumOfRanks(members);
}

Call Reader(Rig& rig, Read read, const Workload& workload, Sharing sharing) {
  return [read, workload, client = rig.contender->Connect(sharing)](uint64_t number) {
    read(*client, workload, number);
  };
}

template <Read Kind, Choice Choose = Usual, uint64_t PerCall = 1>
Figures ReadRow(Rig& rig) {
  return Repeat({rig.job.row_seconds}, Reader(rig, Kind, Choose(rig), Sharing::kAlone))
      .ToFigures(PerCall);
}

// A cache with room takes in all that it reads, which is slower than its steady state. These reads
// also make compaction eager, so it waits for that.
Figures FillRow(Rig& rig) {
  const Call read = Reader(rig, ReadPlace, Usual(rig), Sharing::kAlone);
  const auto evictions = [&] { return rig.contender->Counters().at("evictions"); };
  const double before = evictions();
  Figures figures = TimeOnce(Usual(rig).members(), [&] {
    constexpr int kMostRounds = 20;
    for (int round = 0; round < kMostRounds && evictions() == before; ++round) {
      Repeat({rig.job.row_seconds}, read);
    }
    AwaitQuiet();
  });
  if (evictions() == before) figures["cache_not_full"] = 1;
  return figures;
}

// Several threads.

Figures TwoReadersRow(Rig& rig) {
  const auto make_reader = [&] {
    return Reader(rig, ReadPlace, Usual(rig), Sharing::kWithOtherThreads);
  };
  return RepeatOnThreads(2, rig.job.row_seconds, make_reader).ToFigures();
}

Figures BesideWriterRow(Rig& rig) {
  const Limit limit = {SustainedSeconds(rig)};
  const Call read = Reader(rig, ReadPlace, Usual(rig), Sharing::kWithOtherThreads);
  std::future<Timing> writer = std::async(std::launch::async, Repeat, limit,
                                          rig.SingleWriter(Usual(rig), Sharing::kWithOtherThreads));
  Figures figures = Repeat(limit, read).ToFigures();
  figures["writes"] = static_cast<double>(writer.get().latency.count());
  return figures;
}

// One thread reads members that are cached, while two read random ones and one updates them.
Figures HotBesideColdRow(Rig& rig) {
  const Limit limit = {SustainedSeconds(rig)};
  const Call read = Reader(rig, ReadHotPlace, Usual(rig), Sharing::kWithOtherThreads);
  constexpr uint64_t kRoundsToBeCached = 30;
  Repeat({.calls = kRoundsToBeCached * HotMembers(Usual(rig))}, read);
  std::future<Timing> writer = std::async(std::launch::async, Repeat, limit,
                                          rig.SingleWriter(Usual(rig), Sharing::kWithOtherThreads));
  std::future<Timing> cold = std::async(std::launch::async, RepeatOnThreads, 2, limit.seconds, [&] {
    return Reader(rig, ReadPlace, Usual(rig), Sharing::kWithOtherThreads);
  });
  Figures figures = Repeat(limit, read).ToFigures();
  figures["writes"] = static_cast<double>(writer.get().latency.count());
  figures["cold_reads"] = static_cast<double>(cold.get().latency.count());
  return figures;
}

// Four threads. One operation in five is an update, and the rest ask for a rank.
Figures MixedRow(Rig& rig) {
  const auto make_player = [&]() -> Call {
    return [read = Reader(rig, ReadRank, Usual(rig), Sharing::kWithOtherThreads),
            write = rig.SingleWriter(Usual(rig), Sharing::kWithOtherThreads)](uint64_t number) {
      (number % 5 == 0 ? write : read)(number);
    };
  };
  return RepeatOnThreads(4, rig.job.row_seconds, make_player).ToFigures();
}

// A new process.

double ProbeRank(Rig& rig) {
  const MemberId member = Usual(rig).Id(Usual(rig).members() / 3);
  return static_cast<double>(rig.contender->Connect(Sharing::kAlone)->Rank(member.view()));
}

Figures WriteUntilKilled(Rig& rig) {
  Repeat({rig.job.row_seconds}, rig.BatchWriter(Usual(rig)));
  return {{"rank", ProbeRank(rig)}};
}

Figures CloseCleanly(Rig& rig) {
  const double rank = ProbeRank(rig);
  rig.Stop();
  return {{"rank", rank}};
}

Figures RestartRow(Rig& rig) {
  double rank = 0;
  Figures figures = TimeOnce(1, [&] {
    rig.Start();
    rank = ProbeRank(rig);
  });
  if (rank != rig.handed_over.at("rank")) {
    // Redis may hold acknowledged writes back while an fsync is slow. Ladder promises not to.
    if (rig.job.contender.start == StartLadder) throw std::runtime_error("a rank changed");
    figures["rank_changed_by"] = rank - rig.handed_over.at("rank");
  }
  return figures;
}

template <int Percent>
Figures PickMemberAndClose(Rig& rig) {
  double index = 0;
  rig.contender->Connect(Sharing::kAlone)
      ->Page((Usual(rig).members() - 1) * Percent / 100, 1, [&](std::string_view member, int64_t) {
        index = std::stod(std::string(member.substr(member.find(':') + 1))) - 1;
      });
  rig.Stop();
  return {{"index", index}};
}

Figures CommandRow(Rig& rig) {
  const MemberId member = Usual(rig).Id(static_cast<uint64_t>(rig.handed_over.at("index")));
  const std::vector<std::string> command = {
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("ladder"), "rank",
      rig.setting.folder, kBoardName, std::string(member.view())};
  return Repeat({.calls = 15}, [&](uint64_t) { harness::Process(command, rig.setting.log).Wait(); })
      .ToFigures();
}

constexpr auto kRows = std::to_array<Row>({
    {"load", BulkLoadRow, Needs::kNothing},
    {"warm", WarmRow, Needs::kLoad},
    {"churn", ChurnRow, Needs::kLoad},
    {"batch", BatchRow<Usual>},
    {"update", UpdateRow},
    {"paced", PacedRow},
    {"settle", SettleRow},
    {"page_in", PageInRow},
    {"fill", FillRow},
    {"score", ReadRow<ReadScore>},
    {"rank", ReadRow<ReadRank>},
    {"rank_batch", ReadRow<ReadManyRanks, Usual, kBatchSize>},
    {"find", ReadRow<ReadPlace>},
    {"find_2_threads", TwoReadersRow},
    {"page", ReadRow<ReadPage>},
    {"fresh_page", ReadRow<ReadFreshPage>},
    {"top", ReadRow<ReadTop>},
    {"screen", ReadRow<ReadScreen>},
    {"hot_beside_cold", HotBesideColdRow},
    {"find_beside_writer", BesideWriterRow},
    {"mixed", MixedRow},
    {"sync", SyncRow<1>},
    {"sync_16_threads", SyncRow<16>},
    {"skewed_batch", BatchRow<Skewed>},
    {"skewed_rank", ReadRow<ReadRank, Skewed>},
    {"skewed_find", ReadRow<ReadPlace, Skewed>},
    {"endurance", EnduranceRow},
    {"verify", VerifyRow, Needs::kChurn},
    {"export", ExportRow, Needs::kChurn},
    {"restart_killed", RestartRow, Needs::kChurn, WriteUntilKilled, 9},
    {"restart_clean", RestartRow, Needs::kChurn, CloseCleanly, 5},
    {"audit", AuditRow, Needs::kChurn},
    {"command_first", CommandRow, Needs::kChurn, PickMemberAndClose<0>},
    {"command_middle", CommandRow, Needs::kChurn, PickMemberAndClose<50>},
    {"command_last", CommandRow, Needs::kChurn, PickMemberAndClose<100>},
});

pid_t ServerOf(const Rig& rig) { return rig.contender ? rig.contender->Server() : 0; }

}  // namespace

std::span<const Row> AllRows() { return kRows; }

const Row& FindRow(std::string_view name) { return *std::ranges::find(kRows, name, &Row::name); }

Figures Measure(Step step, Rig& rig) {
  if (rig.contender) rig.contender->Settle();
  Figures counters = rig.contender ? rig.contender->Counters() : Figures{};
  const Usage before = ReadUsage(ServerOf(rig));
  Figures figures = step(rig);
  const Usage after = ReadUsage(ServerOf(rig));

  const double operations = figures.at("operations");
  figures["mean_us"] = figures.at("seconds") * 1e6 / operations;
  figures["cpu_us"] = (after.cpu_us - before.cpu_us) / operations;
  figures["written_bytes"] = (after.written_bytes - before.written_bytes) / operations;
  figures["read_bytes"] = (after.read_bytes - before.read_bytes) / operations;
  if (rig.contender) {
    for (const auto& [name, total] : rig.contender->Counters()) {
      figures[name] = total - counters[name];
    }
    figures.merge(ReadMemory(ServerOf(rig) != 0 ? ServerOf(rig) : getpid()));
  }
  figures.merge(ReadDisk(rig.setting.folder));
  return figures;
}

}  // namespace ladder::bench
