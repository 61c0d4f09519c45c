// Following a log, without any broker.
#include <functional>
#include <optional>
#include <set>

#include "api/access.h"
#include "features/replication/records.h"
#include "features/seasons/series_records.h"
#include "format/keys.h"
#include "format/page.h"
#include "replica/helpers.h"

namespace ladder::test {
namespace {

using namespace std::chrono_literals;

class Log : public testing::Test {
 protected:
  Log() { Must(follower_.Join(name_)); }

  Result<AppliedEntry> Append(const EntryId& id, const std::vector<Batch>& batches) {
    std::vector<std::string> writes;
    writes.reserve(batches.size());
    for (const Batch& batch : batches) writes.push_back(Must(EncodeWrite(batch)));
    return follower_.Apply(Position().sequence + 1, now_, EntryOf(id, writes));
  }
  AppliedEntry Append(const std::vector<Batch>& batches) {
    return Must(Append({1, ++number_, Position().sequence}, batches));
  }
  LogPosition Position() const { return Must(follower_.Position()).value(); }
  const Store& store() const { return follower_.store(); }
  void Reopen() {
    Must(store().Close());
    follower_ = Must(Follower::Open(folder_ / "a"));
  }

  ScratchFolder folder_;
  Follower follower_ = Must(Follower::Open(folder_ / "a"));
  std::string name_ = Must(follower_.NameNewLog());
  Time now_ = kLogStart;
  uint64_t number_ = 0;
};

TEST_F(Log, EachWriteOfAnEntryHasItsOwnFate) {
  Batch doomed = Increment("bo");
  doomed.Require("arena", "ana", 99);
  const AppliedEntry entry = Append({Increment("ana", 5), doomed, Increment("ana", 2)});
  ASSERT_EQ(entry.results.size(), 3U);
  EXPECT_TRUE(Failed(entry.results[1].status(), Code::kConflict, "precondition"));
  EXPECT_EQ(Must(entry.results[2]).back().new_score, Score(7));
  EXPECT_EQ(PointsOf(store(), "bo"), 0);
  EXPECT_EQ(Position(), (LogPosition{name_, 1, false, now_}));
}

TEST_F(Log, EachWriteHasACommitsLimitsToItself) {
  Batch most;
  for (std::size_t i = 0; i < kMaxCommitOperations - 1; ++i) most.Remove("none", "m");
  Batch rows = Increment("a");
  for (const char* member : {"b", "c"}) rows.Submit("arena", member, 1);
  Batch too_much = most;
  too_much.RemovePositions("arena", 1, -1);
  const AppliedEntry entry = Append({most, rows, too_much});
  EXPECT_TRUE(entry.results[0].ok() && entry.results[1].ok());
  EXPECT_TRUE(Failed(entry.results[2].status(), Code::kInvalidArgument, "at most 100000"));
}

TEST_F(Log, ARetryCountsOnceHoweverLateItComes) {
  EXPECT_FALSE(Must(Append({7, 1, 0}, {Increment("ana")})).ignored);
  now_ += 24h * 365;
  Reopen();
  EXPECT_TRUE(Must(Append({7, 1, 0}, {Increment("ana")})).ignored);
  // An entry that its writer gave up on must not land after a later one.
  EXPECT_FALSE(Must(Append({7, 3, 2}, {Increment("ana")})).ignored);
  EXPECT_TRUE(Must(Append({7, 2, 2}, {Increment("ana")})).ignored);
  EXPECT_EQ(PointsOf(store(), "ana"), 2);
  EXPECT_EQ(Position().sequence, 4U);
}

TEST_F(Log, ForgettingOldWritersLetsNoRetryThrough) {
  constexpr uint64_t kWriters = 2 * kMaxLogWriters + 5;
  for (uint64_t i = 0; i < kWriters; ++i) Must(Append({100 + i, 1, i}, {Increment("ana")}));
  for (uint64_t i = 0; i < kWriters; ++i) {
    ASSERT_TRUE(Must(Append({100 + i, 1, i}, {Increment("ana")})).ignored) << i;
  }
  EXPECT_FALSE(Must(Append({100, 2, Position().sequence}, {Increment("ana")})).ignored);
  EXPECT_EQ(PointsOf(store(), "ana"), kWriters + 1);
  uint64_t records = 0;
  detail::Access::StateOf(store()).core.engine().reader().ScanRecords(
      detail::PrefixRange(RecordKey(detail::kLogWriterRecord)),
      [&](std::string_view, std::string_view) { return ++records > 0; });
  EXPECT_LE(records, kMaxLogWriters);
  EXPECT_EQ(Must(Verify(store())).problems, std::vector<std::string>());
}

TEST_F(Log, RefusesAGapAnotherHistoryAndDamage) {
  const std::string first = EntryOf({1, 1, 0}, {Must(EncodeWrite(Increment("ana")))});
  std::string second = EntryOf({1, 2, 1}, {Must(EncodeWrite(Increment("ana")))});
  Must(follower_.Apply(1, now_, first));
  EXPECT_TRUE(Must(follower_.Apply(1, now_, first)).ignored);
  EXPECT_TRUE(Failed(follower_.Apply(1, now_, second).status(), Code::kConflict, "rewound"));
  EXPECT_TRUE(Failed(follower_.Apply(1, now_ + 1ms, first).status(), Code::kConflict, "rewound"));
  EXPECT_TRUE(Failed(follower_.Apply(3, now_, second).status(), Code::kConflict, "needs entry 2"));
  EXPECT_TRUE(
      Failed(follower_.Apply(2, Time::max(), second).status(), Code::kInvalidArgument, "1970"));
  EXPECT_EQ(follower_.Apply(2, now_, EntryOf({1, 2, 1}, {"junk"})).status().code(), Code::kDamaged);
  second[40] ^= 1;
  EXPECT_EQ(follower_.Apply(2, now_, second).status().code(), Code::kDamaged);
  EXPECT_EQ(Position().sequence, 1U);
  EXPECT_EQ(PointsOf(store(), "ana"), 1);
}

TEST_F(Log, DamageInTheStoreIsNoRejection) {
  detail::Access::StateOf(store()).core.Commit({}, [](detail::StoreTxn& txn) {
    txn.SetRecord(RecordKey(detail::kSeriesRecord, "daily"), "junk");
  });
  Batch batch;
  batch.Submit("daily", "ana", 1);
  EXPECT_EQ(Append({1, 1, 0}, {Increment("ana"), batch}).status().code(), Code::kDamaged);
  EXPECT_EQ(Position().sequence, 0U);
  EXPECT_EQ(PointsOf(store(), "ana"), 0);
}

TEST_F(Log, AWriteThatCouldNotBeReadIsNotEncoded) {
  Batch batch;
  batch.Submit("arena", "ana", 1, static_cast<Op>(9));
  EXPECT_TRUE(Failed(EncodeWrite(batch).status(), Code::kInvalidArgument, "the op is none of"));
}

TEST_F(Log, OnlyTheLogsTimeCounts) {
  Batch batch = Increment("ana");
  batch.CreateSeries("daily", {.schedule = Schedule::Daily()});
  batch.ExpireBoard("arena", now_ + 1h);
  Append({batch});
  EXPECT_EQ(Must(follower_.NextDeadline()), now_ + 1h);
  Must(store().Close());
  {
    const Store late = Must(Store::Open(folder_ / "a", {.clock = [] { return kLogStart + 999h; }}));
    // An expiry reckoned from the time of a quiet log could be in the past.
    EXPECT_EQ(Must(late.Now()), kLogStart + 999h);
    EXPECT_EQ(PointsOf(late, "ana"), 1);
    EXPECT_EQ(Must(Must(late.OpenSeries("daily")).Current()).state, SeasonState::kOpen);
  }
  Reopen();
  now_ += 24h;
  Append({});
  EXPECT_EQ(PointsOf(store(), "ana"), 0);
  EXPECT_EQ(Must(Must(store().OpenSeries("daily")).Current()).number, 2U);
  EXPECT_EQ(Must(follower_.NextDeadline()), now_ + 24h);
  now_ -= 5h;
  Append({});
  EXPECT_EQ(Position().time, kLogStart + 24h);
}

void ExpectNoDirectWrites(const Store& store) {
  const Board board = Must(store.OpenBoard("arena"));
  for (const Status& status :
       {board.Submit("bo", 1).status(), board.RemovePositions(1, -1).status(),
        store.Write(Increment("bo")).status(), store.WriteAsync(Increment("bo")).status(),
        store.Transact([](Transaction&) { return Status(); }), store.DropBoard("arena"),
        store.Load("other", {}).status(), store.OpenBoard("other", {}).status(),
        store.Hide("ana").status()}) {
    EXPECT_TRUE(Failed(status, Code::kUnavailable, "is a replica"));
  }
}

TEST_F(Log, EveryCopyRefusesDirectWritesUntilItIsDetached) {
  Append({Increment("ana")});
  ExpectNoDirectWrites(store());
  const StoreDigest original = Must(Digest(store()));
  Must(Backup(store(), folder_ / "backup"));
  Must(Dump(store(), folder_ / "dump"));
  Must(Restore(folder_ / "dump", folder_ / "restored"));
  EXPECT_EQ(Detach(folder_ / "a").code(), Code::kBusy);
  Must(store().Close());
  for (const char* name : {"a", "backup", "restored"}) {
    ExpectNoDirectWrites(Must(Store::Open(folder_ / name)));
    const StoreDigest copy = Must(Digest(Must(Store::Open(folder_ / name, {.read_only = true}))));
    EXPECT_EQ(copy.digest, original.digest);
    EXPECT_EQ(copy.position, original.position);
    Must(Detach(folder_ / name));
    EXPECT_TRUE(Failed(Detach(folder_ / name), Code::kConflict, "follows no log"));
    const Store free = Must(Store::Open(folder_ / name));
    Must(free.Write(Increment("ana")));
    EXPECT_EQ(PointsOf(free, "ana"), 2);
    EXPECT_EQ(Must(Verify(free)).problems, std::vector<std::string>());
  }
}

TEST_F(Log, OnlyWhatALogStartsFromCanJoinIt) {
  for (const char* name : {"seed", "twin"}) {
    Must(Must(Store::Open(folder_ / name)).Write(Increment("ana")));
  }
  Must(Must(Store::Open(folder_ / "other")).Write(Increment("ana", 2)));
  const std::string log = Must(Must(Follower::Open(folder_ / "seed")).NameNewLog());
  Must(Must(Follower::Open(folder_ / "twin")).Join(log));
  for (const char* name : {"empty", "other"}) {
    EXPECT_TRUE(Failed(Must(Follower::Open(folder_ / name)).Join(log), Code::kConflict, "backup"));
    Must(Must(Store::Open(folder_ / name)).Write(Increment("bo")));
  }
  Append({});
  Must(follower_.Join(name_));
  EXPECT_TRUE(Failed(follower_.Join(name_ + "2"), Code::kConflict, "detached"));
}

TEST_F(Log, RepairingTheOrderKeepsTheDigest) {
  Append({Increment("ana"), Increment("bo")});
  const std::string before = Must(Digest(store())).digest;
  Must(store().Close());
  {
    detail::Database raw(folder_ / "a", detail::Tuning::For({}).database);
    const auto board =
        raw.Get(detail::Family::kRecords, RecordKey(detail::RecordKind::kBoard, "arena"));
    detail::Image image;
    image[detail::Family::kOrder].Add(
        PageKey(detail::PagePart::kHeader, detail::DecodeBoard(board.value()).trees.entries, {}),
        "");
    raw.WriteImage(image);
  }
  Reopen();
  EXPECT_EQ(Must(Repair(store())).rebuilt_boards, 1U);
  EXPECT_EQ(Must(Digest(store())).digest, before);
}

TEST(LogDigest, TellsEveryKindOfDifference) {
  const ScratchFolder folder;
  const Store store = Must(Store::Open(folder / "s"));
  std::set<std::string> digests = {Must(Digest(store)).digest};
  const auto expect_new = [&](const std::function<void(Batch&)>& fill,
                              const WriteOptions& write = {}) {
    Batch batch;
    fill(batch);
    Must(store.Write(batch, write));
    EXPECT_TRUE(digests.insert(Must(Digest(store)).digest).second) << digests.size();
  };
  expect_new([](Batch& b) { b = Increment("ana"); });
  expect_new([](Batch& b) { b.SetMetadata("arena", "ana", "red"); });
  expect_new([](Batch& b) { b.SetMetadata("arena", "ana", "blue"); });
  expect_new([](Batch& b) { b.Hide("nobody"); });
  expect_new([](Batch& b) { b.ExpireBoard("arena", kLogStart + 24h * 365); });
  expect_new([](Batch& b) { b.RenameBoard("arena", "other"); });
  expect_new([](Batch& b) { b.Remove("other", "ana"); });
  expect_new([](Batch& b) { b.CreateBoard("poll", {.votes = Votes::kOneChoice}); });
  expect_new([](Batch& b) { b.Vote("poll", "ana", "bo"); });
  expect_new([](Batch& b) { b.Vote("poll", "cy", "bo", {.weight = 0}); });
  expect_new([](Batch&) {}, {.request_id = "r"});
}

TEST_F(Log, ReplicasKeepTheRulesOfVersion1UntilTheLogUpgradesThem) {
  const auto key_of_payout = [&](uint64_t season) {
    Batch batch;
    batch.CreateSeries("cup", {});
    batch.Submit("cup", "ana", 1);
    batch.CloseSeason("cup", season);
    batch.SealSeason("cup", season);
    batch.StartPayout("cup", season, {Tier::Rank("gold", 1)});
    Must(Append({batch}).results.at(0));
    return Must(Must(Must(store().OpenSeries("cup")).OpenPayout(season, {})).Next(1)).at(0).key;
  };
  Batch upgrade;
  upgrade.Add("upgrade-replicas");
  Batch doomed = upgrade;
  doomed.Submit("none", "ana", 1);
  EXPECT_FALSE(Append({doomed}).results.at(0).ok());
  const std::string by_position = key_of_payout(1);
  EXPECT_TRUE(by_position.ends_with("/1"));

  EXPECT_EQ(Must(Append({upgrade}).results.at(0)).at(0).outcome, Outcome::kUpdated);
  Reopen();
  EXPECT_FALSE(key_of_payout(2).ends_with("/1"));
  const Payout begun = Must(Must(store().OpenSeries("cup")).OpenPayout(1, {}));
  EXPECT_EQ(Must(begun.Next(1)).at(0).key, by_position);
}

}  // namespace
}  // namespace ladder::test
