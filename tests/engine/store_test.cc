// Opening and closing, the catalog, and what the cache does and does not read.
#include <algorithm>
#include <cstdlib>
#include <thread>

#include "api/access.h"
#include "engine/fixture.h"

namespace ladder::test {
namespace {

using StoreTest = StoreFixture;

TEST_F(StoreTest, NamesTheOptionThatDiffers) {
  EXPECT_TRUE(Fails(store_.OpenBoard("arena", {.ties = Ties::kId}), Code::kConflict,
                    "ties is first, not id"));
  EXPECT_TRUE(
      Fails(store_.OpenBoard("arena", {.op = Op::kAdd}), Code::kConflict, "op is set, not add"));
  EXPECT_TRUE(
      Fails(store_.OpenBoard("arena", {.dense = true}), Code::kConflict, "dense is off, not on"));
  EXPECT_TRUE(Fails(store_.OpenBoard("arena", {.columns = {{.order = Order::kLowFirst}}}),
                    Code::kConflict, "order of column 1 is high first, not low first"));
  EXPECT_TRUE(Fails(store_.OpenBoard("new", {.columns = {}}), Code::kInvalidArgument, "1 to 5"));
  EXPECT_TRUE(Fails(store_.OpenBoard("new", {.columns = {{.type = ColumnType::kDecimal}}}),
                    Code::kInvalidArgument, "decimals"));
  EXPECT_TRUE(Fails(store_.OpenBoard("", {}), Code::kInvalidArgument, "empty"));
  EXPECT_TRUE(Fails(store_.OpenBoard("new"), Code::kNotFound, "no board named \"new\""));
}

TEST_F(StoreTest, ListsBoardsFromTheDiskAndTheCacheTogether) {
  for (int i = 1000; i < 2500; ++i) {
    Must(Must(store_.OpenBoard(std::to_string(i), {})).Submit("ana", i));
    if (i == 1400) Reopen();
  }
  Must(store_.DropBoard("1001"));
  const std::vector<BoardSummary> boards = Must(store_.ListBoards());
  ASSERT_EQ(boards.size(), 1500U);
  EXPECT_TRUE(std::ranges::is_sorted(boards, {}, &BoardSummary::name));
  EXPECT_EQ(boards[1].name, "1002");
  EXPECT_EQ(std::ranges::count(boards, 1U, &BoardSummary::size), 1499);
}

TEST_F(StoreTest, ADroppedBoardSaysSoAndGivesItsDiskBack) {
  Must(Must(store_.OpenBoard("kept", {})).Submit("bo", 2));
  Fill("arena", 200'000);
  Must(board_.Submit("ana", 1));
  const uint64_t full = FolderBytes(path_);
  Must(store_.DropBoard("arena"));
  const Board fresh = Must(store_.OpenBoard("arena", {.ties = Ties::kId}));
  EXPECT_TRUE(Fails(board_.Rank("ana"), Code::kNotFound, "was dropped"));
  EXPECT_TRUE(Fails(board_.Submit("ana", 1), Code::kNotFound, "was dropped"));
  EXPECT_EQ(Must(fresh.Size()), 0U);
  Reopen();
  EXPECT_LT(FolderBytes(path_), full / 10);
  EXPECT_EQ(Must(board_.Size()), 0U);
  EXPECT_EQ(Must(Must(store_.OpenBoard("kept")).Rank("bo")), 1U);
}

TEST_F(StoreTest, AClosedStoreKeepsNoOldJournal) {
  Reopen({.memory_budget_bytes = 64 << 20});
  for (int i = 0; i < 100; ++i) {
    Must(board_.Submit("ana", i, {.metadata = std::string(kMaxMetadataBytes - i, 'm')}));
  }
  Must(store_.Close());
  EXPECT_LT(FolderBytes(path_), 256U << 10);
}

TEST_F(StoreTest, HandlesOutliveEachOtherInAnyOrder) {
  std::optional<Store> store = Must(Store::Open(folder_ / "other"));
  std::optional<Board> board = Must(store->OpenBoard("b", {}));
  Batch batch;
  batch.Submit(*board, "queued", 2);
  const PendingWrite pending = Must(store->WriteAsync(batch));
  store.reset();
  Must(board->Submit("ana", 1));
  board.reset();
  EXPECT_TRUE(pending.Ready());
  EXPECT_EQ(Names(Must(Must(Must(Store::Open(folder_ / "other")).OpenBoard("b")).Top(9))),
            "queued ana");

  Must(store_.Close());
  Must(store_.Close());
  EXPECT_TRUE(Fails(board_.Rank("ana"), Code::kUnavailable, "closed"));
  EXPECT_TRUE(Fails(board_.Submit("ana", 1), Code::kUnavailable, "closed"));
  EXPECT_TRUE(Fails(store_.ListBoards(), Code::kUnavailable, "closed"));
  EXPECT_TRUE(Fails(store_.WriteAsync({}), Code::kUnavailable, "closed"));
}

TEST_F(StoreTest, ReadersCreateNothingAndWriteNothing) {
  EXPECT_TRUE(
      Fails(Store::Open(folder_ / "none", {.read_only = true}), Code::kNotFound, "no store"));
  EXPECT_TRUE(Fails(Store::Open(folder_ / "none", {.memory_budget_bytes = 9}),
                    Code::kInvalidArgument, "minimum"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "none"));
  Reopen({.read_only = true});
  EXPECT_TRUE(Fails(board_.Submit("ana", 1), Code::kUnavailable, "read-only"));
  EXPECT_TRUE(Fails(store_.OpenBoard("new", {}), Code::kUnavailable, "read-only"));
  EXPECT_TRUE(Store::Open(path_, {.read_only = true}).ok());
}

TEST_F(StoreTest, ReadsOnlyWhatAnAnswerNeedsAndStaysWithinItsBudget) {
  constexpr int kMembers = 150'000;
  constexpr std::size_t kBudget = 2 << 20;
  Fill("arena", kMembers);
  Reopen({.memory_budget_bytes = kBudget});
  EXPECT_EQ(store_.GetMetrics().dirty_bytes, 0U);
  EXPECT_EQ(Must(board_.Find(Player(kMembers / 2)))->position, kMembers / 2U);
  EXPECT_LT(store_.GetMetrics().cache_bytes, 32U << 10);

  uint64_t most_cached = 0;
  for (int i = 0; i < 3000; ++i) {
    const int member = i * 7919 % kMembers;
    ASSERT_EQ(Must(board_.Rank(Player(member))), kMembers - member);
    Must(board_.SetMetadata(Player(member), "seen"));
    most_cached = std::max(most_cached, store_.GetMetrics().cache_bytes);
  }
  EXPECT_LT(most_cached, kBudget);
  EXPECT_GT(store_.GetMetrics().evictions, 1000U);
}

// Cold writes fill the cache with small leaves, and the whole segments that follow have them moved.
TEST_F(StoreTest, AnswersStayRightWhileTheCacheIsPacked) {
  constexpr int kMembers = 250'000;
  Fill("arena", kMembers);
  Reopen({.memory_budget_bytes = 4 << 20});
  const auto scattered = [](int i) { return i * 7919 % kMembers; };
  for (int i = 0; i < 60'000; ++i) {
    Must(board_.Submit(Player(scattered(i)), kMembers - 1 - scattered(i), Op::kSet));
    Must(board_.Submit(Player(kMembers - 1 - scattered(i)), scattered(i), Op::kSet));
  }
  // Twice each, so that whole segments come in among the few entries that the writes have left.
  for (int i = 0; i < 60'000; i += 20) {
    for (int again = 0; again < 2; ++again) {
      ASSERT_EQ(Must(board_.Find(Player(scattered(i))))->position, scattered(i) + 1U);
    }
  }
  const auto moved = [](detail::CacheContents& all) { return all.forest.leaves().leaves_moved(); };
  EXPECT_GT(detail::Access::StateOf(store_).core.engine().cache().Inspect(moved), 100U);
}

TEST_F(StoreTest, ColdWritesAndSharedRanksOfTiesReadNoSegment) {
  Loader loader = Must(store_.Load("arena", {}));
  for (int i = 0; i < 20'000; ++i) Must(loader.Add(Player(i), i / 100));
  Must(loader.Finish());
  Reopen();
  for (int i = 0; i < 19'900; i += 100) {
    ASSERT_EQ(Must(board_.Rank(Player(i + 50))), 19'901 - i);
  }
  for (int i = 0; i < 19'900; i += 100) Must(board_.Submit(Player(i), 1, Op::kAdd));
  const uint64_t sparse = store_.GetMetrics().cache_bytes;
  Must(board_.Top(20'000));
  EXPECT_LT(sparse, store_.GetMetrics().cache_bytes / 5);
}

// Otherwise every read of the merged segment would go through all the removed entries on the disk.
TEST_F(StoreTest, ColdSegmentsAreReadBeforeTheyMerge) {
  constexpr int kMembers = 10'000;
  constexpr int kRemoved = 20 * 128;
  Fill("arena", kMembers);
  Reopen();
  for (int i = 1; i <= kRemoved; ++i) Must(board_.Remove(Player(kMembers - i)));
  const uint64_t misses = store_.GetMetrics().cache_misses;
  EXPECT_EQ(Names(Must(board_.Top(1))), Player(kMembers - kRemoved - 1));
  EXPECT_EQ(store_.GetMetrics().cache_misses, misses);
}

// The hint of a segment's departures holds four.
TEST_F(StoreTest, AColdSegmentLeavesOutAnyNumberOfMembersThatHaveMoved) {
  Fill("arena", 2000);
  Reopen();
  for (int moved = 0; moved < 9; ++moved) {
    const int best = 1999 - 128 * moved;
    for (int i = 0; i < moved; ++i) Must(board_.Submit(Player(best - i), -1, Op::kSet));
    const uint64_t before = 128 * moved - moved * (moved - 1) / 2;
    EXPECT_EQ(Names(Must(board_.Page(before, 1))), Player(best - moved));
  }
}

TEST_F(StoreTest, ANonblockingReadIsFetchedInTheBackground) {
  Fill("arena", 10'000);
  Reopen();
  const BoardView view = board_.Nonblocking();
  for (const std::string& member : {Player(5000), std::string("nobody")}) {
    Result<LeaderboardScreen> screen = view.Screen(member);
    EXPECT_EQ(screen.status().code(), Code::kNotInMemory);
    while (screen.status().code() == Code::kNotInMemory) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      screen = view.Screen(member);
    }
    EXPECT_EQ(screen->me, Must(board_.Find(member)));
  }
}

TEST_F(StoreTest, AFetchInTheBackgroundLeavesTheCallersRowsAlone) {
  Fill("arena", 10'000);
  Reopen();
  std::vector<Standing> rows(3);
  EXPECT_EQ(board_.Nonblocking().Page(5000, 2, rows).code(), Code::kNotInMemory);
  std::vector<Standing> later;
  while (board_.Nonblocking().Page(5000, 2, later).code() == Code::kNotInMemory) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_EQ(Names(later), "player:4999 player:4998");
  EXPECT_TRUE(rows.empty());
}

TEST_F(StoreTest, ANonblockingReadReportsAFetchThatFailed) {
  Fill("arena", 10'000);
  const detail::TreeId tree = detail::Access::CellOf(board_)->state.trees.entries;
  detail::Access::StateOf(store_).core.engine().database().EraseKeys(detail::Family::kRecords,
                                                                     {detail::NodeKey(tree, 1)});
  Status status;
  while ((status = board_.Nonblocking().Top(1).status()).code() == Code::kNotInMemory) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_TRUE(Fails(status, Code::kDamaged, "a count node is missing"));
}

// Made before anything of RocksDB's, and so destroyed after it.
std::optional<Board> global_board;

TEST(StoreDeathTest, AStoreInAGlobalVariableClosesAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // The child runs this test again, and inherits the variable.
  std::optional<ScratchFolder> folder;
  if (std::getenv("LADDER_TEST_STORE") == nullptr)
    setenv("LADDER_TEST_STORE", folder.emplace().path().c_str(), 1);
  const std::string path = std::getenv("LADDER_TEST_STORE");
  const auto write_and_exit = [&] {
    global_board = Must(Must(Store::Open(path)).OpenBoard("arena", {}));
    for (int i = 0; i < 3000; ++i) Must(global_board->Submit(std::to_string(i), i));
    std::exit(0);
  };
  EXPECT_EXIT(write_and_exit(), testing::ExitedWithCode(0), "");
  unsetenv("LADDER_TEST_STORE");
  const Store store = Must(Store::Open(path));
  EXPECT_EQ(store.GetMetrics().dirty_bytes, 0U);
  EXPECT_EQ(Must(Must(store.OpenBoard("arena")).Size()), 3000U);
}

TEST_F(StoreTest, AFullQueueIsBusyAndKeepsItsOrder) {
  Reopen({.async_queue_operations = 3});
  std::vector<PendingWrite> writes;
  // The transaction holds every writer back, and WriteAsync still returns at once.
  Must(store_.Transact([&](Transaction& /*transaction*/) {
    for (const double score : {1.0, 0.5, 2.0, 3.0}) {
      Batch batch;
      batch.Submit(board_, "ana", score);
      const Result<PendingWrite> write = store_.WriteAsync(std::move(batch));
      EXPECT_EQ(write.status().code(), score == 3 ? Code::kBusy : Code::kOk);
      if (write.ok()) writes.push_back(*write);
      EXPECT_EQ(batch.size(), write.ok() ? 0U : 1U);  // NOLINT(bugprone-use-after-move)
    }
    EXPECT_FALSE(writes[0].Ready());
    EXPECT_TRUE(Fails(writes[0].Wait(), Code::kInvalidArgument, "cannot wait"));
    return Status();
  }));
  EXPECT_TRUE(Fails(writes[1].Wait(), Code::kInvalidArgument, "0.5"));
  const Change last = Must(writes[2].Wait())[0];
  EXPECT_EQ(last.old_score, Score(1));
  EXPECT_EQ(last.commit, Must(writes[0].Wait())[0].commit + 1);
}

TEST_F(StoreTest, CollectingManyDroppedBoardsSparesThoseBetweenThem) {
  const auto is_kept = [](int board) { return board == 700 || board % 997 == 0; };
  Batch batch;
  Batch drops;
  for (int i = 0; i < 3000; ++i) {
    batch.CreateBoard(Player(i), {.dense = i % 2 == 0});
    batch.Submit(Player(i), "ana", i, {.metadata = "red"});
    if (!is_kept(i)) drops.DropBoard(Player(i));
  }
  Must(store_.Write(batch));
  Checkpoint(store_);
  Must(store_.Write(drops));
  Reopen();
  EXPECT_EQ(Must(Must(store_.OpenBoard(Player(700))).Top(1)).at(0).metadata, "red");
  EXPECT_EQ(Must(Verify(store_)).problems, std::vector<std::string>());
  for (const KeyRangeSize& keys : Must(Inspect(store_)).key_ranges) {
    if (keys.name == "metadata") {
      EXPECT_EQ(keys.keys, 5U);
    }
  }
}

}  // namespace
}  // namespace ladder::test
