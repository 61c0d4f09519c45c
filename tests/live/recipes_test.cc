// Runs the code of docs/leagues.md and docs/changes.md, which the build copies into .inc files.
#include <functional>

#include "features/fixture.h"

namespace recipes {
#include "changes.inc"
#include "leagues.inc"
}  // namespace recipes

namespace ladder::test {
namespace {

using LiveRecipes = FeatureFixture;

TEST_F(LiveRecipes, Leagues) {
  const Series cup = Must(recipes::OpenCup(store_));
  for (int i = 0; i < 30; ++i) Must(cup.Submit("p" + std::to_string(i), i));
  EXPECT_EQ(Must(recipes::PlayAndSeeZone(cup, "p0", 99)), Zone::kPromote);
  EXPECT_EQ(Must(recipes::PlayAndSeeZone(cup, "p1", 0)), Zone::kStay);
  Must(cup.Close(1));
  now_ = now_.load() + 1h;
  const std::vector<PayoutRow> rows = Must(Must(recipes::StartCupPayout(cup, 1)).Next(4));
  EXPECT_EQ(rows.at(0).tier + " " + rows.at(2).tier + " " + rows.at(3).tier, "winner podium ");
}

TEST_F(LiveRecipes, GroupsAndProfiles) {
  const Board points = Must(recipes::OpenPoints(store_));
  Must(recipes::Register(store_, "ana", "Anastasia", "NZ"));
  Must(store_.SetGroup("ana", "guild", "owls"));
  Must(points.Submit("ana", 3));
  EXPECT_EQ(Must(recipes::NationalTop(points, "NZ")).at(0).profile, "Anastasia");
  EXPECT_EQ(Must(recipes::GuildRank(points, "owls")), 1U);
}

TEST_F(LiveRecipes, TimeAndRankChange) {
  const Board week = Must(recipes::OpenLastSevenDays(store_));
  Must(week.Submit("ana", 2));
  Must(week.Submit("bo", 1));
  EXPECT_EQ(Must(recipes::PlacesGained(week, "bo")), 0);
  now_ = now_.load() + 24h;
  Must(week.Submit("bo", 5));
  EXPECT_EQ(Must(recipes::PlacesGained(week, "bo")), 1);
  now_ = now_.load() + 24h * 6;
  EXPECT_EQ(Rows(week), "bo=5");
}

TEST_F(LiveRecipes, RevertAndFeed) {
  const Board arena = Must(recipes::OpenArena(store_));
  Must(arena.Submit("ana", 2));
  Must(arena.Submit("bo", 1));
  const Time deployed = now_;
  now_ = deployed + 1h;
  Must(arena.Submit("bo", 100));
  std::string pushed;
  const uint64_t position = Must(recipes::PushOvertakes(
      store_, 0, [&](const std::string& to, const std::string& by) { pushed += by + ">" + to; }));
  EXPECT_EQ(pushed + std::to_string(position), "bo>ana4");
  EXPECT_TRUE(Fails(recipes::UndoDeploy(arena, deployed, 0), Code::kCancelled, "more"));
  Must(recipes::UndoDeploy(arena, deployed, 1));
  EXPECT_EQ(Rows(arena), "ana=2 bo=1");
}

}  // namespace
}  // namespace ladder::test
