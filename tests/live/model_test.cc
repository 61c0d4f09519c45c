// The features of a live game against their model: at random, on a tiny cache, through kills, power
// cuts, dumps and repairs, and on replicas.
#include "live/model.h"
#include "api/access.h"
#include "crash/life.h"
#include "crash/simulated_disk.h"
#include "features/fixture.h"
#include "support/environment.h"

namespace ladder::test {
namespace {

class LiveGames : public FeatureFixture, public testing::WithParamInterface<int> {
 protected:
  // Long writes take many commits, and alarms many slices.
  static detail::Tuning Sliced() {
    detail::Tuning tuning = TinyTuning();
    tuning.sync_interval = {};
    tuning.clock_patience = {};
    tuning.step_units = 3;
    tuning.slice_time = {};
    return tuning;
  }
  StoreOptions Options() {
    return {.clock = [this] { return now_.load(); }};
  }
  void Start(const Store& store) {
    now_ = model_.now();
    Must(store.Write(model_.Start()));
  }
  void Step(const Store& store) {
    const Batch batch = model_.Next(dice_);
    now_ = model_.now();
    // Otherwise the write meets members that are due, and a mark that is.
    if (dice_() % 2 == 0) Must(store.CatchUp());
    Must(store.Write(batch));
    Must(store.CatchUp());
  }

  std::mt19937_64 dice_{static_cast<uint64_t>(GetParam())};
  LiveModel model_{std::array{Ties::kFirst, Ties::kId, Ties::kLast}.at(GetParam() % 3)};
};

TEST_P(LiveGames, AgreeWithTheModelThroughKillsDumpsAndPurges) {
  const auto reopen = [&] {
    Must(store_.Close());
    store_ = OpenTuned(path_, Sliced(), Options());
  };
  reopen();
  Start(store_);
  for (int step = 1; step <= 400; ++step) {
    SCOPED_TRACE(step);
    ASSERT_NO_THROW(Step(store_));
    if (step % 100 == 30) KillAndReopen();
    if (step % 100 == 60) {
      const std::string digest = Must(Digest(store_)).digest;
      Must(Dump(store_, folder_ / (digest + ".dump")));
      Must(Restore(folder_ / (digest + ".dump"), path_ = folder_ / digest));
      reopen();
      ASSERT_EQ(Must(Digest(store_)).digest, digest);
    }
    if (step % 200 == 90) Must(Purge(store_));
    if (step % 20 == 0) {
      ASSERT_EQ(Must(Verify(store_)).problems, std::vector<std::string>());
      ASSERT_NO_THROW(model_.CompareFeed(store_));
    }
    ASSERT_NO_THROW(model_.Compare(store_));
  }
}

TEST_P(LiveGames, SurvivePowerCuts) {
  constexpr std::size_t kSteps = 120;
  const auto open = [&](SimulatedDisk& disk) {
    detail::Tuning tuning = Sliced();
    tuning.sync_every_write = true;
    tuning.database.env = disk.env();
    return OpenTuned(disk.folder(), tuning, Options());
  };
  std::vector<LiveModel> after;
  std::vector<std::pair<DiskState, std::size_t>> moments;
  std::atomic<std::size_t> done = 0;
  {
    SimulatedDisk disk({}, {[&](const DiskState& state) {
                         if (done > 0 && done <= kSteps) moments.emplace_back(state, done);
                       }});
    const Store store = open(disk);
    Start(store);
    for (after.push_back(model_), done = 1; done <= kSteps; ++done) {
      Step(store);
      after.push_back(model_);
    }
  }
  for (int cut = 0; cut < 25; ++cut) {
    const auto& [state, step] = moments[dice_() % moments.size()];
    SCOPED_TRACE("step " + std::to_string(step));
    SimulatedDisk disk(state.AfterPowerCut(dice_), {});
    // The step under way is whole or absent, and time may have passed before it.
    LiveModel waited = after[step - 1];
    waited.PassTime(after[step].now() - waited.now());
    now_ = waited.now();
    const Store store = open(disk);
    Must(store.CatchUp());
    ASSERT_EQ(Must(Verify(store)).problems, std::vector<std::string>());
    const auto is = [&](const LiveModel& model) {
      return detail::Guard([&] {
               model.Compare(store);
               model.CompareFeed(store);
             })
          .ok();
    };
    ASSERT_TRUE(is(after[step]) || is(waited));
  }
}

TEST_P(LiveGames, AreTheSameOnReplicasOfAnySize) {
  std::array<Follower, 2> replicas = {detail::Access::OpenFollower(folder_ / "tiny", {}, Sliced()),
                                      Must(Follower::Open(folder_ / "usual"))};
  const std::string log = Must(replicas[0].NameNewLog());
  uint64_t sequence = 0;
  Time time = model_.now();
  const auto append = [&](const Batch& batch) {
    const std::string write = Must(EncodeWrite(batch));
    ++sequence;
    for (Follower& replica : replicas) {
      Must(Must(replica.Apply(sequence, time,
                              Must(EncodeEntry({1, sequence, sequence - 1}, {write}))))
               .results.at(0));
    }
  };
  for (Follower& replica : replicas) Must(replica.Join(log));
  append(model_.Start());
  for (int step = 1; step <= 200; ++step) {
    SCOPED_TRACE(step);
    const Batch batch = model_.Next(dice_);
    time = model_.now();
    append(batch);
    while (Must(replicas[1].NextDeadline()).value_or(Time::max()) <= time) append(Batch());
    if (step % 20 != 0) continue;
    ASSERT_EQ(Must(Digest(replicas[0].store())).digest, Must(Digest(replicas[1].store())).digest);
    ASSERT_NO_THROW(model_.Compare(replicas[0].store()));
    ASSERT_NO_THROW(model_.CompareFeed(replicas[1].store()));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Seeded, LiveGames,
    testing::Range(0, static_cast<int>(NumberFromEnvironment("LADDER_GAME_SEEDS", 3))));

}  // namespace
}  // namespace ladder::test
