// Power cuts on the simulated disk, and proof that the harness notices a promise being broken.
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <iostream>
#include <string>
#include <thread>

#include "api/access.h"
#include "crash/life.h"
#include "crash/oracle.h"
#include "storage/rocks.h"

namespace ladder::test {
namespace {

void SweepPowerCuts(uint64_t seed, Syncing syncing, const detail::Tuning& tuning) {
  Life life({}, tuning);
  life.Live(Script(seed, syncing), 25);
  Dice dice(seed);
  for (std::size_t moment = 0; moment < life.moments(); ++moment) {
    const std::string where = "power cut at moment " + std::to_string(moment);
    const ReplayNote note(where);
    const Remains remains = life.KilledAt(moment).AfterPowerCut(dice);
    ASSERT_NO_THROW({
      const Remains again = RecoverAndCrash(remains, dice(), 1);
      if (moment % 4 == 0) RecoverAndCrash(again, dice(), 0);
    }) << where;
  }
  std::cout << life.moments() << " moments\n";
}

// A flush syncs the older logs, so holes last while flushes have to queue.
class SlowFlushes {
 public:
  SlowFlushes() { Occupy(this); }
  ~SlowFlushes() {
    stopping_ = true;
    while (!stopped_) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

 private:
  static void Occupy(void* argument) {
    auto& self = *static_cast<SlowFlushes*>(argument);
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
    if (self.stopping_) return self.stopped_.store(true);
    rocksdb::Env::Default()->Schedule(Occupy, argument, rocksdb::Env::HIGH);
  }

  std::atomic<bool> stopping_ = false;
  std::atomic<bool> stopped_ = false;
};

// Returns whether that left a hole.
bool CutAllLogsButTheNewest(DiskState& disk) {
  std::vector<DiskState::File*> logs;
  for (const auto& [name, index] : disk.listing()) {
    if (name.ends_with(".log") && disk.files[index].size > 0) logs.push_back(&disk.files[index]);
  }
  bool hole = false;
  for (std::size_t i = 0; i + 1 < logs.size(); ++i) {
    hole |= std::exchange(logs[i]->size, logs[i]->synced) > logs[i]->synced;
  }
  return hole;
}

TEST(PowerCut, AtEveryCallWithSync) { SweepPowerCuts(1, Syncing::kAlways, SteadyTuning(60)); }

TEST(PowerCut, AtEveryCallWithoutSync) { SweepPowerCuts(2, Syncing::kNever, SteadyTuning(60)); }

// Makes two commits, neither of which asks for a sync, and gives the last that is safe afterwards.
uint64_t CommitThatSurvives(const detail::Tuning& tuning, const std::function<void(Life&)>& then) {
  Life life({}, tuning);
  Must(life.Open());
  Must(life.Run({.edits = {{.board = "any", .member = "ann", .score = 1}}}));
  then(life);
  Remains cut = life.KilledNow();
  cut.moment.disk = cut.moment.disk.OnlySynced();
  cut.moment.acknowledged = 0;
  Life next(cut, SteadyTuning(60));
  Must(next.Open());
  Must(next.CompareReads());
  return next.store().GetMetrics().last_commit;
}

// RocksDB syncs its log neither on a timer nor when it closes.
TEST(PowerCut, SparesAWriteOnceAnythingHasSyncedIt) {
  detail::Tuning tuning = SteadyTuning(60);
  EXPECT_LT(CommitThatSurvives(tuning, [](Life&) {}), 2U);
  EXPECT_EQ(CommitThatSurvives(tuning, [](Life& life) { Must(life.Close()); }), 2U);
  tuning.sync_every_write = detail::Tuning::For({.sync = true}).sync_every_write;
  EXPECT_EQ(CommitThatSurvives(tuning, [](Life&) {}), 2U);

  tuning.sync_every_write = false;
  tuning.sync_interval = detail::Tuning::For({}).sync_interval / 100;
  const ReplayNote note("waiting for the background sync");
  const auto wait = [](Life& life) {
    while (life.store().GetMetrics().synced_commit < 2) std::this_thread::yield();
  };
  EXPECT_EQ(CommitThatSurvives(tuning, wait), 2U);
}

// Whoever made the folder, the user or a process that was killed, may not have synced its parent.
TEST(PowerCut, KeepsAStoreWhoseFolderWasAlreadyThere) {
  Life life({.moment = {.disk = {.folder_exists = true}}}, TuningFor(0));
  Must(life.Open());
  EXPECT_TRUE(life.disk().state().folder_synced);
}

// RocksDB starts a new log without syncing the last, so a cut can keep a write and lose an earlier
// one. Here only the newest keeps its unsynced bytes.
TEST(PowerCut, ThatLeavesAHoleInTheLog) {
  int holes = 0;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Life life({}, SteadyTuning(1000));
    Must(life.Open());
    {
      const SlowFlushes slow_flushes;
      detail::Database& database = detail::Access::StateOf(life.store()).core.engine().database();
      const detail::Database::Use use(database);
      ASSERT_TRUE(use.rocks().db->SetDBOptions({{"max_total_wal_size", "2000"}}).ok());
      Script script(seed, Syncing::kSometimes);
      for (int step = 0; step < 60; ++step) Must(life.Run(script.Next()));
    }
    Must(life.Close());
    for (std::size_t moment = 0; moment < life.moments(); ++moment) {
      Remains remains = life.KilledAt(moment);
      if (!CutAllLogsButTheNewest(remains.moment.disk)) continue;
      ++holes;
      remains.moment.acknowledged = remains.moment.synced;
      ASSERT_NO_THROW(RecoverAndCrash(remains, moment, 0)) << "seed " << seed;
    }
  }
  EXPECT_GT(holes, 0);
  std::cout << holes << " holes\n";
}

// One store for each seed, which crashes again and again. `tools/dev soak` runs this at length.
TEST(PowerCut, AtSeededMoments) {
  constexpr uint64_t kCrashesForOneSeed = 25;
  const uint64_t points = Setting("LADDER_CRASH_POINTS", 1000);
  uint64_t done = 0;
  for (uint64_t seed = Setting("LADDER_CRASH_SEED", 1); done < points; ++seed) {
    const std::string replay = "replay with: tools/dev soak " + std::to_string(kCrashesForOneSeed) +
                               " " + std::to_string(seed);
    const ReplayNote note(replay);
    Dice dice(seed);
    Remains remains = RecoverAndCrash({}, dice(), 20);
    for (uint64_t crash = 0; crash < kCrashesForOneSeed; ++crash, ++done) {
      const std::size_t steps = Roll(dice, 16);
      ASSERT_NO_THROW(remains = RecoverAndCrash(remains, dice(), steps)) << replay;
    }
    if (done % 10'000 == 0) std::cout << done << " crash points so far" << std::endl;
  }
  std::cout << done << " crash points\n";
}

// The first broken promise among power cuts from the end of the life back to `first`, or "".
std::string FirstViolation(const Life& life, std::size_t first = 0) {
  Dice dice(1);
  for (std::size_t moment = life.moments(); moment-- > first;) {
    try {
      Life(life.KilledAt(moment).AfterPowerCut(dice), TuningFor(0))
          .Live(Script(0, Syncing::kNever), 0);
    } catch (const Violation& violation) {
      return violation.what();
    }
  }
  return "";
}

class HarnessBites : public testing::TestWithParam<std::string> {};

TEST_P(HarnessBites, WhenASyncIsTakenOut) {
  Life life({}, SteadyTuning(60), [](std::string_view name) {
    return name.starts_with(GetParam()) || name.ends_with(GetParam());
  });
  life.Live(Script(1, Syncing::kAlways), 40);
  EXPECT_NE(FirstViolation(life), "");
}

INSTANTIATE_TEST_SUITE_P(Of, HarnessBites,
                         testing::Values(".log", ".sst", "MANIFEST", "LADDER", "."));

// Writes the checkpoint that is due from outside the engine, either whole or family by family.
std::string ViolationOfCheckpoint(bool atomic) {
  Life life({}, SteadyTuning(0));
  Must(life.Open());
  Must(life.Run({.edits = {{.board = "any", .member = "ann", .score = 1}}, .sync = true}));
  detail::Engine& engine = detail::Access::StateOf(life.store()).core.engine();
  detail::Image image = *engine.checkpointer().Unwritten();
  if (!atomic) {
    detail::Image first;
    std::swap(first[detail::Family::kRecords], image[detail::Family::kRecords]);
    engine.database().WriteImage(first);
  }
  engine.database().WriteImage(image);
  Must(life.Close());
  return FirstViolation(life);
}

TEST(HarnessBitesAlso, WhenACheckpointIsNotAtomic) {
  EXPECT_EQ(ViolationOfCheckpoint(true), "");
  EXPECT_NE(ViolationOfCheckpoint(false), "");
}

}  // namespace
}  // namespace ladder::test
