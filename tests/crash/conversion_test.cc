// A store of version 1 is read and written as it is, while it is converted a few entries at a time.
#include <gtest/gtest.h>

#include "api/access.h"
#include "crash/life.h"
#include "crash/oracle.h"
#include "support/environment.h"
#include "support/version_1.h"

namespace ladder::test {
namespace {

using Scope = detail::SegmentStore::Repager::Scope;

detail::Engine& EngineOf(const Life& life) {
  return detail::Access::StateOf(life.store()).core.engine();
}

// As a kill left it, with a checkpoint and a journal.
Remains StoreOfVersion1(uint64_t seed) {
  Life life({}, SteadyTuning(60));
  Must(life.Open());
  Script script(seed, Syncing::kSometimes);
  for (int i = 0; i < 50; ++i) {
    Must(life.Run(i == 45 ? Step{.kind = Step::Kind::kCheckpoint} : script.Next()));
  }
  Must(life.Run({.kind = Step::Kind::kSync, .sync = true}));
  Remains remains = life.KilledNow();
  const SimulatedDisk disk(remains.moment.disk, {});
  detail::Database database(disk.folder(), {.env = disk.env()});
  RewriteAsVersion1(database);
  database.Close();
  remains.moment.disk = DiskState::AtRest(disk.state().Contents());
  return remains;
}

detail::Tuning InSmallSteps(uint64_t seed) {
  detail::Tuning tuning = TuningFor(seed);
  tuning.repaging_entries = 1;
  return tuning;
}

// Gives the number of steps.
int ConvertBesideWrites(Life& life, uint64_t seed) {
  Script script(seed, Syncing::kSometimes);
  int steps = 0;
  EngineOf(life).checkpointer().Repage(Scope::kVersion1, [&] {
    if (++steps > 20) return true;
    Must(life.Run(script.Next()));
    Must(life.CompareReads());
    if (steps % 2 == 0) Must(life.Run({.kind = Step::Kind::kCheckpoint}));
    return true;
  });
  Must(life.CompareReads());
  Must(VerifyStore(life.store()));
  EngineOf(life).collector().Collect();
  EXPECT_FALSE(EngineOf(life).database().is_converting());
  EXPECT_EQ(CountVersion1Keys(EngineOf(life).database()), 0U);
  return steps;
}

TEST(Conversion, GoesOnBesideWrites) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Life life(StoreOfVersion1(seed), InSmallSteps(seed));
    Must(life.Open());
    EXPECT_TRUE(EngineOf(life).database().is_converting());
    EXPECT_GT(ConvertBesideWrites(life, seed), 1);
  }
}

// The conversion may have passed it while it had no root.
TEST(Conversion, GivesNoOldKeysToABoardThatWasEmptied) {
  Life life(StoreOfVersion1(1), SteadyTuning(1000));
  Must(life.Open());
  detail::Engine& engine = EngineOf(life);
  const Board board = Must(life.store().OpenBoard("emptied", {}));
  engine.checkpointer().Force();
  engine.collector().Collect();
  const uint64_t old_keys = CountVersion1Keys(engine.database());
  Must(board.Submit("ana", 1));
  Must(board.Remove("ana"));
  engine.checkpointer().Force();
  Must(board.Submit("bo", 2));
  engine.checkpointer().Force();
  EXPECT_TRUE(engine.database().is_converting());
  EXPECT_EQ(CountVersion1Keys(engine.database()), old_keys);
  Must(VerifyStore(life.store()));
}

TEST(Conversion, SurvivesAPowerCutAtAnyMoment) {
  const uint64_t seed = NumberFromEnvironment("LADDER_CRASH_SEED", 1);
  Life life(StoreOfVersion1(seed), InSmallSteps(seed));
  Must(life.Open());
  ASSERT_GT(CountVersion1Keys(EngineOf(life).database()), 20U);
  ConvertBesideWrites(life, seed);
  Must(life.Close());
  Dice dice(seed);
  const uint64_t stride = NumberFromEnvironment("LADDER_CONVERSION_STRIDE", 3);
  for (std::size_t moment = 0; moment < life.moments(); moment += stride) {
    SCOPED_TRACE("power cut at moment " + std::to_string(moment));
    Life next(life.KilledAt(moment).AfterPowerCut(dice), TuningFor(dice()));
    Must(next.Open());
    Must(next.CompareReads());
    ConvertBesideWrites(next, dice());
  }
  std::cout << life.moments() << " moments\n";
}

TEST(Conversion, StartsByItselfAndIsNotRepeated) {
  detail::Tuning tuning = TuningFor(0);
  tuning.sync_interval = std::chrono::milliseconds(1);
  Life life(StoreOfVersion1(1), tuning);
  Must(life.Open());
  const ReplayNote note("waiting for the conversion");
  while (EngineOf(life).database().is_converting()) Must(life.CompareReads());
  Must(life.Close());
  Life next(life.KilledNow(), TuningFor(0));
  Must(next.Open());
  EXPECT_FALSE(EngineOf(next).database().is_converting());
  Must(next.CompareReads());
}

TEST(Conversion, LeavesABoardThatHasLostAnEntryForRepair) {
  Life life(StoreOfVersion1(1), TuningFor(0));
  Must(life.Open());
  detail::Engine& engine = EngineOf(life);
  engine.checkpointer().Force();
  engine.collector().Collect();
  const std::string key(detail::Scanner(engine.database(), detail::Family::kOrder, {}).key());
  engine.database().EraseKeys(detail::Family::kOrder, {key});
  const auto convert = [&] {
    return detail::Guard(
        [&] { engine.checkpointer().Repage(Scope::kVersion1, [] { return true; }); });
  };
  EXPECT_EQ(convert().code(), Code::kDamaged);
  EXPECT_TRUE(engine.database().is_converting());
  EXPECT_EQ(Must(Repair(life.store())).rebuilt_boards, 1U);
  EXPECT_EQ(convert().ToString(), "ok");
  Must(life.CompareReads());
}

}  // namespace
}  // namespace ladder::test
