// The rules of leagues, case by case.
#include "features/fixture.h"

namespace ladder::test {
namespace {

class League : public FeatureFixture {
 protected:
  Series Make(uint32_t cohort, Quota moves, SeriesOptions options = {}) {
    options.board.op = Op::kAdd;
    options.board.league = {
        {{"bronze", moves, moves}, {"silver", moves, moves}, {"gold", moves, moves}}, cohort};
    return Must(store_.OpenSeries("cup", options));
  }
  static std::string Zones(const Series& cup, const std::string& member) {
    std::string zones;
    for (const Standing& row : Must(cup.Cohort(member)))
      zones += "=^v"[static_cast<int>(row.seat->zone)];
    return zones;
  }
  static int Join(const Series& cup, const std::string& member, int points = 0) {
    Must(cup.Submit(member, points));
    return Must(Must(cup.OpenSeason()).Find(member))->seat->division;
  }
  static void Close(const Series& cup) { Must(cup.Close(Must(cup.Current()).number)); }
};

TEST_F(League, PromotesOnlyThoseWhoScoredAndNoMoreForATie) {
  const Series cup = Make(30, {5});
  for (int i = 0; i < 30; ++i) Join(cup, "p" + std::to_string(i), i < 2 ? 7 : 0);
  EXPECT_EQ(Zones(cup, "p9"), "^^" + std::string(28, '='));
  for (int i = 2; i < 30; ++i) Join(cup, "p" + std::to_string(i), 7);
  EXPECT_EQ(Zones(cup, "p9"), "^^^^^" + std::string(25, '='));
  Close(cup);
  for (int i = 0; i < 30; ++i) EXPECT_EQ(Join(cup, "p" + std::to_string(i), 1), i < 5 ? 1 : 0);
  EXPECT_EQ(Zones(cup, "p0"), "^====");
}

TEST_F(League, LateJoinersPlayAsGuestsUntilTheyAreEnough) {
  const Series cup = Make(30, Quota::Percent(20));
  for (int i = 1; i <= 34; ++i) Join(cup, "p" + std::to_string(i), 1);
  EXPECT_EQ(Zones(cup, "p31"), "^^^^^^" + std::string(28, '='));
  Join(cup, "p35", 1);
  EXPECT_EQ(Must(cup.Cohort("p1")).size(), 30U);
  EXPECT_EQ(Names(Must(cup.Cohort("p31"))), "p31 p32 p33 p34 p35");
  Must(Must(cup.OpenSeason()).Remove("p1"));
  Join(cup, "p1");
  EXPECT_EQ(Must(cup.Cohort("p1")).size(), 30U);
}

TEST_F(League, IdlenessCostsACappedAmountAndDowntimeNothing) {
  Series cup = Make(4, {1}, {.schedule = Schedule::Daily(), .keep = 0, .drop_unpaid = true});
  for (int division = 0; division < 2; ++division) {
    EXPECT_EQ(Join(cup, "ana", 1), division);
    now_ = now_.load() + 24h * 30;
    KillAndReopen();
    Must(store_.CatchUp());
    ASSERT_EQ(Must(Must(store_.OpenSeries("cup")).Seasons()).size(), 1U);
    cup = Must(store_.OpenSeries("cup"));
  }
  EXPECT_EQ(Join(cup, "ana"), 2);
  for (int missed = 0; missed < 5; ++missed) Close(cup);
  EXPECT_EQ(Join(cup, "ana"), 1);
}

TEST_F(League, ABanAfterTheCloseCorrectsTheSeatsThatAreNotTakenYet) {
  const Series cup = Make(4, {2});
  int points = 9;
  for (const char* member : {"cheat", "ana", "bo", "cy"}) Join(cup, member, points--);
  Close(cup);
  Must(store_.CatchUp());
  EXPECT_EQ(Join(cup, "ana"), 1);
  Must(store_.Hide("cheat"));
  Must(store_.DropBoard("cup@1"));
  EXPECT_EQ(Join(cup, "bo"), 1);
  EXPECT_EQ(Join(cup, "cy"), 0);
  Must(store_.Unhide("cheat"));
  EXPECT_EQ(Join(cup, "cheat"), 0);
}

TEST_F(League, IsPaidByDivisionAndPlace) {
  const Series cup = Make(2, {1});
  for (const char* member : {"a", "b", "c", "d"}) Join(cup, member, 1);
  Close(cup);
  for (const char* member : {"a", "b", "c", "d"}) Join(cup, member, 1);
  Close(cup);
  Must(cup.Seal(2));
  Must(store_.Erase("c"));
  EXPECT_TRUE(
      Fails(cup.OpenPayout(2, {Tier::Place("x", "iron", 1)}), Code::kInvalidArgument, "\"iron\""));
  const Payout payout =
      Must(cup.OpenPayout(2, {Tier::Place("big", "silver", 1), Tier::Rank("small", 1),
                              Tier::TopPercent("thanks", 100)}));
  std::string paid;
  for (const PayoutRow& row : Must(payout.Next(9))) paid += row.member + ":" + row.tier + " ";
  EXPECT_EQ(paid, "a:big b:small :thanks d:thanks ");
  EXPECT_EQ(Names(Must(Must(cup.OpenSeason(2)).Cohort("a"))), "a ");
  Must(payout.Acknowledge(4));
  EXPECT_EQ(Must(cup.Seasons())[1].state, SeasonState::kPaid);
}

TEST_F(League, ASeasonThatIsStillNeededCannotBeDroppedButItsSeriesCan) {
  const Series cup = Make(4, {1});
  Join(cup, "ana", 1);
  Batch batch;
  batch.CloseSeason("cup", 1);
  batch.DropBoard("cup@1");
  EXPECT_TRUE(Fails(store_.Write(batch), Code::kConflict, "carried over"));
  Close(cup);
  EXPECT_EQ(Join(cup, "ana"), 1);
  Must(store_.DropSeries("cup"));
  EXPECT_EQ(Join(Make(4, {1}), "ana"), 0);
}

TEST_F(League, HasNoGracePeriod) {
  SeriesOptions options = Make(4, {1}).options();
  options.grace = 1h;
  EXPECT_TRUE(Fails(store_.OpenSeries("x", options), Code::kInvalidArgument, "no grace period"));
  EXPECT_TRUE(
      Fails(store_.ChangeSeries("cup", {.grace = 1h}), Code::kInvalidArgument, "no grace period"));
}

TEST_F(League, RefusesRulesThatCannotWork) {
  const auto series = [&](const LeagueOptions& league) {
    return store_.OpenSeries("x", {.board = {.league = league}});
  };
  EXPECT_TRUE(Fails(series({{{"a"}, {"b", {20}, {20}}, {"c"}}}), Code::kInvalidArgument,
                    "promotes 20 and demotes 20"));
  EXPECT_TRUE(Fails(series({{{"a"}, {"a"}}}), Code::kInvalidArgument, "twice"));
  EXPECT_TRUE(Fails(series({{{"a"}}, 1}), Code::kInvalidArgument, "2 to 1000"));
  EXPECT_TRUE(
      Fails(store_.OpenBoard("x", {.league = {{{"a"}}}}), Code::kInvalidArgument, "only a series"));
  EXPECT_TRUE(Fails(Must(store_.OpenBoard("x", {})).Cohort("ana"), Code::kInvalidArgument,
                    "no season of a league"));
}

}  // namespace
}  // namespace ladder::test
