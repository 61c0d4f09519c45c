// Payouts beside bans, erasure and restored copies.
#include <map>
#include <set>

#include "features/fixture.h"
#include "fixtures/sample.h"

namespace ladder::test {

namespace {

using Payouts = FeatureFixture;

std::vector<PayoutRow> SealAndList(const Store& store) {
  const Series cup = Must(store.OpenSeries("cup"));
  Must(cup.Seal(1));
  return Must(Must(cup.OpenPayout(1, {Tier::Rank("gold", 1)})).Next(kMaxRows));
}

Series ClosedCup(const Store& store, const std::vector<std::string>& members,
                 const SeriesOptions& options = {}) {
  Series cup = Must(store.OpenSeries("cup", options));
  for (const std::string& member : members) Must(cup.Submit(member, 7));
  Must(cup.Close(1));
  return cup;
}

TEST_F(Payouts, AKeyNamesTheSameMemberInACopyThatIsSealedAgain) {
  ClosedCup(store_, {"ana", "bo", "cy"});
  Must(Backup(store_, folder_ / "backup"));
  std::map<std::string, std::string> owners;
  for (const PayoutRow& row : SealAndList(store_)) owners[row.key] = row.member;
  EXPECT_EQ(owners.size(), 3U);

  const Store restored =
      Must(Store::Open(folder_ / "backup", {.clock = [this] { return now_.load(); }}));
  Must(Must(restored.OpenBoard("cup@1")).Remove("ana"));
  for (const PayoutRow& row : SealAndList(restored)) EXPECT_EQ(owners[row.key], row.member);
}

TEST_F(Payouts, ARowShowsABanThatCameAfterTheSeal) {
  ClosedCup(store_, {"ana", "bo"});
  SealAndList(store_);
  Must(store_.Hide("ana"));
  const std::vector<PayoutRow> rows = SealAndList(store_);
  EXPECT_TRUE(rows.at(0).hidden && rows[0].tier == "gold");
  EXPECT_FALSE(rows.at(1).hidden);
}

TEST_F(Payouts, RetentionKeepsAnUnpaidSeasonWhoseMembersAreAllHidden) {
  const Series cup = ClosedCup(store_, {"ana"}, {.keep = 1});
  Must(store_.Hide("ana"));
  Must(cup.Close(2));
  Must(store_.Unhide("ana"));
  EXPECT_EQ(Rows(Named("cup@1")), "ana=7");
}

TEST_F(Payouts, ARepeatedLastAcknowledgementStillSyncs) {
  const Series cup = ClosedCup(store_, {"ana"});
  SealAndList(store_);
  const Payout payout = Must(cup.OpenPayout(1, {}));
  Must(payout.Acknowledge(1));
  EXPECT_LT(store_.GetMetrics().synced_commit, store_.GetMetrics().last_commit);
  Must(payout.Acknowledge(1, {.sync = true}));
  EXPECT_EQ(store_.GetMetrics().synced_commit, store_.GetMetrics().last_commit);
}

TEST_F(Payouts, AHandleNeverReachesASeriesThatTookItsName) {
  const Series old = ClosedCup(store_, {"ana"});
  SealAndList(store_);
  const Payout payout = Must(old.OpenPayout(1, {}));
  Must(store_.DropSeries("cup"));
  const Series cup = ClosedCup(store_, {"bo"});
  EXPECT_TRUE(Fails(old.Close(2), Code::kNotFound, "dropped"));
  EXPECT_TRUE(Fails(old.Seal(1), Code::kNotFound, "dropped"));
  SealAndList(store_);
  EXPECT_TRUE(Fails(payout.Acknowledge(1), Code::kNotFound, "dropped"));
  EXPECT_EQ(Must(cup.Seasons()).at(0).acknowledged, 0U);
}

TEST_F(Payouts, NoIdReadsAnErasedRow) {
  ClosedCup(store_, {"ana", "bo"});
  SealAndList(store_);
  Must(store_.Erase("ana"));
  const std::string id = "\0\0\0\0\0\0\0\0\1"s;
  const Board season = Named("cup@1");
  EXPECT_EQ(Must(season.ScoreOf(id)), std::nullopt);
  EXPECT_EQ(Must(season.Rank(id)), std::nullopt);
  EXPECT_EQ(Must(season.Find(id)), std::nullopt);
  EXPECT_TRUE(Must(season.Around(id)).empty() && Must(season.Among({id})).empty());
  EXPECT_EQ(Must(store_.Erase(id)).outcome, Outcome::kSkipped);
}

// Each erasure from the bottom changes the stem of every row below it.
TEST_F(Payouts, ErasingTiesFromTheBottomGivesWhatErasingFromTheTopGives) {
  std::vector<std::string> members;
  for (int i = 100; i < 220; ++i) members.push_back("player-" + std::to_string(i));
  const Series cup = ClosedCup(store_, members, {.board = {.ties = Ties::kId}});
  Must(cup.Seal(1));
  Must(Backup(store_, folder_ / "backup"));
  const Store other =
      Must(Store::Open(folder_ / "backup", {.clock = [this] { return now_.load(); }}));
  for (std::size_t i = 1; i < members.size(); ++i) {
    Must(other.Erase(members[i]));
    Must(store_.Erase(members[members.size() - i]));
    if (i == 60) KillAndReopen();
    ASSERT_EQ(Must(Named("cup@1").Size()), members.size());
  }
  EXPECT_EQ(Must(Digest(store_)).digest, Must(Digest(other)).digest);
  Must(Dump(store_, folder_ / "dump"));
  EXPECT_EQ(ReadBytes(folder_ / "dump").find("player-2"), std::string::npos);
}

}  // namespace

}  // namespace ladder::test
