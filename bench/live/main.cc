// Measures groups and leagues beside Valkey, and the waits while a whole board falls due.
#include <gflags/gflags.h>

#include <iomanip>
#include <iostream>
#include <random>

#include "common/apart.h"
#include "common/timing.h"
#include "harness/scratch_folder.h"
#include "live/games.h"
#include "live/waves.h"

DEFINE_uint64(players, 1'000'000, "in each game");
DEFINE_bool(games, true, "measure submits beside Valkey");
DEFINE_bool(waves, true, "measure the waits at a rollover, a window's step, an expiry and a mark");
DEFINE_string(scratch, "/var/tmp",
              "where the stores go, in a new folder that is deleted afterwards");

namespace ladder::bench {
namespace {

constexpr uint64_t kPlaysAtOnce = 100;

struct GameCosts {
  double register_us = 0;
  double groups_us = 0;
  double league_us = 0;
  uint64_t answers = 0;
};

// Gives the microseconds of each play. They go through all players in order, or through half as
// many at random.
template <typename Work>
double PlayRound(std::mt19937_64& random, bool in_order, const Work& work) {
  const uint64_t count = in_order ? FLAGS_players : FLAGS_players / 2;
  std::vector<Play> plays;
  const Clock::time_point start = Clock::now();
  for (uint64_t done = 0; done < count;) {
    for (plays.clear(); plays.size() < kPlaysAtOnce && done < count; ++done) {
      plays.push_back(
          {in_order ? done : random() % FLAGS_players, static_cast<int64_t>(1 + random() % 1000)});
    }
    work(plays);
  }
  return SecondsSince(start) * 1e6 / static_cast<double>(count);
}

GameCosts MeasureGame(const std::unique_ptr<Game>& game) {
  GameCosts costs;
  if (!game) return costs;
  std::mt19937_64 random(1);
  const auto submit = [&](std::span<const Play> plays) { game->SubmitToGroups(plays); };
  const auto compete = [&](std::span<const Play> plays) {
    costs.answers += game->PlayLeague(plays);
  };
  costs.register_us =
      PlayRound(random, true, [&](std::span<const Play> plays) { game->Register(plays); });
  PlayRound(random, true, submit);
  costs.groups_us = PlayRound(random, false, submit);
  for (int i = 0; i < 1000; ++i) costs.answers += game->GroupAnswer(random() % FLAGS_players);
  PlayRound(random, true, [&](std::span<const Play> plays) { game->JoinLeague(plays); });
  costs.league_us = PlayRound(random, false, compete);
  return costs;
}

void RunLive(const std::filesystem::path& folder) {
  if (FLAGS_players < 10) throw std::runtime_error("--players must be 10 or more");
  std::cout << std::fixed << std::setprecision(2);
  if (FLAGS_games) {
    const GameCosts ours = RunApart([&] { return MeasureGame(GameOnLadder(folder / "store")); });
    const GameCosts peer = RunApart([&] { return MeasureGame(GameOnValkey(folder)); });
    if (peer.groups_us > 0 && peer.answers != ours.answers)
      throw std::runtime_error("the answers differ");
    std::cout << "| µs, " << FLAGS_players
              << " players | Ladder | Valkey | Valkey / Ladder |\n|---|---:|---:|---:|\n";
    for (const auto& [what, cost] :
         {std::pair("a submit to a global, a country and a guild board", &GameCosts::groups_us),
          {"a league submit, and reading its cohort", &GameCosts::league_us},
          {"putting a new player in two groups", &GameCosts::register_us}}) {
      std::cout << "| " << what << " | " << ours.*cost << " | " << peer.*cost << " | "
                << peer.*cost / ours.*cost << " |" << std::endl;
    }
  }
  if (FLAGS_waves) MeasureWaves(folder, FLAGS_players, std::cout);
}

}  // namespace
}  // namespace ladder::bench

int main(int argc, char** argv) {
  gflags::SetUsageMessage("measures the features of a live game");
  gflags::ParseCommandLineFlags(&argc, &argv, true);
  return ladder::harness::RunInScratchFolder(FLAGS_scratch, ladder::bench::RunLive);
}
