// The loader's refusals and its atomicity, both as one ordinary commit and as a rebuild.
#include <limits>
#include <set>
#include <thread>

#include "engine/fixture.h"

namespace ladder::test {
namespace {

class LoaderTest : public StoreFixture, public testing::WithParamInterface<int> {
 protected:
  Loader Begin(const std::string& board, LoadOptions options) {
    Loader loader = Must(store_.Load(board, {}, std::move(options)));
    for (int i = 0; i < GetParam(); ++i) Must(loader.Add(Player(i), 0));
    return loader;
  }
};

TEST_P(LoaderTest, ARepeatedMemberFailsTheLoadAndLeavesNoBoard) {
  Loader loader = Begin("new", {.unique_members = true});
  Must(loader.Add(Player(1), 9));
  EXPECT_TRUE(
      Fails(loader.Finish(), Code::kInvalidArgument, "\"player:1\": it appears more than once"));
  EXPECT_EQ(store_.OpenBoard("new").status().code(), Code::kNotFound);
  EXPECT_TRUE(Fails(loader.Finish(), Code::kInvalidArgument, "already"));
}

TEST_P(LoaderTest, RejectedRowsCanBeSkipped) {
  Must(board_.Submit("full", std::numeric_limits<int64_t>::max()));
  std::set<std::pair<uint64_t, uint64_t>> rejected;
  Loader loader =
      Begin("arena", {Op::kAdd, true, [&](const RejectedRow& row) {
                        return rejected.emplace(row.line, row.first_line.value_or(0)).second;
                      }});
  Must(loader.Add({.member = "twice", .score = 1, .line = 7}));
  Must(loader.Add({.member = "full", .score = 1, .line = 8}));
  Must(loader.Add({.member = "twice", .score = 2, .line = 9}));
  EXPECT_TRUE(Fails(loader.Add("half", 0.5), Code::kInvalidArgument, "0.5"));
  EXPECT_EQ(Must(board_.Size()), 1U);
  const LoadReport report = Must(loader.Finish());
  EXPECT_EQ(rejected, (std::set<std::pair<uint64_t, uint64_t>>{{8, 0}, {9, 7}}));
  EXPECT_EQ(report.skipped, 2U);
  EXPECT_EQ(report.members, GetParam() + 2U);
  EXPECT_EQ(Names(Must(board_.Top(3))), "full twice player:0");
}

TEST_P(LoaderTest, ACancelledLoadLeavesTheBoardAndTheDiskAsTheyWere) {
  Must(board_.Submit("ana", 1));
  Loader loader = Begin("arena", {.progress = [](const Progress& progress) {
                          return progress.stage == "writing members";
                        }});
  EXPECT_EQ(loader.Finish().status().code(), Code::kCancelled);
  Must(board_.Submit("bo", 0));
  Reopen();
  EXPECT_EQ(Names(Must(board_.Top(9))), "ana bo");
  EXPECT_LT(FolderBytes(path_), 150U << 10);
}

INSTANTIATE_TEST_SUITE_P(OneCommitAndRebuild, LoaderTest, testing::Values(10, 60'000));

using RebuildTest = StoreFixture;

TEST_F(RebuildTest, CheckpointsDuringRecoverySpareABoardThatTheJournalPublishesLater) {
  Must(store_.Close());
  detail::Tuning unhurried = detail::Tuning::For({});
  unhurried.sync_interval = {};
  store_ = OpenTuned(path_, unhurried);
  const Board other = Must(store_.OpenBoard("other", {}));
  const auto during = [&](const Progress& progress) {
    if (progress.stage != "writing the order") return true;
    // The drop wakes the reaper at the first of the replay's many checkpoints.
    Must(store_.DropBoard("arena"));
    for (int i = 0; i < 3000; ++i) Must(other.Submit(Player(i), i));
    return true;
  };
  Loader loader = Must(store_.Load("loaded", {}, {.progress = during}));
  for (int i = 0; i < 5000; ++i) Must(loader.Add(Player(i), i));
  Must(loader.Finish());
  CopyAsKilled(path_, folder_ / "killed");
  EXPECT_EQ(ScanAll(Must(OpenTuned(folder_ / "killed").OpenBoard("loaded"))).size(), 5000U);
}

TEST_F(RebuildTest, WritersOfTheBoardWaitAndOthersGoOn) {
  const Board other = Must(store_.OpenBoard("other", {}));
  Must(board_.Submit("ana", 1));
  std::thread writer;
  std::atomic<int> attempts = 0;
  const auto during = [&](const Progress& /*progress*/) {
    if (writer.joinable()) return true;
    writer = std::thread([&] {
      Must(store_.Transact([&](Transaction& transaction) {
        ++attempts;
        Must(transaction.Submit(other, "once", 1, Op::kAdd));
        return transaction.Submit(board_, "ana", 10, Op::kAdd).status();
      }));
    });
    while (attempts == 0) std::this_thread::yield();
    Must(other.Submit("free", 5));
    EXPECT_EQ(Must(board_.Top(9)), (std::vector<Standing>{{"ana", 1, 1, 1, {}, 1, ""}}));
    EXPECT_TRUE(Fails(board_.Submit("self", 1), Code::kInvalidArgument, "its own load"));
    return true;
  };
  Loader loader = Must(store_.Load("arena", {}, {.progress = during}));
  for (int i = 0; i < 10'000; ++i) Must(loader.Add(i == 0 ? "ana" : Player(i), 100));
  Must(loader.Finish());
  writer.join();
  EXPECT_EQ(attempts, 2);
  EXPECT_EQ(Must(board_.ScoreOf("ana")), Score(110));
  EXPECT_EQ(Must(other.ScoreOf("once")), Score(1));
}

}  // namespace
}  // namespace ladder::test
