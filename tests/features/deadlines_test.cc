// Many deadlines at once, and a clock that jumps.
#include "api/access.h"
#include "features/fixture.h"
#include "features/seasons/series_records.h"

namespace ladder::test {

namespace {

constexpr int kMany = 400;

class Deadlines : public FeatureFixture {
 protected:
  // Those that have expired and are not dropped yet count too.
  std::size_t StoredBoards() {
    std::size_t boards = 0;
    detail::Access::StateOf(store_).core.reader().ScanRecords(
        detail::PrefixRange(RecordKey(detail::RecordKind::kBoard)),
        [&](auto, auto) { return ++boards > 0; });
    return boards;
  }
  void Pass(std::chrono::milliseconds time) { now_ = now_.load() + time; }
};

TEST_F(Deadlines, AWriteMeetsThoseOfItsOwnBoardsAndOnlyAFewOthers) {
  Batch batch;
  for (int i = 1000; i < 1000 + kMany; ++i) {
    const std::string name = "b" + std::to_string(i);
    batch.CreateBoard(name, {});
    batch.Submit(name, "ana", 1);
    batch.ExpireBoard(name, now_.load() + 1s);
  }
  Must(store_.Write(batch));
  const Board last = Named("b1399");
  Pass(1s);
  EXPECT_TRUE(Fails(last.Submit("bo", 1), Code::kNotFound, "dropped"));
  EXPECT_EQ(Rows(Must(store_.OpenBoard("b1398", {.op = Op::kAdd}))), "");
  EXPECT_TRUE(Must(store_.Describe("ana")).entries.empty());
  EXPECT_GT(StoredBoards(), kMany / 4U);
  EXPECT_EQ(Must(store_.ListBoards()).size(), 1U);
  EXPECT_EQ(StoredBoards(), 1U);
}

TEST_F(Deadlines, ASeriesFarBackInTheQueueRollsOverWhenItIsUsed) {
  Batch batch;
  for (int i = 1000; i < 1600; ++i)
    batch.CreateSeries("s" + std::to_string(i), {.schedule = Schedule::Daily()});
  Must(store_.Write(batch));
  const Series series = Must(store_.OpenSeries("s1599"));
  Must(series.Submit("ana", 1));
  const Board ended = Named("s1598@1");
  Pass(24h);
  Must(series.Submit("bo", 2));
  EXPECT_EQ(Rows(Named("s1599@2")), "bo=2");
  EXPECT_TRUE(Fails(ended.Submit("bo", 1), Code::kConflict, "is closed"));
  Batch by_name;
  by_name.Submit("s1597@2", "cy", 3);
  Must(store_.Write(by_name));
  EXPECT_EQ(Must(Must(store_.OpenSeries("s1596")).Current()).number, 2U);
  EXPECT_EQ(Must(Named("s1595@2").Size()), 0U);
  EXPECT_LT(StoredBoards(), 1200U);
}

TEST_F(Deadlines, ADamagedSeriesFailsOnlyItsOwnWrites) {
  const Series cup = Must(store_.OpenSeries("cup", {.schedule = Schedule::Daily()}));
  const Board arena = Must(store_.OpenBoard("arena", {}));
  std::optional<std::string> record = "junk";
  const auto swap_record = [&] {
    detail::Access::StateOf(store_).core.Commit({}, [&](detail::StoreTxn& txn) {
      const std::string key = RecordKey(detail::kSeriesRecord, "cup");
      txn.SetRecord(key, std::exchange(record, txn.Record(key)));
    });
  };
  swap_record();
  Pass(24h);
  Must(arena.Submit("ana", 1));
  EXPECT_EQ(store_.Health().last_background_error.code(), Code::kDamaged);
  EXPECT_TRUE(Fails(cup.Submit("ana", 1), Code::kDamaged, "series"));
  swap_record();
  EXPECT_TRUE(Must(Repair(store_)).remaining.empty());
  EXPECT_EQ(Must(cup.Current()).number, 2U);
}

TEST_F(Deadlines, AReadOnlyStoreShowsNoExpiredBoard) {
  Batch batch;
  batch.CreateBoard("flash", {});
  batch.Submit("flash", "ana", 1);
  batch.ExpireBoard("flash", now_.load() + 1s);
  Must(store_.Write(batch));
  KillAndReopen(/*read_only=*/true);
  const Board flash = Named("flash");
  Pass(1s);
  EXPECT_TRUE(Fails(flash.Scan([](const Standing&) { return true; }), Code::kNotFound, "dropped"));
  EXPECT_TRUE(Must(store_.Describe("ana")).entries.empty());
  EXPECT_TRUE(Must(Inspect(store_)).boards.empty());
  EXPECT_TRUE(Must(Must(store_.TakeSnapshot()).ListBoards()).empty());
  Must(store_.Examine([&](Transaction& txn) {
    EXPECT_TRUE(Must(txn.ListBoards()).empty());
    EXPECT_TRUE(Fails(txn.OpenBoard("flash"), Code::kNotFound, "no board"));
    EXPECT_TRUE(Fails(txn.View(flash).Size(), Code::kNotFound, "dropped"));
    EXPECT_TRUE(Fails(txn.ScoreOf(flash, "ana"), Code::kNotFound, "dropped"));
    return Status();
  }));
}

TEST_F(Deadlines, GraceThatBeganWhileTheClockWasFarAheadStillEnds) {
  const Series cup = Must(store_.OpenSeries("cup", {.grace = 10min}));
  const Time right = now_;
  Pass(24h * 3650);
  Must(cup.Close(1));
  now_ = right;
  KillAndReopen();
  const Series reopened = Must(store_.OpenSeries("cup"));
  EXPECT_TRUE(Fails(reopened.Seal(1), Code::kConflict, "grace period"));
  Pass(10min);
  Must(reopened.Seal(1));
}

TEST_F(Deadlines, AClockThatIsBehindForAMomentCostsNoGrace) {
  const Series cup = Must(store_.OpenSeries("cup", {.grace = 10min}));
  Must(cup.Close(1));
  const Time right = now_.exchange(At(1970, 1, 1));
  EXPECT_EQ(Must(cup.Seasons()).at(0).state, SeasonState::kGrace);
  now_ = right + 9min;
  Must(Named("cup@1").Submit("ana", 1));
}

TEST_F(Deadlines, ARequestIdOutlastsAJumpOfTheClockThatIsTakenBack) {
  const Board arena = Must(store_.OpenBoard("arena", {.op = Op::kAdd}));
  Must(arena.Submit("ana", 5, {}, {.request_id = "match"}));
  const Time right = now_;
  Pass(24h * 365);
  Must(arena.Submit("bo", 1, {}, {.request_id = "other"}));
  detail::StoreCore& core = detail::Access::StateOf(store_).core;
  for (const auto& feature : core.features()) feature->Tend(core);
  now_ = right + 1s;
  EXPECT_TRUE(Must(arena.Submit("ana", 5, {}, {.request_id = "match"})).duplicate);
  EXPECT_EQ(Rows(arena), "ana=5 bo=1");
}

TEST_F(Deadlines, AnExpiryInTheYear10000IsRefused) {
  Must(store_.OpenBoard("arena", {}));
  Batch batch;
  batch.ExpireBoard("arena", At(10'000, 1, 1));
  EXPECT_TRUE(Fails(store_.Write(batch), Code::kInvalidArgument, "9999"));
  batch.Clear();
  batch.ExpireBoard("arena", At(10'000, 1, 1) - 1ms);
  Must(store_.Write(batch));
}

}  // namespace

}  // namespace ladder::test
