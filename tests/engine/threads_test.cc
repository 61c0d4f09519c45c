// Many threads at once, on tiny nodes and a tiny cache, checked by invariants that a torn read or a
// lost write would break.
#include <atomic>
#include <bit>
#include <functional>
#include <future>
#include <latch>
#include <random>
#include <set>
#include <thread>

#include "engine/cache_lock.h"
#include "engine/fixture.h"

namespace ladder::test {
namespace {

void RunTogether(int threads, const std::function<void(int)>& work) {
  std::vector<std::jthread> running;
  running.reserve(threads);
  for (int i = 0; i < threads; ++i) running.emplace_back(work, i);
}

class ThreadsTest : public StoreFixture {
 protected:
  ThreadsTest() {
    Must(store_.Close());
    store_ = OpenTuned(path_);
    board_ = Must(store_.OpenBoard("arena"));
  }

  // Moves points between two members, in one of the three ways that keep the total.
  void Transfer(const std::string& from, const std::string& to, int way) {
    Batch batch;
    if (way == 0) {
      return Must(store_.Transact([&](Transaction& transaction) {
        Must(transaction.Submit(board_, from,
                                (*Must(transaction.ScoreOf(board_, from)))[0].AsInt() - 7));
        return transaction.Submit(board_, to, 7, Op::kAdd).status();
      }));
    }
    if (way == 1) {
      const Score seen = *Must(board_.ScoreOf(from));
      batch.Require(board_, from, seen);
      batch.Submit(board_, from, seen[0].AsInt() - 7);
    } else {
      batch.Submit(board_, from, -7, Op::kAdd);
    }
    batch.Submit(board_, to, 7, Op::kAdd);
    const Status status =
        (way == 1 ? store_.Write(batch) : Must(store_.WriteAsync(batch)).Wait()).status();
    if (status.code() != Code::kConflict) Must(status);
  }

  static void ExpectBalanced(const std::vector<Standing>& rows, int members) {
    ASSERT_EQ(rows.size(), members);
    int64_t total = 0;
    for (const Standing& row : rows) total += row.score[0].AsInt();
    EXPECT_EQ(total, members * (members - 1) / 2);
  }
};

TEST(CacheLockTest, AWriterThatWaitsForASlowReaderLetsOthersRead) {
  detail::CacheLock lock;
  std::latch slow_is_in(1);
  std::latch slow_may_leave(1);
  std::atomic<bool> written = false;
  const std::jthread slow([&] {
    const detail::CacheLock::Shared shared(lock);
    slow_is_in.count_down();
    slow_may_leave.wait();
  });
  slow_is_in.wait();
  std::jthread writer([&] {
    const detail::CacheLock::Exclusive exclusive(lock);
    written = true;
  });
  auto other = std::async(std::launch::async, [&] {
    for (int i = 0; i < 50; ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      const detail::CacheLock::Shared shared(lock);
    }
  });
  EXPECT_EQ(other.wait_for(std::chrono::seconds(60)), std::future_status::ready);
  EXPECT_FALSE(written);
  slow_may_leave.count_down();
  writer.join();
  EXPECT_TRUE(written);
}

TEST_F(ThreadsTest, EveryReadSeesOneState) {
  constexpr int kMembers = 500;
  constexpr int kWriters = 3;
  Fill("arena", kMembers);
  std::atomic<int> writing = kWriters;
  RunTogether(kWriters + 3, [&](int thread) {
    std::mt19937 random(thread);
    const auto anyone = [&] { return Player(static_cast<int>(random() % kMembers)); };
    if (thread < kWriters) {
      for (int i = 0; i < 600; ++i) Transfer(anyone(), anyone(), thread);
      --writing;
    }
    for (unsigned round = 0; writing > 0 && thread >= kWriters; ++round) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      const LeaderboardScreen screen = Must(board_.Screen(anyone(), round % 8 == 0 ? kMembers : 0));
      EXPECT_EQ(std::ranges::count(screen.around, *screen.me), 1);
      if (!screen.top.empty()) ExpectBalanced(screen.top, kMembers);
      // Often at first and then seldom, so that the writers finish on a busy machine too.
      if (std::has_single_bit(round)) ExpectBalanced(ScanAll(board_), kMembers);
      if (thread == kWriters && std::has_single_bit(round)) {
        // A rebuild that changes no score.
        Loader loader = Must(store_.Load("arena", {}, {.op = Op::kAdd}));
        for (int i = 0; i < 100; ++i) Must(loader.Add(anyone(), 0));
        Must(loader.Finish());
      }
    }
  });
  const std::vector<Standing> before = Must(board_.Top(kMembers));
  ExpectBalanced(before, kMembers);
  Reopen();
  EXPECT_EQ(Must(board_.Top(kMembers)), before);
}

TEST_F(ThreadsTest, SyncedWritersEachGetTheirOwnDurableCommit) {
  constexpr int kThreads = 8;
  constexpr int kEach = 60;
  const uint64_t first = store_.GetMetrics().last_commit;
  RunTogether(kThreads, [&](int /*thread*/) {
    for (int i = 0; i < kEach; ++i) {
      const Change change = Must(board_.Submit("votes", 1, {.op = Op::kAdd}, {.sync = true}));
      EXPECT_EQ(change.new_score, Score(change.commit - first));
      EXPECT_GE(store_.GetMetrics().synced_commit, change.commit);
      EXPECT_GE((*Must(board_.ScoreOf("votes")))[0].AsInt(), change.commit - first);
      // A refused commit in the same group takes no other with it.
      EXPECT_FALSE(board_.Submit("votes", 0.5, {}, {.sync = true}).ok());
    }
  });
  EXPECT_EQ(Must(board_.ScoreOf("votes")), Score(kThreads * kEach));
}

using ColdWrites = StoreFixture;

TEST_F(ColdWrites, ReadTheirMembersBeforeTheyWaitForOtherWriters) {
  Fill("arena", 10'000);
  Batch batch;
  batch.Submit("arena", Player(7), 1);
  const std::vector<std::function<void()>> writes = {[&] { Must(board_.Submit(Player(9), 1)); },
                                                     [&] { Must(store_.Write(batch)); }};
  for (const std::function<void()>& write : writes) {
    Reopen();
    std::jthread writer;
    Must(store_.Transact([&](Transaction& /*transaction*/) {
      const uint64_t misses = store_.GetMetrics().cache_misses;
      writer = std::jthread(write);
      const auto patience = std::chrono::steady_clock::now() + std::chrono::minutes(1);
      while (store_.GetMetrics().cache_misses == misses &&
             std::chrono::steady_clock::now() < patience) {
        std::this_thread::yield();
      }
      EXPECT_GT(store_.GetMetrics().cache_misses, misses);
      return Status();
    }));
  }
}

TEST_F(ThreadsTest, DropAndCloseInterruptNobodyHalfway) {
  std::atomic<int64_t> acknowledged = 0;
  RunTogether(4, [&](int thread) {
    for (int round = 0; thread == 0 && round < 12; ++round) {
      Fill("brief", 300);
      Must(store_.DropBoard("brief"));
      Checkpoint(store_);
    }
    if (thread == 0) Must(store_.Close());
    for (Status status; thread > 0 && status.code() != Code::kUnavailable;) {
      if (thread == 1) {
        status = board_.Submit("count", 1, Op::kAdd).status();
        acknowledged += status.ok() ? 1 : 0;
      } else {
        const Result<Board> brief = store_.OpenBoard("brief");
        status = brief.ok() ? brief->Top(300).status() : brief.status();
      }
      EXPECT_TRUE(
          std::set({Code::kOk, Code::kNotFound, Code::kUnavailable}).contains(status.code()))
          << status.ToString();
    }
  });
  Reopen();
  EXPECT_EQ(Must(board_.ScoreOf("count")), Score(acknowledged.load()));
}

}  // namespace
}  // namespace ladder::test
