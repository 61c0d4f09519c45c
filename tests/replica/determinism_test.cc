// One random log, applied under different budgets, clocks, restarts and groupings, and beside
// rebuilds. Every write has to meet the fate that it meets in an ordinary store.
#include <atomic>
#include <map>
#include <random>
#include <sstream>
#include <thread>

#include "api/access.h"
#include "board/catalog.h"
#include "board/rebuild.h"
#include "features/seasons/series_records.h"
#include "replica/helpers.h"

namespace ladder::test {
namespace {

using namespace std::chrono_literals;

struct TimedWrite {
  Time time;
  Batch batch;
  WriteOptions options;
};

class RandomLog {
 public:
  explicit RandomLog(uint64_t seed) : random_(seed) {}

  TimedWrite Next() {
    if (Below(40) == 0) now_ += std::chrono::minutes(Below(900));
    TimedWrite write{now_, {}, {}};
    for (uint64_t left = Below(5) == 0 ? 8 : 1; left > 0; --left) AddOperation(write.batch);
    if (Below(10) == 0) write.options = {.request_id = Pick("r", 30), .keep_request_id = 5h};
    return write;
  }

 private:
  uint64_t Below(uint64_t bound) { return random_() % bound; }
  std::string Pick(const char* stem, uint64_t bound) { return stem + std::to_string(Below(bound)); }

  void AddOperation(Batch& batch) {
    const uint64_t number = Below(5);
    const std::string board = "b" + std::to_string(number);
    const BoardOptions options{.ties = static_cast<Ties>(number % 4),
                               .dense = number == 1,
                               .cap = number == 2 ? 9U : 0U,
                               .drop_when_empty = number == 4};
    const std::string member = Pick("m", 60);
    const uint64_t season = 1 + (now_ - kLogStart) / 24h - Below(3);
    const uint64_t choice = Below(60);
    if (choice < 20) {
      if (Below(4) == 0) batch.CreateBoard(board, options);
      return batch.Submit(
          choice < 5 ? "daily" : board, member, Below(6),
          {.op = static_cast<Op>(Below(3)), .metadata = Pick("", 3), .ranks = true});
    }
    if (choice < 38) return batch.Submit(Below(2) == 0 ? "b3" : "daily", member, Below(4));
    if (choice < 44) {
      batch.CreateBoard("poll", {.votes = Votes::kOneChoice});
      return batch.Vote("poll", member, Pick("m", 8));
    }
    switch (choice - 44) {
      case 0:
        return batch.CreateSeries("daily", {.board = {.ties = Ties::kId},
                                            .schedule = Schedule::Daily("America/New_York"),
                                            .grace = 2h,
                                            .keep = 3});
      case 1:
        return batch.Remove(board, member);
      case 2:
        return batch.Require(board, member, std::nullopt);
      case 3:
        return batch.RemovePositions(board, -2, -1);
      case 4:
        return Below(5) == 0 ? batch.DropBoard(board) : batch.RenameBoard(board, Pick("c", 3));
      case 5:
        return batch.ExpireBoard(Pick(Below(4) == 0 ? "b" : "c", 3), now_ + 1h * Below(30));
      case 6:
        return batch.Hide(member);
      case 7:
      case 8:
        return batch.Unhide(member);
      case 9:
        return batch.Erase(member);
      case 10:
        return batch.PurgeVotes(member);
      case 11:
        return batch.SealSeason("daily", season);
      case 12:
        return batch.StartPayout("daily", season, {Tier::TopPercent("gold", 20)});
      case 13:
        return batch.AcknowledgePayout("daily", season, Below(9));
      default:
        return batch.CreateBoard(board, options);
    }
  }

  std::mt19937_64 random_;
  Time now_ = kLogStart;
};

// All but the number of the commit, which is each store's own.
std::string FateOf(const Result<std::vector<Change>>& result) {
  if (!result.ok()) return result.status().ToString();
  std::ostringstream text;
  for (const Change& change : *result) {
    text << static_cast<int>(change.outcome) << ' ' << change.count << ' ' << change.duplicate
         << ' ' << change.old_rank.value_or(0) << ' ' << change.new_rank.value_or(0) << ' ';
    PrintTo(change.new_score.value_or(Score()), &text);
  }
  return text.str();
}

// A roomy store must leave the roster at the same size as a tiny one, as all do in production.
detail::Tuning RoomyTuning() {
  detail::Tuning tuning = detail::Tuning::For({});
  tuning.most_listed = TinyTuning().most_listed;
  return tuning;
}

class Determinism : public testing::TestWithParam<uint64_t> {
 protected:
  Determinism() {
    RandomLog log(GetParam());
    std::atomic<Time> now = kLogStart;
    const Store plain =
        OpenTuned(folder_ / "plain", RoomyTuning(), {.clock = [&] { return now.load(); }});
    for (int i = 0; i < 3000; ++i) {
      const TimedWrite& write = writes_.emplace_back(log.Next());
      now = write.time;
      fates_.push_back(FateOf(plain.Write(write.batch, write.options)));
    }
    boards_ = Contents(plain);
    Must(plain.Close());
  }

  static std::map<std::string, std::vector<Standing>> Contents(const Store& store) {
    std::map<std::string, std::vector<Standing>> contents;
    for (const BoardSummary& board : Must(store.ListBoards())) {
      contents[board.name] = Must(Must(store.OpenBoard(board.name)).Top(1000));
    }
    return contents;
  }

  Follower Open(const std::string& name, const detail::Tuning& tuning) {
    const auto wrong_clock = [] { return kLogStart + 24h * 5000; };
    Follower follower =
        detail::Access::OpenFollower(folder_ / name, {.clock = wrong_clock}, tuning);
    if (log_.empty()) log_ = Must(follower.NameNewLog());
    Must(follower.Join(log_));
    return follower;
  }

  // In entries of up to `most` writes of one time. Gives the digest.
  std::string Replay(Follower& follower, std::size_t most, const std::function<void()>& between) {
    uint64_t sequence = 0;
    for (std::size_t first = 0; first < writes_.size();) {
      std::vector<std::string> entry;
      for (std::size_t i = first;
           i < writes_.size() && entry.size() < most && writes_[i].time == writes_[first].time;
           ++i) {
        entry.push_back(Must(EncodeWrite(writes_[i].batch, writes_[i].options)));
      }
      ++sequence;
      const AppliedEntry applied =
          Must(follower.Apply(sequence, writes_[first].time, EntryOf({1, sequence, 0}, entry)));
      for (const auto& result : applied.results) {
        if (FateOf(result) != fates_[first]) {
          throw std::runtime_error("write " + std::to_string(first) + ": " + FateOf(result) +
                                   ", not " + fates_[first]);
        }
        ++first;
      }
      between();
    }
    EXPECT_EQ(Contents(follower.store()), boards_);
    return Must(Digest(follower.store())).digest;
  }

  ScratchFolder folder_;
  std::string log_;
  std::vector<TimedWrite> writes_;
  std::vector<std::string> fates_;
  std::map<std::string, std::vector<Standing>> boards_;
};

TEST_P(Determinism, AnyBudgetGroupingRestartOrRebuildGivesOneStore) {
  const auto rejected = std::ranges::count_if(fates_, [](const std::string& fate) {
    return fate.starts_with("conflict") || fate.starts_with("not found");
  });
  ASSERT_GT(rejected, 100);
  ASSERT_LT(rejected, 2000);

  Follower roomy = Open("roomy", RoomyTuning());
  const std::string digest = Replay(roomy, 1, [] {});
  EXPECT_EQ(Must(Verify(roomy.store())).problems, std::vector<std::string>());

  Follower tiny = Open("tiny", TinyTuning());
  int turn = 0;
  const auto move_house = [&] {
    if (++turn % 12 != 0) return;
    const std::string name = "tiny" + std::to_string(turn);
    if (turn % 24 == 0) {
      Must(Dump(tiny.store(), folder_ / (name + ".dump")));
      Must(Restore(folder_ / (name + ".dump"), folder_ / name));
    } else {
      CopyAsKilled(tiny.store().folder(), folder_ / name);
    }
    tiny = Open(name, TinyTuning());
  };
  EXPECT_EQ(Replay(tiny, 1000, move_house), digest);

  // Each rebuild takes new tree ids, and makes a commit that meets it start again.
  Follower busy = Open("busy", TinyTuning());
  detail::StoreCore& core = detail::Access::StateOf(busy.store()).core;
  std::atomic<int> rebuilds = 0;
  const std::jthread rebuilder([&](const std::stop_token& stop) {
    const ProgressFunction none;
    while (!stop.stop_requested()) {
      const Status rebuilt = detail::Guard([&] {
        detail::ProgressMeter meter(core.database(), none);
        detail::Rebuild rebuild(core, "b3", {.ties = Ties::kIdDesc},
                                detail::Rebuild::Members::kSame, 0,
                                [](detail::StoreTxn& txn) { RequireBoard(txn, "b3"); });
        rebuild.CopyMembers(meter);
        rebuild.Publish();
      });
      if (rebuilt.ok()) ++rebuilds;
      std::this_thread::sleep_for(10ms);
    }
  });
  EXPECT_EQ(Replay(busy, 7,
                   [&] {
                     if (rebuilds == 0) std::this_thread::sleep_for(5ms);
                   }),
            digest);
  EXPECT_GT(rebuilds, 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Determinism, testing::Values(1, 2));

TEST(LargeEntry, IsResumedWhereACrashLeftIt) {
  const ScratchFolder folder;
  Follower first = detail::Access::OpenFollower(folder / "first", {}, TinyTuning());
  Must(first.Join(Must(first.NameNewLog())));
  std::vector<std::string> writes(500, Must(EncodeWrite(Increment("ana"))));
  Batch last;
  last.Submit("daily", "ana", 1);
  writes.push_back(Must(EncodeWrite(last)));
  const std::string entry = EntryOf({1, 1, 0}, writes);
  // Damage that only the last write meets stops it part of the way.
  const auto set_series = [](const Store& store, std::optional<std::string_view> value) {
    detail::Access::StateOf(store).core.Commit({}, [&](detail::StoreTxn& txn) {
      txn.SetRecord(RecordKey(detail::kSeriesRecord, "daily"), value);
    });
  };
  set_series(first.store(), "junk");
  ASSERT_EQ(first.Apply(1, kLogStart, entry).status().code(), Code::kDamaged);
  ASSERT_GT(PointsOf(first.store(), "ana"), 0);
  ASSERT_LT(PointsOf(first.store(), "ana"), 500);
  set_series(first.store(), std::nullopt);
  CopyAsKilled(folder / "first", folder / "second");

  Follower second = Must(Follower::Open(folder / "second"));
  EXPECT_TRUE(Must(second.Position())->partial);
  EXPECT_EQ(second.Apply(1, kLogStart, EntryOf({1, 1, 0}, {})).status().code(), Code::kConflict);
  const AppliedEntry applied = Must(second.Apply(1, kLogStart, entry));
  ASSERT_EQ(applied.results.size(), 501U);
  EXPECT_EQ(Must(applied.results[499]).back().new_score, Score(500));
  EXPECT_EQ(PointsOf(second.store(), "ana"), 500);
  EXPECT_FALSE(Must(second.Position())->partial);
}

}  // namespace
}  // namespace ladder::test
