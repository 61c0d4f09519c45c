#include <cstdlib>

#include "features/fixture.h"

namespace ladder::test {
namespace {

class Seasons : public FeatureFixture {
 protected:
  // As in "1:sealed 2:open".
  static std::string States(const Series& series) {
    constexpr std::array<const char*, 5> kWords = {"open", "grace", "closed", "sealed", "paid"};
    std::string text;
    for (const Season& season : Must(series.Seasons())) {
      text += (text.empty() ? "" : " ") + std::to_string(season.number) + ":" +
              kWords.at(static_cast<std::size_t>(season.state));
    }
    return text;
  }

  std::pair<Time, Time> PeriodAt(Time now, const Schedule& schedule) {
    now_ = now;
    const Season season = Must(
        Must(store_.OpenSeries("s" + std::to_string(++made_), {.schedule = schedule})).Current());
    return {season.start, season.end.value()};
  }

  // Five members with the scores 90, 80, 80, 70 and 10.
  Series Sealed(const SeriesOptions& options = {}) {
    Series series = Must(store_.OpenSeries("cup", options));
    for (const auto& [member, score] :
         {std::pair("ana", 90), {"bo", 80}, {"cy", 80}, {"di", 70}, {"ed", 10}}) {
      Must(series.Submit(member, score));
    }
    Must(series.Close(1));
    Must(series.Seal(1));
    return series;
  }

  static std::string TiersOf(const Payout& payout) {
    std::string text;
    for (const PayoutRow& row : Must(payout.Next(100))) text += row.member + ":" + row.tier + " ";
    return text;
  }

 private:
  int made_ = 0;
};

TEST_F(Seasons, FollowTheirOwnZoneAndNotTheHosts) {
  setenv("TZ", "Asia/Tokyo", 1);  // NOLINT(concurrency-mt-unsafe): each test is its own process.
  const Schedule daily = Schedule::Daily("America/New_York");
  EXPECT_EQ(PeriodAt(At(2026, 3, 8, 12h), daily),
            std::pair(At(2026, 3, 8, 5h), At(2026, 3, 9, 4h)));
  EXPECT_EQ(PeriodAt(At(2026, 11, 1, 4h), daily),
            std::pair(At(2026, 11, 1, 4h), At(2026, 11, 2, 5h)));
  EXPECT_EQ(PeriodAt(At(2026, 11, 1, 4h) - 1ms, daily).second, At(2026, 11, 1, 4h));
  // Past the transitions that a zone's file lists one by one.
  EXPECT_EQ(PeriodAt(At(2090, 7, 1, 12h), daily).first, At(2090, 7, 1, 4h));
  EXPECT_EQ(PeriodAt(At(2026, 12, 25), Schedule::Weekly("Asia/Kathmandu", std::chrono::Sunday)),
            std::pair(At(2026, 12, 19, 18h + 15min), At(2026, 12, 26, 18h + 15min)));
  EXPECT_EQ(PeriodAt(At(2026, 12, 25), Schedule::Weekly()).first, At(2026, 12, 21));
  EXPECT_EQ(PeriodAt(At(2028, 2, 29, 22h), Schedule::Monthly("Europe/Berlin")),
            std::pair(At(2028, 1, 31, 23h), At(2028, 2, 29, 23h)));
}

TEST_F(Seasons, HandleLocalTimesThatAreSkippedOrRepeated) {
  Schedule schedule = Schedule::Daily("America/New_York");
  schedule.time_of_day = 2h + 30min;
  EXPECT_EQ(PeriodAt(At(2026, 3, 8, 12h), schedule).first, At(2026, 3, 8, 7h));
  schedule.time_of_day = 1h + 30min;
  EXPECT_EQ(PeriodAt(At(2026, 11, 1, 6h + 45min), schedule),
            std::pair(At(2026, 11, 1, 5h + 30min), At(2026, 11, 2, 6h + 30min)));
  // Samoa had no 30 December 2011.
  EXPECT_EQ(PeriodAt(At(2011, 12, 30, 10h), Schedule::Daily("Pacific/Apia")),
            std::pair(At(2011, 12, 30, 10h), At(2011, 12, 31, 10h)));
  Schedule month_ends = Schedule::Monthly();
  month_ends.from = 2026y / 1 / 31;
  EXPECT_EQ(PeriodAt(At(2026, 3, 1), month_ends), std::pair(At(2026, 2, 28), At(2026, 3, 31)));
}

TEST_F(Seasons, RunEverySoManyDaysFromADate) {
  now_ = At(2026, 1, 2);
  const Series series =
      Must(store_.OpenSeries("league", {.schedule = Schedule::EveryDays(21, 2026y / 1 / 5)}));
  EXPECT_EQ(Must(series.Current()).end, At(2026, 1, 26));
  now_ = At(2026, 1, 26);
  EXPECT_EQ(Must(series.Current()).end, At(2026, 2, 16));
  EXPECT_EQ(States(series), "1:closed 2:open");
}

TEST_F(Seasons, OneBatchFeedsSeveralSeriesAndABoard) {
  const Series daily =
      Must(store_.OpenSeries("daily", {.board = {.op = Op::kAdd}, .schedule = Schedule::Daily()}));
  Must(store_.OpenSeries("weekly", {.board = {.op = Op::kAdd}, .schedule = Schedule::Weekly()}));
  const Board ever = Must(store_.OpenBoard("ever", {.op = Op::kAdd}));
  now_ = At(2026, 3, 9);
  Batch batch;
  for (const Target& target : {Target(daily), Target("weekly"), Target(ever)})
    batch.Submit(target, "ana", 5);
  Must(store_.Write(batch));
  now_ = At(2026, 3, 10);
  Must(store_.Write(batch));
  batch.Submit(ever, "ana", 0.5);
  EXPECT_TRUE(Fails(store_.Write(batch), Code::kInvalidArgument, "operation 4"));
  EXPECT_EQ(Rows(Must(daily.OpenSeason(2))), "ana=5");
  EXPECT_EQ(Rows(Must(daily.OpenSeason())), "ana=5");
  EXPECT_EQ(Rows(Named("weekly@2")), "ana=10");
  EXPECT_EQ(Rows(ever), "ana=10");
}

TEST_F(Seasons, GoThroughGraceClosedAndSealed) {
  const Series series =
      Must(store_.OpenSeries("daily", {.schedule = Schedule::Daily(), .grace = 10min}));
  const Board first = Must(series.OpenSeason());
  Must(series.Submit("cheat", 99));
  EXPECT_TRUE(Fails(series.Seal(1), Code::kConflict, "still open"));
  now_ = At(2026, 3, 9, 9min);
  EXPECT_EQ(Must(first.Summary()).season, SeasonState::kGrace);
  Must(first.Submit("late", 1));
  Must(series.Submit("next", 1));
  EXPECT_EQ(States(series), "1:grace 2:open");
  EXPECT_TRUE(Fails(series.Seal(1), Code::kConflict, "grace period"));

  now_ = At(2026, 3, 9, 10min);
  EXPECT_TRUE(Fails(first.Submit("later", 1), Code::kConflict, "\"daily@1\" is closed"));
  Loader loader = Must(store_.Load("daily@1", {}));
  Must(loader.Add("loaded", 1));
  EXPECT_TRUE(Fails(loader.Finish(), Code::kConflict, "is closed"));
  EXPECT_EQ(Must(first.Remove("cheat")).outcome, Outcome::kRemoved);
  Must(series.Seal(1));
  Must(series.Seal(1));
  EXPECT_TRUE(Fails(first.Remove("late"), Code::kConflict, "is sealed"));
  EXPECT_TRUE(Fails(first.RemovePositions(1, -1), Code::kConflict, "is sealed"));
  Must(store_.Hide("late"));
  EXPECT_EQ(Rows(first), "late=1");
  EXPECT_EQ(Must(first.Summary()).season, SeasonState::kSealed);
}

TEST_F(Seasons, CloseWhileTheStoreIsDownAndNeverReopen) {
  const SeriesOptions options{.schedule = Schedule::Daily(), .keep = 0};
  Must(Must(store_.OpenSeries("daily", options)).Submit("ana", 1));
  now_ = At(2026, 6, 1, 8h);
  KillAndReopen(/*read_only=*/true);
  EXPECT_EQ(States(Must(store_.OpenSeries("daily", options))), "1:closed");
  KillAndReopen();
  // A write that is refused is enough to make the end of the season last.
  EXPECT_TRUE(Fails(Named("daily@1").Submit("bo", 1), Code::kConflict, "closed"));
  now_ = At(2026, 3, 8, 13h);
  KillAndReopen();
  const Series series = Must(store_.OpenSeries("daily"));
  EXPECT_EQ(States(series), "1:closed 2:open");
  EXPECT_EQ(Must(series.Current()).start, At(2026, 6, 1));
  EXPECT_TRUE(Fails(Named("daily@1").Submit("bo", 1), Code::kConflict, "closed"));
  // Closing by hand gets a series back from a clock that had run ahead.
  Must(series.Close(2));
  EXPECT_EQ(Must(series.Current()).end, At(2026, 3, 9));
}

TEST_F(Seasons, CloseEarlyAndOnlyOnce) {
  const Series series = Must(store_.OpenSeries("daily", {.schedule = Schedule::Daily()}));
  Must(series.Close(1));
  Must(series.Close(1));
  const std::vector<Season> seasons = Must(series.Seasons());
  ASSERT_EQ(States(series), "1:closed 2:open");
  EXPECT_EQ(seasons[0].end, now_.load());
  EXPECT_EQ(seasons[1].start, now_.load());
  EXPECT_EQ(seasons[1].end, At(2026, 3, 9));
  EXPECT_TRUE(Fails(series.Close(3), Code::kNotFound, "no season 3"));
  EXPECT_TRUE(Fails(series.Close(0), Code::kNotFound, "no season 0"));
}

TEST_F(Seasons, RetentionWaitsForThePayout) {
  const Series series = Sealed({.keep = 1});
  const Series careless = Must(store_.OpenSeries("careless", {.keep = 1, .drop_unpaid = true}));
  for (uint64_t number = 1; number <= 3; ++number) {
    Must(careless.Submit("ana", 1));
    Must(careless.Close(number));
    Must(series.Close(number + 1));
  }
  EXPECT_EQ(States(careless), "3:closed 4:open");
  EXPECT_EQ(States(series), "1:sealed 4:closed 5:open");
  const Payout payout = Must(series.OpenPayout(1, {Tier::Rank("gold", 1)}));
  Must(payout.Acknowledge(5));
  EXPECT_EQ(States(series), "4:closed 5:open");
  EXPECT_TRUE(Must(payout.Next(1)).empty());
  Must(payout.Acknowledge(5));
}

TEST_F(Seasons, PayoutResumesAfterAKillWithTheSameKeys) {
  const std::vector<Tier> tiers = {Tier::Rank("gold", 1)};
  const Payout payout = Must(Sealed().OpenPayout(1, tiers));
  const std::vector<PayoutRow> all = Must(payout.Next(10));
  ASSERT_EQ(all.size(), 5U);
  Must(payout.Acknowledge(2));
  Must(payout.Acknowledge(1));
  KillAndReopen();
  const Series series = Must(store_.OpenSeries("cup"));
  EXPECT_TRUE(Fails(series.OpenPayout(1, {Tier::Rank("gold", 2)}), Code::kConflict,
                    "other tiers, \"gold\" to rank 1"));
  Must(series.OpenPayout(1, tiers));
  const Payout resumed = Must(series.OpenPayout(1, {}));
  const std::vector<PayoutRow> rest = Must(resumed.Next(10));
  ASSERT_EQ(rest.size(), 3U);
  EXPECT_EQ(rest[0].position, 3U);
  EXPECT_EQ(rest[0].key, all[2].key);
  EXPECT_TRUE(Fails(resumed.Acknowledge(6), Code::kInvalidArgument, "has 5 rows"));
  Must(resumed.Acknowledge(5));
  EXPECT_EQ(States(series), "1:paid 2:open");
  EXPECT_TRUE(Fails(series.OpenPayout(2, tiers), Code::kConflict, "has to be sealed"));

  // A wallet that has seen the first series' keys must not ignore the second's.
  Must(store_.DropSeries("cup"));
  EXPECT_NE(Must(Must(Sealed().OpenPayout(1, tiers)).Next(1)).at(0).key, all[0].key);
  EXPECT_TRUE(Fails(series.Submit("ana", 1), Code::kNotFound, "was dropped"));
  EXPECT_TRUE(Fails(series.Close(2), Code::kNotFound, "was dropped"));
}

TEST_F(Seasons, TiersCanBeCorrectedUntilARowIsAcknowledged) {
  const Series series = Sealed();
  EXPECT_TRUE(Fails(series.OpenPayout(1, {}), Code::kInvalidArgument, "at least one tier"));
  Must(series.OpenPayout(1, {Tier::Rank("glod", 1)}));
  EXPECT_EQ(TiersOf(Must(series.OpenPayout(1, {Tier::Rank("gold", 1)}))),
            "ana:gold bo: cy: di: ed: ");
}

TEST_F(Seasons, TwoStoresGiveDifferentPayoutKeys) {
  const auto first_key = [&] {
    return Must(Must(Sealed().OpenPayout(1, {Tier::Rank("gold", 1)})).Next(1)).at(0).key;
  };
  const std::string key = first_key();
  path_ = folder_ / "other";
  store_ = Open();
  EXPECT_NE(first_key(), key);
}

TEST_F(Seasons, OneThatIsEmptiedAfterItsEndStillGoes) {
  const Series series = Must(store_.OpenSeries("cup", {.keep = 0}));
  Must(series.Submit("cheat", 1));
  Must(series.Close(1));
  Must(store_.Hide("cheat"));
  Must(series.Seal(1));
  EXPECT_TRUE(Must(Must(series.OpenPayout(1, {Tier::Rank("gold", 1)})).Next(1)).empty());
  EXPECT_EQ(States(series), "2:open");
}

TEST_F(Seasons, TiedMembersShareATier) {
  const auto tiers_with = [&](const std::vector<Tier>& tiers) {
    std::string text = TiersOf(Must(Sealed().OpenPayout(1, tiers)));
    Must(store_.DropSeries("cup"));
    return text;
  };
  EXPECT_EQ(tiers_with({Tier::Rank("a", 2), Tier::Rank("b", 4)}), "ana:a bo:a cy:a di:b ed: ");
  EXPECT_EQ(tiers_with({Tier::TopPercent("a", 20), Tier::TopPercent("b", 20.1)}),
            "ana:a bo:b cy:b di: ed: ");
  EXPECT_EQ(tiers_with({Tier::Reaching("none", 91), Tier::Reaching("a", 80), Tier::Rank("late", 1),
                        Tier::TopPercent("b", 100)}),
            "ana:a bo:a cy:a di:b ed:b ");
  const Series series = Sealed();
  for (const Tier& tier :
       {Tier::Rank("a", 0), Tier::TopPercent("a", 101), Tier::TopPercent("a", NAN),
        Tier::Rank("", 1), Tier::Reaching("a", {1, 2})}) {
    EXPECT_EQ(series.OpenPayout(1, {tier}).status().code(), Code::kInvalidArgument);
  }
}

TEST_F(Seasons, KeepTheirNamesAndOptions) {
  Must(store_.OpenSeries("daily", {.schedule = Schedule::Daily()}));
  Must(store_.OpenBoard("taken@7", {}));
  EXPECT_TRUE(Fails(store_.OpenSeries("daily", {.schedule = Schedule::Daily("Asia/Tokyo")}),
                    Code::kConflict, "the time zone is \"UTC\", not \"Asia/Tokyo\""));
  EXPECT_TRUE(Fails(store_.OpenBoard("daily", {}), Code::kConflict, "belongs to the series"));
  EXPECT_TRUE(Fails(store_.OpenBoard("daily@2", {}), Code::kConflict, "belongs to the series"));
  EXPECT_TRUE(Fails(store_.OpenSeries("taken", {}), Code::kConflict, "\"taken@7\""));
  EXPECT_TRUE(Fails(store_.OpenSeries("taken@7", {}), Code::kConflict, "in use"));
  EXPECT_TRUE(Fails(store_.OpenBoard("daily"), Code::kNotFound, "is a series"));
  EXPECT_TRUE(Fails(store_.DropBoard("daily@1"), Code::kConflict, "while it is open"));
  EXPECT_TRUE(Fails(store_.DropSeries("weekly"), Code::kNotFound, "no series"));
  for (const char* zone :
       {"Mars/Olympus", "localtime", "/etc/localtime", "Etc/../UTC", "America", "UTC+2"}) {
    EXPECT_TRUE(Fails(store_.OpenSeries("x", {.schedule = Schedule::Daily(zone)}),
                      Code::kInvalidArgument, zone));
  }
  EXPECT_TRUE(Fails(store_.OpenSeries("x", {.schedule = Schedule::EveryDays(0, 2026y / 1 / 5)}),
                    Code::kInvalidArgument, "period"));
  EXPECT_TRUE(Fails(store_.OpenSeries("x", {.schedule = Schedule::EveryDays(1, 2026y / 2 / 30)}),
                    Code::kInvalidArgument, "real date"));
  EXPECT_TRUE(Fails(store_.OpenSeries("x", {.grace = -1s}), Code::kInvalidArgument, "grace"));
  EXPECT_EQ(Must(store_.ListSeries()).size(), 1U);
  const Board taken = Named("taken@7");
  now_ = Time(-1ms);
  EXPECT_TRUE(Fails(taken.Submit("ana", 1), Code::kInvalidArgument, "the clock gives -1"));
}

TEST_F(Seasons, RollOverDuringALoadWithoutWaitingForIt) {
  const Series series =
      Must(store_.OpenSeries("daily", {.schedule = Schedule::Daily(), .grace = 1h}));
  Loader loader = Must(store_.Load("daily@1", {}, {.progress = [&](const Progress& /*progress*/) {
                                     now_ = At(2026, 3, 9);
                                     return series.Submit("early", 1).ok();
                                   }}));
  for (int i = 0; i < 50; ++i) Must(loader.Add("p" + std::to_string(i), i));
  EXPECT_EQ(Must(loader.Finish()).members, 50U);
  EXPECT_EQ(States(series), "1:grace 2:open");
  EXPECT_EQ(Rows(Named("daily@2")), "early=1");
}

TEST_F(Seasons, CostNoMemoryWhileIdle) {
  const Series series = Must(store_.OpenSeries("cup", {}));
  constexpr uint64_t kSeasons = 300;
  for (uint64_t number = 1; number <= kSeasons; ++number) {
    for (uint64_t i = 0; i < 5; ++i) Must(series.Submit("p" + std::to_string(i), number * i));
    Must(series.Close(number));
  }
  Checkpoint(store_);
  EXPECT_LE(store_.GetMetrics().cache_bytes, TinyTuning().cache_bytes);
  EXPECT_EQ(Rows(Named("cup@2")), "p4=8 p3=6 p2=4 p1=2 p0=0");
  EXPECT_EQ(Must(series.Seasons()).back().number, kSeasons + 1);
}

}  // namespace
}  // namespace ladder::test
