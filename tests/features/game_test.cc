// Seeded live games against the model: through restarts and copies, and through power cuts.
#include <map>

#include "crash/oracle.h"
#include "crash/script.h"
#include "crash/simulated_disk.h"
#include "features/fixture.h"
#include "features/game_model.h"
#include "support/environment.h"

namespace ladder::test {
namespace {

class Game : public FeatureFixture, public testing::WithParamInterface<int> {};

TEST_P(Game, AgreesWithTheModelThroughKillsDumpsAndPurges) {
  Dice dice(GetParam());
  GameModel model;
  now_ = model.now();
  model.Start(store_);
  for (int step = 1; step <= 500; ++step) {
    SCOPED_TRACE(step);
    model.Step(store_, dice, now_);
    if (step % 100 == 30) KillAndReopen();
    if (step % 100 == 60) {
      const std::string name = std::to_string(step);
      Must(Dump(store_, folder_ / (name + ".dump")));
      path_ = folder_ / name;
      Must(Restore(folder_ / (name + ".dump"), path_));
      store_ = Open();
    }
    if (step % 250 == 90) Must(Purge(store_));
    if (step % 25 == 0) Must(VerifyStore(store_));
    ASSERT_NO_THROW(model.Compare(store_));
  }
}

// A game on a simulated disk, with every moment at which the power could have failed.
class RecordedGame {
 public:
  struct Moment {
    DiskState disk;
    uint64_t synced = 0;
    std::size_t step = 0;
  };

  RecordedGame(uint64_t seed, std::size_t steps) : seed_(seed) {
    Dice dice(seed);
    SimulatedDisk disk({}, {[this](const DiskState& state) {
                         if (step_ > 0) moments_.push_back({state, synced_, step_});
                       }});
    GameModel model;
    clock_ = model.now();
    const Store store = OpenOn(disk);
    model.Start(store);
    for (; step_ <= steps; ++step_) {
      if (step_ == steps / 2) {
        Must(Purge(store));
      } else if (step_ > 0) {
        model.Step(store, dice, clock_);
      }
      after_.emplace_back(store.GetMetrics().last_commit, model);
      synced_ = store.GetMetrics().synced_commit;
    }
    step_ = 0;
    Must(store.Close());
  }

  const std::vector<Moment>& moments() const { return moments_; }

  void RecoverFrom(const Moment& moment, Dice& dice) {
    SimulatedDisk disk(moment.disk.AfterPowerCut(dice), {});
    // So that what is compared is what was stored, and no deadline is met afresh.
    clock_ = GameModel().now();
    const Store store = OpenOn(disk);
    const uint64_t recovered = store.GetMetrics().last_commit;
    DemandBetween(moment.synced, recovered,
                  after_.at(std::min(moment.step, after_.size() - 1)).first,
                  "the recovered commit");
    Must(VerifyStore(store));
    const auto state =
        std::ranges::find(after_, recovered, [](const auto& pair) { return pair.first; });
    // Some steps are several commits, and the model knows only their ends.
    if (state == after_.end()) return Must(store.Close());
    GameModel model = state->second;
    model.Compare(store);
    ++compared_;
    clock_ = model.now();
    for (int i = 0; i < 3; ++i) model.Step(store, dice, clock_);
    model.Compare(store);
    Must(store.Close());
  }
  std::size_t compared() const { return compared_; }

 private:
  Store OpenOn(SimulatedDisk& disk) {
    detail::Tuning tuning = TuningFor(seed_);
    tuning.database.env = disk.env();
    return OpenTuned(disk.folder(), tuning, {.clock = [this] { return clock_.load(); }});
  }

  const uint64_t seed_;
  std::atomic<Time> clock_;
  std::atomic<std::size_t> step_ = 0;
  std::atomic<uint64_t> synced_ = 0;
  std::vector<Moment> moments_;
  std::vector<std::pair<uint64_t, GameModel>>
      after_;  // Each step's last commit, and the model then.
  std::size_t compared_ = 0;
};

TEST_P(Game, SurvivesPowerCuts) {
  constexpr std::size_t kCuts = 50;
  RecordedGame game(GetParam(), 200);
  Dice dice(GetParam());
  for (std::size_t cut = 0; cut < kCuts; ++cut) {
    const std::size_t moment = Roll(dice, game.moments().size());
    ASSERT_NO_THROW(game.RecoverFrom(game.moments()[moment], dice)) << "moment " << moment;
  }
  EXPECT_GE(game.compared(), kCuts / 4);
}

INSTANTIATE_TEST_SUITE_P(
    Seeded, Game,
    testing::Range(0, static_cast<int>(NumberFromEnvironment("LADDER_GAME_SEEDS", 4))));

}  // namespace
}  // namespace ladder::test
