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
#include "support/environment.h"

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

// Returns whether that left a hole.
bool CutAllLogsButTheNewest(DiskState& disk) {
  std::vector<DiskState::File*> logs;
  for (const auto& [name, index] : disk.listing()) {
    if (name.starts_with("journal-") && disk.files[index].size > 0)
      logs.push_back(&disk.files[index]);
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

// A new journal file starts before the last is synced, so a cut can keep a write and lose an
// earlier one. Here only the newest keeps its unsynced bytes.
TEST(PowerCut, ThatLeavesAHoleInTheLog) {
  int holes = 0;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    detail::Tuning tuning = SteadyTuning(1000);
    tuning.database.journal_file_bytes = 100;
    Life life({}, tuning);
    life.Live(Script(seed, Syncing::kSometimes), 15);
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
  const uint64_t points = NumberFromEnvironment("LADDER_CRASH_POINTS", 1000);
  uint64_t done = 0;
  for (uint64_t seed = NumberFromEnvironment("LADDER_CRASH_SEED", 1); done < points; ++seed) {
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
                         testing::Values("journal-", ".log", ".sst", "MANIFEST", "LADDER", "."));

// Writes the checkpoint that is due from outside the engine, either whole or family by family.
std::string ViolationOfCheckpoint(bool atomic) {
  Life life({}, SteadyTuning(0));
  Must(life.Open());
  Must(life.Run({.edits = {{.board = "any", .member = "ann", .score = 1}}, .sync = true}));
  detail::Engine& engine = detail::Access::StateOf(life.store()).core.engine();
  const std::shared_ptr<const detail::Image> image = engine.checkpointer().Unwritten();
  detail::Image first;
  detail::Image rest;
  for (const detail::Family family : detail::kEveryDataFamily) {
    detail::SortBuffer& part =
        (atomic || family == detail::Family::kRecords ? first : rest)[family];
    for (std::size_t i = 0; i < (*image)[family].size(); ++i)
      part.Add((*image)[family][i].key, (*image)[family][i].value);
  }
  engine.segments().WriteCheckpoint(first, {});
  if (!atomic) engine.segments().WriteCheckpoint(rest, {});
  Must(life.Close());
  return FirstViolation(life);
}

TEST(HarnessBitesAlso, WhenACheckpointIsNotAtomic) {
  EXPECT_EQ(ViolationOfCheckpoint(true), "");
  EXPECT_NE(ViolationOfCheckpoint(false), "");
}

}  // namespace
}  // namespace ladder::test
