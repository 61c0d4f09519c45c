// Verify on sound stores, and the promises that it shares with Inspect.
#include <rocksdb/perf_context.h>
#include <atomic>
#include <random>
#include <thread>

#include "check/fixture.h"
#include "storage/scanner.h"

namespace ladder::test {
namespace {

using VerifyTest = CheckTest;

TEST_F(VerifyTest, CountsASoundStore) {
  const VerifyReport report = Must(Verify(Open()));
  EXPECT_EQ(report.problems, Lines{});
  EXPECT_EQ(report.boards, 2U);
  EXPECT_EQ(report.members, 80U);
}

TEST_F(VerifyTest, PassesEmptyAndEmptiedBoards) {
  const Store store = Open();
  Must(store.OpenBoard("empty", {.dense = true}));
  const Board arena = Must(store.OpenBoard("arena"));
  for (const Standing& row : contents_["arena"]) Must(arena.Remove(row.member));
  Must(store.DropBoard("laps"));
  const VerifyReport report = Must(Verify(store));
  EXPECT_EQ(report.problems, Lines{});
  EXPECT_EQ(report.boards, 2U);
  EXPECT_EQ(report.members, 0U);
}

TEST_F(VerifyTest, FindsNothingBesideWritersLoadsAndDrops) {
  const Store store = Open();
  std::atomic<int> running = 2;
  const std::jthread writer([&] {
    const Board arena = Must(store.OpenBoard("arena"));
    std::mt19937 random(1);
    for (int i = 0; i < 1000; ++i) {
      const std::string member = "m" + std::to_string(random() % 200);
      const SubmitOptions options{.metadata = std::string(random() % 3, 'x')};
      Must(random() % 3 == 0 ? arena.Remove(member) : arena.Submit(member, random() % 50, options));
    }
    --running;
  });
  const std::jthread loader([&] {
    for (int round = 0; round < 3; ++round) {
      Loader load = Must(store.Load("loaded", {.ties = Ties::kLast, .dense = true}));
      for (int i = 0; i < 300; ++i) Must(load.Add(std::to_string(i * round), i % 40));
      Must(load.Finish());
      if (round % 3 == 2) Must(store.DropBoard("loaded"));
    }
    --running;
  });
  do {
    ASSERT_EQ(Must(Verify(store)).problems, Lines{});
  } while (running > 0);
}

TEST_F(VerifyTest, ReadsAKilledStoreAndChangesNothing) {
  WriteAndKill();
  const auto before = FilesIn(folder_);
  EXPECT_EQ(Must(Verify(folder_)).problems, Lines{});
  EXPECT_EQ(Must(Inspect(OpenToRead())).journal_commits, 10U);
  EXPECT_EQ(Must(InspectBoard(OpenToRead(), "arena")).top_levels[0].best, Score(109));
  EXPECT_TRUE(FilesIn(folder_) == before);
}

TEST_F(VerifyTest, NamesOneWrongMemberAmongManyWithoutWritingAFile) {
  {
    const Store store = Open();
    Loader load = Must(store.Load("arena", {.dense = true}));
    for (int i = 0; i < 20'000; ++i) Must(load.Add("many" + std::to_string(i), i % 100));
    Must(load.Finish());
  }
  {
    RawStore raw(folder_);
    raw.EraseOrder(raw.Entries(), "many777", raw.ValueOf("many777"));
  }
  const auto before = FilesIn(folder_);
  const Lines problems = Problems();
  EXPECT_TRUE(Mentions(problems, "member \"many777\" is missing from the order"));
  EXPECT_EQ(problems.size(), 3U);  // With its segment's count, and the totals.
  EXPECT_TRUE(FilesIn(folder_) == before);
}

TEST_F(VerifyTest, ScansStopShortOfTheNextRangesTombstones) {
  RawStore raw(folder_);
  raw.Put(detail::Family::kRecords, "y", "kept");
  raw.database().EraseKeys(detail::Family::kRecords, {"z1", "z2", "z3"});
  const auto crossed_by = [&](const detail::KeyRange& range) {
    const uint64_t& crossed = rocksdb::get_perf_context()->internal_delete_skipped_count;
    const uint64_t before = crossed;
    detail::Scanner(raw.database(), detail::Family::kRecords, range).Next();
    return crossed - before;
  };
  EXPECT_EQ(crossed_by({"y", "z"}), 0U);
  EXPECT_EQ(crossed_by({"y", {}}), 3U);
}

TEST_F(VerifyTest, BoundsItsReport) {
  {
    RawStore raw(folder_);
    for (int i = 0; i < 300; ++i) raw.Put(detail::Family::kRecords, "z" + std::to_string(i), "");
  }
  const Lines problems = Problems();
  EXPECT_EQ(problems.size(), kMaxReportLines);
  EXPECT_EQ(problems.back(), "and 201 more");
}

TEST_F(VerifyTest, TellsDamageFromOtherReasonsNotToOpen) {
  EXPECT_EQ(Verify(scratch_ / "none").status().code(), Code::kNotFound);
  EXPECT_EQ(Verify(scratch_.path()).status().code(), Code::kConflict);
  const Store store = Open();
  EXPECT_EQ(Verify(folder_).status().code(), Code::kBusy);
}

TEST_F(VerifyTest, ShowsProgressAndStopsWhenCancelled) {
  const Store store = Open();
  uint64_t total = 0;
  Must(Verify(store, [&](const Progress& progress) {
    total = std::max(total, progress.total);
    return true;
  }));
  // Members and order keys, of 80 members and 30 distinct scores.
  EXPECT_EQ(total, 220U);
  EXPECT_EQ(Verify(store, [](const Progress&) { return false; }).status().code(), Code::kCancelled);
  Must(store.Close());
  EXPECT_EQ(Verify(store).status().code(), Code::kUnavailable);
}

}  // namespace
}  // namespace ladder::test
