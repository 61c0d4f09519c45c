// Runs the code of docs/live-games.md, which the build copies into live-games.inc.
#include <functional>
#include <map>

#include "features/fixture.h"

namespace recipes {
#include "live-games.inc"
}

namespace ladder::test {
namespace {

using Recipes = FeatureFixture;

TEST_F(Recipes, SeasonsAndPayouts) {
  const Series daily = Must(recipes::OpenDaily(store_));
  const Board all_time = Must(store_.OpenBoard("all-time", {}));
  for (int i = 0; i < 20; ++i)
    Must(recipes::RecordPoints(store_, daily, all_time, "p" + std::to_string(i), 6 * i));
  std::string paid;
  const auto wallet = [&](const PayoutRow& row) { paid += row.member + ":" + row.tier + " "; };
  Must(recipes::PayFinishedSeasons(daily, wallet));
  now_ = At(2026, 3, 9, 4h + 10min);
  Must(recipes::PayFinishedSeasons(daily, wallet));
  Must(recipes::PayFinishedSeasons(daily, wallet));
  EXPECT_EQ(paid, "p19:gold p18:silver p17:bronze ");
  EXPECT_EQ(Must(all_time.Size()), 20U);
}

TEST_F(Recipes, RetriesVotesBansAndPrivacy) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  EXPECT_TRUE(Must(recipes::AwardOnce(arena, "ana", 10, "m1", 0)));
  EXPECT_FALSE(Must(recipes::AwardOnce(arena, "ana", 10, "m1", 0)));
  EXPECT_TRUE(Must(recipes::AwardOnce(arena, "bo", 5, "m1", 1)));
  const Board chart = Must(recipes::OpenChart(store_));
  for (const char* player : {"ana", "bo", "cy"})
    Must(recipes::SetLike(chart, player, "anthem", true));
  Must(recipes::SetLike(chart, "cy", "anthem", false));
  Must(recipes::Ban(store_, "ana", true));
  EXPECT_EQ(Rows(arena) + Rows(chart), "bo=5anthem=1");
  Must(recipes::Ban(store_, "ana", false));
  Must(recipes::Forget(store_, {"bo"}));
  EXPECT_EQ(Rows(arena) + " " + Rows(chart), "ana=10 anthem=1");
}

TEST_F(Recipes, Shapes) {
  for (const char* player : {"ana", "bo"}) Must(recipes::JoinLeague(store_, 7, player));
  EXPECT_EQ(Rows(Named("league-7")), "ana=0 bo=0");
  Must(recipes::TidyRecords(store_, 500));
  for (const int score : {500, 501}) Must(Named("records").Submit(std::to_string(score), score));
  Must(recipes::TidyRecords(store_, 500));
  EXPECT_EQ(Rows(Named("records")), "500=500");
}

}  // namespace
}  // namespace ladder::test
