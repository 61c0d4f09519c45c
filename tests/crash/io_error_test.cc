// A disk that fails or fills up, at every call that a store makes.
#include <gtest/gtest.h>

#include <iostream>
#include <string>
#include <thread>
#include <tuple>

#include "crash/life.h"
#include "crash/oracle.h"
#include "support/environment.h"

namespace ladder::test {
namespace {

Step AddOne(const std::string& member, bool sync) {
  return {.edits = {{.board = "wins", .member = member, .score = 1}}, .sync = sync};
}

// One of each kind, so that a sweep stays short. A failure amid queued commits has its own test.
std::vector<Step> StepsOfEachKind() {
  Script script(3, Syncing::kSometimes);
  const auto next = [&](Step::Kind kind, std::size_t least_edits) {
    Step step = script.Next();
    while (step.kind != kind || step.edits.size() < least_edits) step = script.Next();
    return step;
  };
  const Step checkpoint{.kind = Step::Kind::kCheckpoint};
  return {next(Step::Kind::kBatch, 20),
          checkpoint,
          AddOne("ann", true),
          next(Step::Kind::kLoad, 30),
          {.kind = Step::Kind::kDrop, .board = "wins"},
          checkpoint,
          next(Step::Kind::kSync, 0),
          AddOne("bob", false)};
}

void DemandFailureOfTheDisk(const Status& status) {
  const Code code = status.code();
  Demand(status.ok() || code == Code::kIoError || code == Code::kOutcomeUnknown ||
             code == Code::kUnavailable,
         "a failing disk was reported as " + status.ToString());
}

void RunOnFailingDisk(Life& life, const std::vector<Step>& steps) {
  const Status opened = life.Open();
  DemandFailureOfTheDisk(opened);
  if (!opened.ok()) return;
  for (const Step& step : steps) {
    const Status status = life.Run(step);
    DemandFailureOfTheDisk(status);
    if (status.ok()) continue;
    DemandFailureOfTheDisk(life.CompareReads());
    // A failed read or scratch file costs only its own call.
    if (status.code() == Code::kIoError) continue;
    life.disk().Heal();
    DemandOk(life.CompareReads(), "a read after a failed write");
    Demand(life.Run(AddOne("late", false)).code() == Code::kUnavailable,
           "the store took a write after " + status.ToString());
    return;
  }
}

class FailingDisk : public testing::TestWithParam<Fault> {
 protected:
  static void Sweep(const Remains& start, const std::vector<Step>& steps) {
    for (uint64_t call = NumberFromEnvironment("LADDER_CRASH_CALL", 0);; ++call) {
      const std::string replay = "replay with LADDER_CRASH_CALL=" + std::to_string(call);
      const ReplayNote note(replay);
      Life life(start, SteadyTuning(60));
      life.disk().FailAfter(call, GetParam());
      EXPECT_NO_THROW({
        RunOnFailingDisk(life, steps);
        DemandFailureOfTheDisk(life.Close());
        Dice dice(call);
        const Remains closed = life.KilledNow();
        const Remains again =
            RecoverAndCrash(call % 2 == 0 ? closed : closed.AfterPowerCut(dice), call, 1);
        if (call % 7 == 0) RecoverAndCrash(again, call, 0);
      }) << life.disk().failed_call()
         << " failed; " << replay;
      if (life.disk().failed_call().empty()) {
        std::cout << call << " calls failed in turn\n";
        return;
      }
    }
  }
};

TEST_P(FailingDisk, AtEveryCallOfANewStore) { Sweep({}, StepsOfEachKind()); }

TEST_P(FailingDisk, AtEveryCallOfARecovery) {
  Life life({}, TuningFor(1));
  Must(life.Open());
  for (const Step& step : StepsOfEachKind()) Must(life.Run(step));
  const Remains killed = life.KilledNow();
  Must(life.Close());
  Sweep(killed, {AddOne("cat", true)});
}

INSTANTIATE_TEST_SUITE_P(With, FailingDisk,
                         testing::Values(Fault::kOneError, Fault::kDeadDisk, Fault::kFullDisk));

TEST(FailedWrite, MayLandAlthoughReadsDoNotShowIt) {
  Life life({}, TuningFor(0));
  Must(life.Open());
  Must(life.Run(AddOne("ann", true)));
  life.disk().FailAfter(1, Fault::kFullDisk);
  EXPECT_EQ(life.Run(AddOne("ann", true)).code(), Code::kOutcomeUnknown);
  EXPECT_TRUE(life.disk().failed_call().starts_with("sync"));
  life.disk().Heal();
  EXPECT_EQ(Must(Must(life.store().OpenBoard("wins")).ScoreOf("ann")), Score(1));
  EXPECT_EQ(life.Run(AddOne("ann", true)).code(), Code::kUnavailable);
  EXPECT_EQ(life.Close().code(), Code::kUnavailable);

  Life next(life.KilledNow(), TuningFor(0));
  Must(next.Open());
  EXPECT_EQ(Must(Must(next.store().OpenBoard("wins")).ScoreOf("ann")), Score(2));
}

struct Tally {
  int64_t acknowledged = 0;
  int64_t unknown = 0;
};

Tally AddUntilRefused(const Store& store, const Board& board, const std::string& member,
                      bool queued) {
  Batch batch;
  batch.Submit(board, member, 1);
  for (Tally tally;; ++tally.acknowledged) {
    Status status;
    if (queued) {
      const Result<PendingWrite> write = store.WriteAsync(batch, {.sync = true});
      status = write.ok() ? write->Wait().status() : write.status();
    } else {
      status = store.Write(batch, {.sync = true}).status();
    }
    if (!status.ok()) return {tally.acknowledged, status.code() == Code::kOutcomeUnknown ? 1 : 0};
  }
}

TEST(FailedWrite, IsReportedToEveryWriterThatSharedIt) {
  for (uint64_t call = 0; call < 200; call += 5) {
    const ReplayNote note("many writers, failing at call " + std::to_string(call));
    Life life({}, TuningFor(call));
    Must(life.Open());
    Must(life.Run(AddOne("first", true)));
    std::vector<Tally> tallies(6);
    {
      const Board board = Must(life.store().OpenBoard("wins"));
      life.disk().FailAfter(call, Fault::kFullDisk);
      std::vector<std::jthread> writers;
      for (std::size_t i = 0; i < tallies.size(); ++i) {
        writers.emplace_back([&, i] {
          tallies[i] = AddUntilRefused(life.store(), board, std::to_string(i), i % 2 == 0);
        });
      }
    }
    EXPECT_FALSE(life.Close().ok());

    Dice dice(call);
    const SimulatedDisk disk(life.disk().state().AfterPowerCut(dice), {});
    detail::Tuning tuning = TuningFor(call);
    tuning.database.env = disk.env();
    const Store store = OpenTuned(disk.folder(), tuning);
    Must(VerifyStore(store));
    for (std::size_t i = 0; i < tallies.size(); ++i) {
      const Board board = Must(store.OpenBoard("wins"));
      const int64_t total = Must(board.ScoreOf(std::to_string(i))).value_or(0)[0].AsInt();
      EXPECT_GE(total, tallies[i].acknowledged) << "call " << call;
      EXPECT_LE(total, tallies[i].acknowledged + tallies[i].unknown) << "call " << call;
    }
  }
}

}  // namespace
}  // namespace ladder::test
