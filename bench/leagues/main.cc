// Measures many small boards beside SQLite, and what the features of a live game cost a plain
// board.
#include <gflags/gflags.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <iostream>
#include <random>

#include "common/apart.h"
#include "common/timing.h"
#include "common/usage.h"
#include "harness/must.h"
#include "harness/scratch_folder.h"
#include "leagues/leagues.h"

DEFINE_uint64(leagues, 100'000, "boards of 50 members");
DEFINE_double(seconds, 5, "for each timed row");
DEFINE_string(scratch, "/var/tmp",
              "where the stores go, in a new folder that is deleted afterwards");

namespace ladder::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::array<const char*, 8> kLeagueRows = {
    "create a league with its 50 players, µs",
    "update a random player, µs",
    "top 10 of a random league, µs",
    "the same, measured again straight afterwards, µs",
    "hide or unhide a random player, µs",
    "reopen and read a top 10, ms",
    "peak resident memory, MiB",
    "disk, MiB"};
using LeagueFigures = std::array<double, kLeagueRows.size()>;
using Opener = std::unique_ptr<Leagues> (*)(const fs::path&);

double MeanMicroseconds(const Limit& limit, const Call& call) {
  const Timing timing = Repeat(limit, call);
  return timing.seconds * 1e6 / static_cast<double>(timing.latency.count());
}

void ExpectSum(int64_t found, int64_t expected) {
  if (found != expected) throw std::runtime_error("a top 10 adds up to " + std::to_string(found));
}

LeagueFigures MeasureLeagues(Opener open, uint64_t count, const fs::path& folder) {
  std::unique_ptr<Leagues> leagues = open(folder);
  std::mt19937_64 random(1);
  const auto any_player = [&] { return random() % (count * kLeagueSize); };
  const Limit row{.seconds = FLAGS_seconds};

  uint64_t created = 0;
  const double create =
      MeanMicroseconds({.calls = count}, [&](uint64_t /*number*/) { leagues->Create(created++); });
  ExpectSum(leagues->SumOfTopTen(count - 1), 445);
  leagues->SetHidden(count * kLeagueSize - 1, true);
  ExpectSum(leagues->SumOfTopTen(count - 1), 435);
  leagues->SetHidden(count * kLeagueSize - 1, false);

  const Call add = [&](uint64_t /*number*/) { leagues->Add(any_player(), 3); };
  Repeat(row, add);
  const double update = MeanMicroseconds(row, add);
  const Call read = [&](uint64_t /*number*/) { leagues->SumOfTopTen(random() % count); };
  const double top = MeanMicroseconds(row, read);
  const double later_top = MeanMicroseconds(row, read);
  const double hide = MeanMicroseconds(row, [&](uint64_t /*number*/) {
    const uint64_t player = any_player();
    for (const bool hidden : {true, false}) leagues->SetHidden(player, hidden);
  });
  const int64_t sum = leagues->SumOfTopTen(count / 2);
  leagues.reset();
  const double reopen = MeanMicroseconds({.calls = 1}, [&](uint64_t /*number*/) {
    leagues = open(folder);
    ExpectSum(leagues->SumOfTopTen(count / 2), sum);
  });
  leagues.reset();
  return {create,
          update,
          top,
          later_top,
          hide / 2,
          reopen / 1e3,
          ReadMemory(getpid()).at("peak_rss_mib"),
          ReadDiskMebibytes(folder)};
}

LeagueFigures MeasureApart(Opener open, uint64_t count, const fs::path& parent) {
  const harness::ScratchFolder folder(parent);
  return RunApart([&] { return MeasureLeagues(open, count, folder.path()); });
}

// Updates and new members, 100 to a batch, on the same board in two stores that take turns.
void CompareWithIdleFeatures(const fs::path& folder) {
  constexpr uint64_t kMembers = 100'000;
  constexpr int kRounds = 9;
  std::array<Store, 2> stores = {harness::Must(Store::Open(folder / "plain")),
                                 harness::Must(Store::Open(folder / "live"))};
  Batch features;
  features.CreateSeries("daily", {.schedule = Schedule::Daily()});
  features.CreateBoard("chart", {.votes = Votes::kPerMember});
  features.Vote("chart", "voter", "song");
  features.Hide("cheater");
  harness::Must(stores[1].Write(features, {.request_id = "features"}));

  std::mt19937_64 random(1);
  std::array<uint64_t, 2> joined{};
  for (const bool joining : {true, false}) {
    std::array<std::array<double, kRounds>, 2> times{};
    for (int turn = 0; turn < 2 * kRounds; ++turn) {
      const Store& store = stores.at(turn % 2);
      const Board board = harness::Must(store.OpenBoard("arena", {}));
      const Limit limit =
          joining ? Limit{.calls = kMembers / 100} : Limit{.seconds = FLAGS_seconds / 2 / kRounds};
      times.at(turn % 2).at(turn / 2) =
          MeanMicroseconds(limit,
                           [&](uint64_t /*number*/) {
                             Batch batch;
                             for (uint64_t i = 0; i < 100; ++i) {
                               const uint64_t player = joining ? joined.at(turn % 2)++
                                                               : random() % (kRounds * kMembers);
                               batch.Submit(board, PlayerName(player), random() % 1'000'000);
                             }
                             harness::Must(store.Write(batch));
                           }) /
          100;
    }
    for (auto& rounds : times) std::ranges::sort(rounds);
    const double plain = times[0][kRounds / 2];
    const double live = times[1][kRounds / 2];
    std::cout << (joining ? "| a new member, µs | " : "| an update, µs | ") << plain << " | "
              << live << " | " << live / plain << " |\n";
  }
}

void RunLeagues(const fs::path& folder) {
  if (FLAGS_leagues == 0) throw std::runtime_error("--leagues must be 1 or more");
  const uint64_t few = std::max<uint64_t>(1, FLAGS_leagues / 100);
  const LeagueFigures small = MeasureApart(OpenLadderLeagues, few, folder);
  const LeagueFigures ladder = MeasureApart(OpenLadderLeagues, FLAGS_leagues, folder);
  const LeagueFigures sqlite = MeasureApart(OpenSqliteLeagues, FLAGS_leagues, folder);
  std::cout << std::fixed << std::setprecision(2) << "| | Ladder, " << few << " leagues | Ladder, "
            << FLAGS_leagues << " | SQLite, " << FLAGS_leagues
            << " | SQLite / Ladder |\n|---|---:|---:|---:|---:|\n";
  for (std::size_t i = 0; i < kLeagueRows.size(); ++i) {
    std::cout << "| " << kLeagueRows[i] << " | " << small[i] << " | " << ladder[i] << " | "
              << sqlite[i] << " | " << sqlite[i] / ladder[i] << " |\n";
  }
  std::cout << "\n| a plain board | alone | beside a series, a poll, a ban and a request id | "
               "ratio |\n|---|---:|---:|---:|\n";
  CompareWithIdleFeatures(folder);
}

}  // namespace
}  // namespace ladder::bench

int main(int argc, char** argv) {
  gflags::SetUsageMessage("measures many small boards beside SQLite");
  gflags::ParseCommandLineFlags(&argc, &argv, true);
  return ladder::harness::RunInScratchFolder(FLAGS_scratch, ladder::bench::RunLeagues);
}
