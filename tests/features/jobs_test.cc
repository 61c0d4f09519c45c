// Long writes: they run as many commits, and are atomic all the same.
#include <atomic>
#include <functional>
#include <future>
#include <thread>

#include "api/access.h"
#include "crash/simulated_disk.h"
#include "features/fixture.h"
#include "fixtures/sample.h"

namespace ladder::test {

namespace {

constexpr int kSongs = 40;

// Each step is two rows, and each commit one step.
detail::Tuning SlicedTuning(const StoreOptions& options = {}) {
  detail::Tuning tuning = TinyTuning(options);
  tuning.step_units = 2;
  tuning.slice_time = {};
  tuning.checkpoint_bytes = 1 << 20;
  tuning.sync_interval = {};
  return tuning;
}

void Populate(const Store& store) {
  Batch batch;
  batch.CreateBoard("arena", {.dense = true});
  batch.CreateBoard("chart", {.votes = Votes::kPerMember, .id_space = "songs"});
  batch.CreateBoard("other", {.op = Op::kAdd, .id_space = "guilds"});
  batch.Submit("arena", "bot", 100);
  for (int i = 0; i < kSongs; ++i) {
    const std::string name = "s" + std::to_string(i);
    batch.Submit("arena", name, i / 2, {.metadata = name});
    batch.Vote("chart", "bot", name, {.weight = 3});
    batch.Vote("chart", "fan", name);
  }
  Must(store.Write(batch, {.sync = true}));
}

std::string ContentsOf(const Store& store) {
  return Rows(Must(store.OpenBoard("arena"))) + " | " + Rows(Must(store.OpenBoard("chart"))) +
         (Must(store.IsHidden("bot")) ? " hidden" : "");
}

struct LongWrite {
  const char* name;
  void (*add)(Batch&);
};
void PrintTo(const LongWrite& write, std::ostream* out) { *out << write.name; }

class Jobs : public testing::TestWithParam<LongWrite> {
 protected:
  // With a precondition beside it, the operation is an ordinary commit.
  Jobs() {
    const Store whole = Must(Store::Open(folder_ / "whole"));
    Populate(whole);
    before_ = ContentsOf(whole);
    GetParam().add(batch_);
    batch_.Audit({.action = GetParam().name});
    Batch accompanied = batch_;
    accompanied.Require("other", "nobody", std::nullopt);
    const uint64_t commit = whole.GetMetrics().last_commit;
    expected_ = Must(whole.Write(accompanied)).at(0);
    EXPECT_EQ(expected_.commit, commit + 1);
    after_ = ContentsOf(whole);
    EXPECT_NE(before_, after_);
  }

  static Store OpenOn(const SimulatedDisk& disk, bool read_only = false) {
    const StoreOptions options{.read_only = read_only};
    detail::Tuning tuning = SlicedTuning(options);
    tuning.database.env = disk.env();
    return OpenTuned(disk.folder(), tuning, options);
  }

  // Says whether the write had happened.
  bool ExpectAllOrNothing(const DiskState& state) {
    std::string contents;
    for (const bool read_only : {true, false}) {
      const SimulatedDisk disk(state, {});
      const Store store = OpenOn(disk, read_only);
      if (read_only) contents = ContentsOf(store);
      EXPECT_EQ(ContentsOf(store), contents);
      EXPECT_EQ(Must(store.ReadAudit()).size(), contents == after_ ? 1U : 0U);
      RequireSound(store);
      if (read_only) continue;
      const Change retried = Must(store.Write(batch_, {.request_id = "r"})).at(0);
      EXPECT_EQ(retried.duplicate, contents == after_);
      EXPECT_EQ(retried.count, expected_.count);
      EXPECT_EQ(ContentsOf(store), after_);
    }
    EXPECT_TRUE(contents == before_ || contents == after_) << contents;
    return contents == after_;
  }

  ScratchFolder folder_;
  Batch batch_;
  Change expected_;
  std::string before_;
  std::string after_;
};

TEST_P(Jobs, GiveTheResultOfOneCommit) {
  const Store store = OpenTuned(folder_ / "store", SlicedTuning());
  Populate(store);
  const uint64_t commit = store.GetMetrics().last_commit;
  const Change change = Must(Must(store.WriteAsync(batch_, {.sync = true})).Wait()).at(0);
  EXPECT_GT(change.commit, commit + 10);
  EXPECT_EQ(store.GetMetrics().synced_commit, change.commit);
  EXPECT_EQ(change.outcome, expected_.outcome);
  EXPECT_EQ(change.count, expected_.count);
  EXPECT_EQ(ContentsOf(store), after_);
  RequireSound(store);
}

TEST_P(Jobs, AreNeverSeenHalfDone) {
  const Store store = OpenTuned(folder_ / "store", SlicedTuning());
  Populate(store);
  const Board arena = Must(store.OpenBoard("arena"));
  const Board chart = Must(store.OpenBoard("chart"));
  const auto is_whole = [&](const std::string& rows, bool first) {
    const auto part = [&](const std::string& contents) {
      const std::size_t bar = contents.find(" | ");
      return first ? contents.substr(0, bar)
                   : contents.substr(bar + 3, contents.find(" hidden") - bar - 3);
    };
    return rows == part(before_) || rows == part(after_);
  };
  const auto text_of = [&](const std::vector<Standing>& rows) {
    std::string text;
    for (const Standing& row : rows)
      text += (text.empty() ? "" : " ") + row.member + "=" + arena.FormatScore(row.score);
    return text;
  };
  std::atomic<bool> done = false;
  std::vector<std::jthread> readers;
  const auto keep_reading = [&](const std::function<void()>& read) {
    readers.emplace_back([&done, read] {
      while (!done) read();
    });
  };
  keep_reading([&] { EXPECT_TRUE(is_whole(Rows(arena), true) && is_whole(Rows(chart), false)); });
  keep_reading([&] { EXPECT_TRUE(is_whole(text_of(ScanAll(chart)), false)); });
  keep_reading([&] {
    Must(store.Examine([&](Transaction& txn) {
      EXPECT_TRUE(is_whole(text_of(Must(txn.View(arena).Top(kMaxRows))), true));
      return Status();
    }));
  });
  Must(store.Write(batch_));
  done = true;
  readers.clear();
  EXPECT_EQ(ContentsOf(store), after_);
}

TEST_P(Jobs, LetOtherWritersIn) {
  const Store store = OpenTuned(folder_ / "store", SlicedTuning());
  Populate(store);
  const Board other = Must(store.OpenBoard("other"));
  detail::KeyLocks& locks = detail::Access::StateOf(store).core.committer().locks();
  const PendingWrite job = Must(store.WriteAsync(batch_));
  // A job yields to whoever is waiting, and each transaction here keeps it waiting in turn.
  bool wrote_meanwhile = false;
  std::vector<std::jthread> writers(3);
  for (std::jthread& writer : writers) {
    writer = std::jthread([&] {
      while (!job.Ready()) {
        Must(store.Transact([&](Transaction& txn) {
          wrote_meanwhile |= locks.IsLocked(RecordKey(detail::kJobRecord));
          std::this_thread::sleep_for(1ms);
          return txn.Submit(other, "guild", 1).status();
        }));
      }
    });
  }
  writers.clear();
  EXPECT_TRUE(wrote_meanwhile);
  EXPECT_EQ(ContentsOf(store), after_);
}

TEST_P(Jobs, AreFinishedAfterACrashAtAnyPoint) {
  std::vector<DiskState> states;
  std::atomic<bool> recording = false;
  {
    const SimulatedDisk disk({}, {.before_change = [&](const DiskState& state) {
                               if (recording) states.push_back(state);
                             }});
    const Store store = OpenOn(disk);
    Populate(store);
    recording = true;
    Must(store.Write(batch_, {.request_id = "r"}));
    recording = false;
  }
  Dice dice(1);
  std::size_t finished = 0;
  for (std::size_t i = 0; i < states.size(); i += 3) {
    finished += ExpectAllOrNothing(i % 2 == 0 ? states[i] : states[i].AfterPowerCut(dice)) ? 1 : 0;
  }
  EXPECT_GT(finished, 2U);
}

TEST_P(Jobs, StayWholeWhenTheDiskFails) {
  int failures = 0;
  for (uint64_t calls = 0;; calls += 5) {
    SimulatedDisk disk({}, {});
    const Store store = OpenOn(disk);
    Populate(store);
    disk.FailAfter(calls, Fault::kFullDisk);
    const Status status = store.Write(batch_, {.request_id = "r"}).status();
    if (disk.failed_call().empty()) break;
    const std::string contents = ContentsOf(store);
    EXPECT_TRUE(contents == after_ || (!status.ok() && contents == before_))
        << calls << ": " << contents;
    failures += status.code() == Code::kOutcomeUnknown ? 1 : 0;
    (void)store.Close();
    const bool happened = ExpectAllOrNothing(disk.state());
    EXPECT_TRUE(happened == status.ok() || status.code() == Code::kOutcomeUnknown)
        << status.ToString();
  }
  EXPECT_GT(failures, 2);
}

INSTANTIATE_TEST_SUITE_P(
    EachKind, Jobs,
    testing::Values(LongWrite{"RemovePositions",
                              [](Batch& batch) { batch.RemovePositions("arena", 3, -4); }},
                    LongWrite{"SetCap", [](Batch& batch) { batch.SetCap("arena", 5); }},
                    LongWrite{"Hide", [](Batch& batch) { batch.Hide("bot"); }},
                    LongWrite{"PurgeVotes", [](Batch& batch) { batch.PurgeVotes("bot"); }},
                    LongWrite{"Erase", [](Batch& batch) { batch.Erase("bot"); }}),
    testing::PrintToStringParamName());

class DuringARemoval : public testing::Test {
 protected:
  static constexpr int kRows = 300;

  DuringARemoval() {
    Batch batch;
    for (int i = 0; i < kRows; ++i) batch.Submit(arena_, std::to_string(i), kRows - i);
    Must(store_.Write(batch));
  }

  // Calls `check` over and over while all the rows are removed.
  void Repeat(const std::function<void()>& check) {
    Batch batch;
    batch.RemovePositions(arena_, 1, -1);
    const PendingWrite removal = Must(store_.WriteAsync(batch, {.sync = true}));
    while (!removal.Ready()) check();
    Must(removal.Wait());
  }

  ScratchFolder folder_;
  Store store_ = OpenTuned(folder_.path(), SlicedTuning());
  Board arena_ = Must(store_.OpenBoard("arena", {}));
};

TEST_F(DuringARemoval, ATransactionSeesOneSideOfIt) {
  Repeat([&] {
    Must(store_.Examine([&](Transaction& txn) {
      const uint64_t size = Must(txn.View(arena_).Size());
      std::this_thread::sleep_for(3ms);
      EXPECT_EQ(Must(txn.View(arena_).Size()), size);
      return Status();
    }));
  });
}

TEST_F(DuringARemoval, AnIdThatHasBeenHiddenIsInNoRead) {
  const uint64_t commit = store_.GetMetrics().last_commit;
  Repeat([&] {
    if (store_.GetMetrics().last_commit < commit + 10) return;
    Must(store_.Hide("0"));
    EXPECT_EQ(Must(arena_.ScoreOf("0")), std::nullopt);
  });
}

TEST(ChangeSeriesJob, ResumedAfterACrashLeavesGracePeriodsAlone) {
  constexpr int kEnded = 12;
  std::vector<DiskState> states;
  std::atomic<bool> recording = false;
  const auto open = [](const SimulatedDisk& disk) {
    detail::Tuning tuning = SlicedTuning();
    tuning.database.env = disk.env();
    return OpenTuned(disk.folder(), tuning);
  };
  const SimulatedDisk disk({}, {.before_change = [&](const DiskState& state) {
                             if (recording) states.push_back(state);
                           }});
  const Store store = open(disk);
  const Series cup = Must(store.OpenSeries("cup", {.grace = 24h}));
  for (uint64_t season = 1; season <= kEnded; ++season) Must(cup.Close(season));
  recording = true;
  Must(store.ChangeSeries("cup", {.keep = 100, .grace = 0ms}));
  recording = false;
  ASSERT_FALSE(states.empty());
  for (const DiskState& state : states) {
    const SimulatedDisk crashed(state, {});
    const std::vector<Season> seasons = Must(Must(open(crashed).OpenSeries("cup")).Seasons());
    EXPECT_EQ(std::ranges::count(seasons, SeasonState::kGrace, &Season::state), kEnded);
  }
}

TEST(KeyLocks, AWaiterHoldsUpNobodyOnALaterKey) {
  detail::KeyLocks locks;
  std::optional<detail::KeyLocks::Lock> load(std::in_place, locks, "board");
  std::promise<void> claimed;
  const std::jthread waiter([&] {
    detail::KeyLocks::Claim claim(locks);
    claim.Await("job", /*to_lock=*/true);
    claimed.set_value();
    claim.Await("board", /*to_lock=*/true);
  });
  claimed.get_future().wait();
  std::jthread([&] { detail::KeyLocks::Claim(locks).Await("job", /*to_lock=*/true); }).join();
  EXPECT_TRUE(locks.IsLocked("board"));
  load.reset();
}

using Loads = FeatureFixture;

// Runs `meanwhile` on another thread, when the load begins that stage.
Status LoadAround(const Store& store, const std::string& board,
                  const std::function<void()>& meanwhile,
                  std::string_view stage = "writing the order") {
  Loader loader = Must(store.Load(board, {}, {.progress = [&](const Progress& progress) {
                                    if (progress.stage == stage) std::jthread{meanwhile};
                                    return true;
                                  }}));
  for (const char* member : {"a", "b", "c", "d", "e", "f", "g", "h", "i"})
    Must(loader.Add(member, 9));
  return loader.Finish().status();
}

class BansDuringALoad : public FeatureFixture, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, BansDuringALoad,
                         testing::Values("writing members", "writing the order"));

TEST_P(BansDuringALoad, DoNotWaitAndStillApplyToIt) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  for (const char* member : {"a", "b", "c", "x", "y"}) Must(arena.Submit(member, 1));
  for (const char* member : {"b", "e", "y"}) Must(store_.Hide(member));
  Must(LoadAround(
      store_, "arena",
      [&] {
        for (const char* member : {"a", "c", "d", "x"}) Must(store_.Hide(member));
        for (const char* member : {"b", "c", "e", "y"}) Must(store_.Unhide(member));
        EXPECT_EQ(Rows(arena), "b=1 c=1 y=1");
      },
      GetParam()));
  EXPECT_EQ(Rows(arena), "b=9 c=9 e=9 f=9 g=9 h=9 i=9 y=1");
  for (const char* member : {"a", "d", "x"}) Must(store_.Unhide(member));
  EXPECT_EQ(Rows(arena), "a=9 b=9 c=9 d=9 e=9 f=9 g=9 h=9 i=9 x=1 y=1");
}

TEST_F(Loads, HoldUpNoWorkOnOtherBoards) {
  Must(Must(store_.OpenBoard("other", {})).Submit("z", 1));
  Must(LoadAround(store_, "new", [&] {
    Batch ban;
    ban.Hide("a");
    Must(Must(store_.WriteAsync(ban)).Wait());
    EXPECT_EQ(Must(store_.Erase("z")).count, 1U);
    Must(store_.OpenSeries("cup", {}));
  }));
  EXPECT_EQ(Must(Named("new").Size()), 8U);
}

TEST_F(Loads, CannotWaitForAQueuedWriteThatWaitsForThem) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  std::optional<PendingWrite> queued;
  Loader loader = Must(store_.Load("arena", {}, {.progress = [&](const Progress& /*progress*/) {
                                     Batch batch;
                                     batch.Submit(arena, "late", 1);
                                     if (!queued) queued = Must(store_.WriteAsync(batch));
                                     EXPECT_TRUE(Fails(queued->Wait(), Code::kInvalidArgument,
                                                       "waiting for this load"));
                                     return true;
                                   }}));
  for (int i = 0; i < 20; ++i) Must(loader.Add(std::to_string(i), i));
  Must(loader.Finish());
  Must(queued->Wait());
  EXPECT_EQ(Must(arena.Size()), 21U);
}

TEST_F(Loads, CanBeCancelledFromAnotherThread) {
  std::optional<Loader> loader;
  loader = Must(store_.Load("arena", {}, {.progress = [&](const Progress& progress) {
                              if (progress.stage == "writing the order")
                                std::jthread([&] { loader->Cancel(); });
                              return true;
                            }}));
  for (int i = 0; i < 20; ++i) Must(loader->Add(std::to_string(i), i));
  EXPECT_TRUE(Fails(loader->Finish(), Code::kCancelled, "cancelled"));
  EXPECT_TRUE(Must(store_.ListBoards()).empty());

  Loader idle = Must(store_.Load("arena", {}));
  idle.Cancel();
  EXPECT_TRUE(Fails(idle.Add("ana", 1), Code::kCancelled, "cancelled"));
}

TEST_F(Loads, ThatAreEmptyEvictNothing) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  for (int i = 0; i < 20; ++i) Must(arena.Submit(std::to_string(i), i));
  Checkpoint(store_);
  const uint64_t evictions = store_.GetMetrics().evictions;
  std::vector<Loader> loaders;
  while (loaders.size() < 20) loaders.push_back(Must(store_.Load("other", {})));
  EXPECT_EQ(store_.GetMetrics().evictions, evictions);
}

}  // namespace

}  // namespace ladder::test
