// What a host can see of a store, and what its own functions can do to it.
#include <pthread.h>
#include <sys/resource.h>

#include <atomic>
#include <fstream>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>

#include "api/access.h"
#include "crash/simulated_disk.h"
#include "engine/fixture.h"

namespace ladder::test {

namespace {

using Host = StoreFixture;

Batch SubmitOf(const std::string& member) {
  Batch batch;
  batch.Submit("arena", member, 1);
  return batch;
}

TEST_F(Host, APlainReadInsideASyncedTransactionSeesEveryEarlierCommit) {
  constexpr int kThreads = 8;
  constexpr int kEach = 200;
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < kEach; ++i) {
        Must(store_.Transact(
            [&](Transaction& txn) {
              const int64_t score = Must(board_.ScoreOf("ana")).value_or(0)[0].AsInt();
              return txn.Submit(board_, "ana", score + 1).status();
            },
            {.sync = true}));
      }
    });
  }
  threads.clear();
  EXPECT_EQ(Must(board_.ScoreOf("ana")), Score(kThreads * kEach));
  EXPECT_EQ(store_.GetMetrics().synced_commit, store_.GetMetrics().last_commit);
}

TEST_F(Host, ABatchThatFailsInATransactionUsesNoneOfItsLimits) {
  Batch large;
  for (std::size_t i = 0; i < kMaxCommitOperations * 2 / 3; ++i) large.Remove("none", "ana");
  Batch doomed = large;
  doomed.Require(board_, "ana", 1);
  Must(store_.Transact([&](Transaction& txn) {
    EXPECT_TRUE(Fails(txn.Write(doomed), Code::kConflict, "precondition"));
    return txn.Write(large).status();
  }));
}

TEST_F(Host, ASnapshotKeepsOneStateWhileWritersGoOn) {
  Must(store_.Close());
  store_ = OpenTuned(path_);
  const Board board = Must(store_.OpenBoard("dense", {.ties = Ties::kId, .dense = true}));
  for (int i = 0; i < 200; ++i)
    Must(board.Submit(Player(i), i * 7 % 31, {.metadata = Player(i % 3)}));
  const std::vector<Standing> rows = Must(board.Top(kMaxRows));
  const uint64_t in_range = Must(board.CountInRange({.best = 20, .worst = 5}));
  const StoreSnapshot snapshot = Must(store_.TakeSnapshot());
  EXPECT_EQ(snapshot.commit(), store_.GetMetrics().last_commit);
  Must(board.RemovePositions(1, 150));
  Must(store_.DropBoard("dense"));
  Checkpoint(store_);

  const BoardView view = Must(snapshot.OpenBoard("dense"));
  EXPECT_EQ(Must(snapshot.ListBoards("arena")).at(0).size, rows.size());
  EXPECT_EQ(Must(view.Top(kMaxRows)), rows);
  EXPECT_EQ(Must(view.CountInRange({.best = 20, .worst = 5})), in_range);
  for (const Standing& row : rows) {
    EXPECT_EQ(Must(view.Find(row.member)), row);
    EXPECT_EQ(Must(view.Page(row.position - 1, 1)).at(0), row);
  }
  EXPECT_TRUE(Fails(snapshot.OpenBoard("none"), Code::kNotFound, "no board"));
  Must(store_.Close());
  EXPECT_TRUE(Fails(view.Size(), Code::kUnavailable, "closed"));
}

TEST_F(Host, CallbacksComeInOrderAndMayUseTheStore) {
  std::vector<uint64_t> commits;
  for (int i = 0; i < 100; ++i) {
    Must(store_.WriteAsync(
        SubmitOf(Player(i)), {}, [&, i](const Result<std::vector<Change>>& result) {
          commits.push_back(Must(result).at(0).commit);
          EXPECT_TRUE(Must(board_.ScoreOf(Player(i))).has_value());
          EXPECT_TRUE(Fails(store_.Close(), Code::kInvalidArgument, "cannot be closed"));
        }));
  }
  Batch refused;
  refused.Submit("none", "ana", 1);
  Code code = Code::kOk;
  Must(store_.WriteAsync(refused, {}, [&](const auto& result) { code = result.status().code(); }));
  Must(store_.Close());
  EXPECT_EQ(commits.size(), 100U);
  EXPECT_TRUE(std::ranges::is_sorted(commits));
  EXPECT_EQ(code, Code::kNotFound);
}

TEST(HostCallback, MayHoldTheLastHandle) {
  const ScratchFolder folder;
  std::promise<void> released;
  std::promise<void> closed;
  {
    const Store store = Must(Store::Open(folder.path(), {.log = [&](const LogEvent& event) {
                                           if (event.event == "closed") closed.set_value();
                                         }}));
    Must(store.WriteAsync(
        Batch(), {}, [store, &released](const auto& /*result*/) { released.get_future().wait(); }));
  }
  released.set_value();
  closed.get_future().wait();
  EXPECT_TRUE(Store::Open(folder.path()).ok());
}

TEST(HostCallback, TheProcessWaitsAtExitForTheStoreThatItLetGo) {
  const ScratchFolder folder;
  const auto exit_while_closing = [&] {
    static std::promise<void> released;
    static std::promise<void> closing;
    const auto log = [](const LogEvent& event) {
      if (event.event != "closed") return;
      closing.set_value();
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      std::cerr << "closed before the end";
    };
    {
      const Store store = Must(Store::Open(folder.path(), {.log = log}));
      Must(store.WriteAsync(Batch(), {},
                            [store](const auto& /*result*/) { released.get_future().wait(); }));
    }
    released.set_value();
    closing.get_future().wait();
    std::exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_while_closing(), testing::ExitedWithCode(0), "closed before the end");
}

TEST_F(Host, AFunctionThatEndsItsThreadLeavesTheStoreWorking) {
  const auto exits = [](const auto&...) -> bool { pthread_exit(nullptr); };
  const auto on_a_thread = [](const std::function<void()>& work) { std::thread(work).join(); };
  Fill("large", 5000);
  on_a_thread([&] {
    (void)store_.Transact(
        [&](Transaction& txn) {
          Must(txn.Submit(board_, "lost", 1));
          exits();
          return Status();
        },
        {.sync = true});
  });
  on_a_thread([&] { (void)Must(store_.OpenBoard("large")).Scan(exits); });
  on_a_thread([&] { (void)Verify(store_, exits); });
  on_a_thread([&] { (void)Dump(store_, folder_ / "dump", exits); });
  on_a_thread([&] {
    Loader loader = Must(store_.Load("arena", {}, {.progress = exits}));
    for (int i = 0; i < 5000; ++i) Must(loader.Add(Player(i), i));
    (void)loader.Finish();
  });
  std::promise<void> called;
  Must(store_.WriteAsync(SubmitOf("ana"), {}, exits));
  Must(store_.WriteAsync(SubmitOf("bo"), {}, [&](const auto& /*result*/) { called.set_value(); }));
  called.get_future().wait();
  EXPECT_EQ(Names(Must(board_.Top(10))), "ana bo");
  EXPECT_TRUE(Fails(store_.Health().last_background_error, Code::kCancelled, "ended its thread"));
  Must(store_.Close());
}

TEST(HostHealth, AFailedDiskIsReportedAndTheStoreCanStillBeSaved) {
  for (const bool in_a_checkpoint : {false, true}) {
    SimulatedDisk disk({}, {});
    std::vector<std::string> events;
    const StoreOptions options{
        .log = [&](const LogEvent& event) { events.emplace_back(event.event); }};
    detail::Tuning tuning = detail::Tuning::For(options);
    tuning.shape = {.max_entries = 4, .max_children = 4};
    tuning.sync_interval = {};
    tuning.database.env = disk.env();
    const Store store = OpenTuned(disk.folder(), tuning, options);
    const Board board = Must(store.OpenBoard("arena", {}));
    for (int i = 0; i < 100; ++i) {
      Must(board.Submit(std::to_string(i % 70), i));
      if (i == 50) Checkpoint(store);
    }
    const std::vector<Standing> rows = Must(board.Top(100));
    EXPECT_TRUE(store.Health().status.ok());

    disk.FailAfter(0, Fault::kFullDisk);
    if (!in_a_checkpoint) {
      EXPECT_FALSE(board.Submit("ana", 1).ok());
    }
    EXPECT_EQ(ScanAll(board), rows);
    EXPECT_EQ(store.Health().status.code(), Code::kIoError);
    EXPECT_EQ(Must(Verify(store)).problems, std::vector<std::string>());
    const ScratchFolder scratch;
    Must(Dump(store, scratch / "dump"));
    Must(Restore(scratch / "dump", scratch / "copy"));
    EXPECT_EQ(Must(Must(Must(Store::Open(scratch / "copy")).OpenBoard("arena")).Top(100)), rows);
    EXPECT_FALSE(store.Close().ok());
    EXPECT_EQ(events, (std::vector<std::string>{"opened", "failed", "closed"}));
    EXPECT_TRUE(Fails(store.Health().status, Code::kUnavailable, "closed"));
  }
}

TEST(HostHealth, AnErrorInTheBackgroundIsLogged) {
  const ScratchFolder folder;
  std::promise<std::string> logged;
  std::once_flag once;
  const StoreOptions options{.clock = []() -> Time { throw std::runtime_error("no\ntime"); },
                             .log =
                                 [&](const LogEvent& event) {
                                   if (event.level == LogLevel::kError)
                                     std::call_once(once, [&] { logged.set_value(event.message); });
                                 }};
  detail::Tuning tuning = TinyTuning();
  tuning.sync_interval = std::chrono::milliseconds(1);
  const Store store = OpenTuned(folder.path(), tuning, options);
  EXPECT_NE(logged.get_future().get().find("no\\x0atime"), std::string::npos);
  EXPECT_GT(store.Health().background_errors, 0U);
  EXPECT_TRUE(store.Health().status.ok());
}

class LargeMetadata : public StoreFixture {
 protected:
  static constexpr int kRows = 3000;

  LargeMetadata() {
    Loader loader = Must(store_.Load("arena", {}));
    const std::string metadata(kMaxMetadataBytes, 'm');
    for (int i = 0; i < kRows; ++i) Must(loader.Add({Player(i), i, metadata}));
    Must(loader.Finish());
    Reopen({.memory_budget_bytes = 16 << 20});
  }
};

TEST_F(LargeMetadata, StaysOutOfTheCacheUnlessItFits) {
  EXPECT_EQ(Must(board_.WithoutMetadata().Top(kRows)).back().metadata, "");
  EXPECT_LT(store_.GetMetrics().cache_bytes, 1U << 20);
  EXPECT_EQ(Must(board_.Top(kRows)).back().metadata.size(), kMaxMetadataBytes);
  EXPECT_LT(store_.GetMetrics().cache_bytes, 16U << 20);
}

TEST_F(LargeMetadata, AReadThatRunsOutOfMemoryFailsAlone) {
  if (!std::string_view(LADDER_SANITIZERS).empty())
    GTEST_SKIP() << "sanitizers need their address space";
  Must(board_.Submit("ana", -1));
  Checkpoint(store_);
  const auto within = [](std::size_t bytes, const auto& read) {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    rlimit usual{};
    getrlimit(RLIMIT_AS, &usual);
    const rlimit tight{pages * 4096 + bytes, usual.rlim_max};
    setrlimit(RLIMIT_AS, &tight);
    Status status = read();
    setrlimit(RLIMIT_AS, &usual);
    return status;
  };
  // A transaction reads through the cache whatever the size.
  const auto in_transaction = [&] {
    return store_.Examine([&](Transaction& txn) { return txn.View(board_).Top(kRows).status(); });
  };
  EXPECT_TRUE(Fails(within(32 << 20, in_transaction), Code::kIoError, "out of memory"));
  Must(board_.Submit("bo", -2));
  EXPECT_EQ(Must(board_.Top(kRows + 2)).size(), kRows + 2U);
  EXPECT_TRUE(store_.Health().status.ok());
}

}  // namespace

}  // namespace ladder::test
