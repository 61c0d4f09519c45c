// Kills and power cuts in the middle of a repair.
#include <gtest/gtest.h>

#include <iostream>
#include <string>

#include "api/access.h"
#include "crash/life.h"
#include "crash/oracle.h"
#include "features/registry.h"
#include "format/stored_node.h"
#include "maintenance/check/repair.h"
#include "support/environment.h"
#include "support/version_1.h"

namespace ladder::test {
namespace {

using detail::Family;
using detail::RecordKind;

detail::Tuning TuningOn(const SimulatedDisk& disk) {
  detail::Tuning tuning = SteadyTuning(60);
  tuning.database.env = disk.env();
  return tuning;
}

Step SubmitMany(const std::string& board, int first, int count) {
  Step step;
  for (int i = first; i < first + count; ++i) {
    step.edits.push_back({.board = board, .member = "m" + std::to_string(i), .score = i % 5});
  }
  return step;
}

// Gives what a kill after the steps leaves, or else a close.
Remains LiveThrough(const Remains& start, const std::vector<Step>& steps, bool killed) {
  Life life(start, SteadyTuning(1000));
  Must(life.Open());
  for (const Step& step : steps) Must(life.Run(step));
  Must(life.Run({.kind = Step::Kind::kSync, .sync = true}));
  if (!killed) Must(life.Close());
  return life.KilledNow();
}

// As any open for writing does, this moves RocksDB's log into tables.
Files EditedBelowTheEngine(const Remains& remains,
                           const std::function<void(detail::Database&)>& edit) {
  const SimulatedDisk disk(remains.moment.disk, {});
  detail::Database database(disk.folder(), TuningOn(disk).database);
  edit(database);
  database.Close();
  return disk.state().Contents();
}

void SetRecord(detail::Database& database, const std::string& key,
               std::optional<std::string_view> value) {
  detail::Image image;
  image[Family::kRecords].Add(key, value);
  database.WriteImage(image);
}

void EraseMark(detail::Database& database) {
  SetRecord(database, RecordKey(RecordKind::kMark), std::nullopt);
}

// A table's properties name its family.
Files WithoutTablesOf(const std::string& family, Files files) {
  const auto is_its_table = [&](const auto& file) {
    return file.first.ends_with(".sst") && file.second.find("name" + family) != std::string::npos;
  };
  Demand(std::erase_if(files, is_its_table) > 0, "no table holds the " + family);
  return files;
}

std::string& OldestFilledLog(Files& files) {
  for (auto& [name, bytes] : files) {
    if (name.ends_with(".log") && !bytes.empty()) return bytes;
  }
  throw Violation("every log is empty");
}

RepairReport RepairOn(const SimulatedDisk& disk) {
  return detail::RepairClosedStore(disk.folder(), TuningOn(disk), detail::MakeFeatures,
                                   /*salvage=*/true, {});
}

void DemandMended(const SimulatedDisk& disk, const RepairReport& report, const StoreModel& model) {
  Demand(report.remaining.empty(), "the repair left damage");
  const Store store = OpenTuned(disk.folder(), TuningOn(disk));
  DemandOk(CompareReads(store, model), "a read");
  DemandOk(Perform(store, SubmitMany("wins", 100, 1)), "a write");
  DemandOk(VerifyStore(store), "verifying");
}

// A host may start again before anybody has finished the repair.
void DemandRefusedOrRight(const DiskState& state, StoreModel model) {
  const SimulatedDisk disk(state, {});
  const Result<Store> store = detail::Access::Open(disk.folder(), {}, TuningOn(disk));
  if (!store.ok()) {
    const Code code = store.status().code();
    return Demand(code == Code::kDamaged || code == Code::kConflict, store.status().ToString());
  }
  for (const Step& step : {SubmitMany("new", 0, 3), SubmitMany("wins", 100, 5)}) {
    const Status written = Perform(*store, step);
    Demand(written.ok() || written.code() == Code::kDamaged, written.ToString());
    if (written.ok()) model = Predict(model, step).back();
  }
  const Status read = CompareReads(*store, model);
  Demand(read.ok() || read.code() == Code::kDamaged, read.ToString());
}

class CrashedRepair : public testing::Test {
 protected:
  static void Sweep(const Files& damaged, const Remains& kept) {
    const StoreModel& model = kept.history.back();
    std::vector<DiskState> moments;
    {
      const SimulatedDisk disk(DiskState::AtRest(damaged),
                               {[&](const DiskState& state) { moments.push_back(state); }});
      const RepairReport report = RepairOn(disk);
      ASSERT_FALSE(report.problems.empty());
      DemandMended(SimulatedDisk(disk.state().OnlySynced(), {}), report, model);
    }
    const uint64_t stride = NumberFromEnvironment("LADDER_REPAIR_STRIDE", 17);
    Dice dice(NumberFromEnvironment("LADDER_CRASH_SEED", 1));
    uint64_t crashes = 0;
    for (std::size_t moment = 0; moment < moments.size(); moment += stride, ++crashes) {
      const std::string where = "crash at moment " + std::to_string(moment);
      const ReplayNote note(where);
      const DiskState left =
          Roll(dice, 3) == 0 ? moments[moment] : moments[moment].AfterPowerCut(dice);
      ASSERT_NO_THROW(DemandRefusedOrRight(left, model)) << where;
      const SimulatedDisk disk(left, {});
      ASSERT_NO_THROW(DemandMended(disk, RepairOn(disk), model)) << where;
    }
    std::cout << crashes << " crashes among " << moments.size() << " moments\n";
  }

  const Remains closed_ =
      LiveThrough({}, {SubmitMany("wins", 0, 20), SubmitMany("best", 0, 9)}, /*killed=*/false);
  const Remains killed_ =
      LiveThrough(closed_, {SubmitMany("wins", 10, 15), SubmitMany("best", 5, 9)}, /*killed=*/true);
};

TEST_F(CrashedRepair, OfCountsThatStopTheReplay) {
  const auto spoil_root = [](detail::Database& database) {
    const auto board = database.Get(Family::kRecords, RecordKey(RecordKind::kBoard, "wins"));
    const detail::TreeId tree = detail::DecodeBoard(board.value()).trees.entries;
    SetRecord(database, NodeKey(tree, detail::kRootNodeId), "?");
  };
  Sweep(EditedBelowTheEngine(killed_, spoil_root), killed_);
}

TEST_F(CrashedRepair, OfALostOrder) {
  Sweep(WithoutTablesOf("order", killed_.moment.disk.Contents()), killed_);
}

TEST_F(CrashedRepair, OfALostJournalOfVersion1) {
  const auto flushed = [](detail::Database& database) {
    RewriteAsVersion1(database);
    database.Flush();
  };
  Sweep(WithoutTablesOf("journal", EditedBelowTheEngine(killed_, flushed)), closed_);
}

TEST_F(CrashedRepair, OfADamagedJournal) {
  Files files = killed_.moment.disk.Contents();
  files.lower_bound("journal-")->second.at(20) ^= 1;
  Sweep(files, closed_);
}

TEST_F(CrashedRepair, OfADamagedLogOfVersion1) {
  Files files = EditedBelowTheEngine(killed_, RewriteAsVersion1);
  OldestFilledLog(files).at(20) ^= 1;
  Sweep(files, closed_);
}

TEST_F(CrashedRepair, OfALostHeadFile) {
  Files files = killed_.moment.disk.Contents();
  files.erase("LADDER");
  Sweep(files, killed_);
}

TEST_F(CrashedRepair, OfALostMark) { Sweep(EditedBelowTheEngine(closed_, EraseMark), closed_); }

TEST_F(CrashedRepair, OfALostMarkBeforeAJournal) {
  Sweep(EditedBelowTheEngine(killed_, EraseMark), killed_);
}

TEST(Salvage, KeepsTheJournalsCommitsWhenTheLogHasLostTheirCheckpoint) {
  Life life({}, SteadyTuning(1000));
  Must(life.Open());
  Must(life.Run(SubmitMany("wins", 0, 20)));
  Must(life.Run({.kind = Step::Kind::kCheckpoint}));
  Must(life.Run(SubmitMany("wins", 20, 3)));
  detail::Database& database = detail::Access::StateOf(life.store()).core.engine().database();
  database.Compact(Family::kRecords, {});
  Must(life.Run({.kind = Step::Kind::kSync, .sync = true}));
  const Remains killed = life.KilledNow();
  Files files = killed.moment.disk.Contents();
  OldestFilledLog(files).back() ^= 1;

  const SimulatedDisk disk(DiskState::AtRest(files), {});
  const RepairReport report = RepairOn(disk);
  ASSERT_EQ(report.dropped.size(), 2U);
  EXPECT_TRUE(report.dropped[0].starts_with("the damaged records of the write-ahead log"));
  EXPECT_EQ(report.dropped[1],
            "the checkpoint mark, without which commits up to 2 cannot be shown to be complete");
  EXPECT_TRUE(report.remaining.empty());
  const Store store = OpenTuned(disk.folder(), TuningOn(disk));
  Must(VerifyStore(store));
  EXPECT_EQ(Must(Must(store.OpenBoard("wins")).Size()), 3U);
}

}  // namespace
}  // namespace ladder::test
