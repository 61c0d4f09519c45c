#include <algorithm>
#include <random>

#include "features/fixture.h"

namespace ladder::test {
namespace {

using Moderation = FeatureFixture;

TEST_F(Moderation, UnhideRestoresTheScoreAndThePlaceAmongTies) {
  const Board arena = Must(store_.OpenBoard("arena", {.dense = true}));
  const Board large = Must(store_.OpenBoard("large", {}));
  for (const char* member : {"ana", "bo", "cy"})
    Must(arena.Submit(member, 5, {.metadata = member}));
  for (int i = 0; i < 40; ++i) Must(large.Submit(i == 20 ? "bo" : std::to_string(i), 1));
  EXPECT_EQ(Must(store_.Hide("bo")).count, 2U);
  EXPECT_EQ(Must(store_.Hide("bo")).outcome, Outcome::kUnchanged);
  KillAndReopen();
  EXPECT_EQ(Rows(Named("arena")), "ana=5 cy=5");
  EXPECT_EQ(Must(Named("large").Size()), 39U);

  const Board later = Must(store_.OpenBoard("later", {.op = Op::kAdd}));
  Must(later.Submit("bo", 2));
  const Change unseen = Must(later.Submit("bo", 3, {.ranks = true}));
  EXPECT_EQ(unseen.new_score, Score(5));
  EXPECT_EQ(unseen.new_rank, std::nullopt);
  EXPECT_EQ(Must(later.ScoreOf("bo")), std::nullopt);

  EXPECT_EQ(Must(store_.Unhide("bo")).count, 3U);
  EXPECT_EQ(Rows(Named("arena")), "ana=5 bo=5 cy=5");
  EXPECT_EQ(Must(Named("arena").Find("bo"))->metadata, "bo");
  EXPECT_EQ(Must(Named("large").Find("bo"))->position, 21U);
  EXPECT_EQ(Rows(later), "bo=5");
}

TEST_F(Moderation, ErasingAPlayerSparesTheSongWithTheSameId) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  const Board chart =
      Must(store_.OpenBoard("chart", {.votes = Votes::kPerMember, .id_space = "songs"}));
  Must(arena.Submit("42", 7, {.metadata = "clan"}));
  Must(chart.Vote("42", "9", {.weight = 2}));
  Must(chart.Vote("ana", "42"));
  KillAndReopen(/*read_only=*/true);
  const MemberReport report = Must(store_.Describe("42"));
  ASSERT_EQ(report.entries.size(), 1U);
  EXPECT_EQ(std::tie(report.entries[0].board, report.entries[0].score, report.entries[0].metadata,
                     report.entries[0].rank),
            std::tuple("arena", Score(7), "clan", 1U));
  ASSERT_EQ(report.votes.size(), 1U);
  EXPECT_EQ(std::tie(report.votes[0].board, report.votes[0].member, report.votes[0].weight),
            std::tuple("chart", "9", 2));

  KillAndReopen();
  Must(store_.Hide("42"));
  EXPECT_EQ(Must(store_.Erase("42")).count, 2U);
  EXPECT_EQ(Must(store_.Erase("42")).outcome, Outcome::kSkipped);
  const MemberReport after = Must(store_.Describe("42"));
  EXPECT_TRUE(!after.hidden && after.entries.empty() && after.votes.empty());
  EXPECT_EQ(Rows(Named("chart")), "42=1 9=0");
}

// Ids that are prefixes of each other leave the least room between them.
TEST_F(Moderation, ErasingFromASealedSeasonMovesNobody) {
  std::vector<std::string> members = {""s,
                                      "\0"s,
                                      "\0\0"s,
                                      "\1",
                                      "a",
                                      "a\0"s,
                                      "a\0\0"s,
                                      "ab",
                                      "\xff",
                                      "\xff\xff",
                                      std::string(kMaxMemberBytes, '\0')};
  for (char position = 1; position < 6; ++position)
    members.push_back(std::string(8, '\0') + position);
  std::mt19937 random(5);
  for (int round = 0; round < 12; ++round) {
    const BoardOptions options{.ties = static_cast<Ties>(round % 4), .dense = true};
    const Series series = Must(store_.OpenSeries("s" + std::to_string(round), {.board = options}));
    for (const std::string& member : members)
      Must(series.Submit(member, random() % 2, {.metadata = "about"}));
    Must(series.Close(1));
    Must(series.Seal(1));
    const Board season = Must(series.OpenSeason(1));
    std::vector<Standing> expected = Must(season.Top(100));
    std::ranges::shuffle(members, random);
    for (const std::string& member : members) {
      Standing& row = expected.at(Must(season.Find(member))->position - 1);
      row.member = row.metadata = "";
      row.anonymous = true;
      ASSERT_EQ(Must(store_.Erase(member)).count, 1U);
      ASSERT_EQ(Must(season.Top(100)), expected);
    }
    EXPECT_EQ(ScanAll(season), expected);
  }
}

TEST_F(Moderation, ALoadLeavesAHiddenMemberHidden) {
  const Board arena = Must(store_.OpenBoard("arena", {.op = Op::kAdd, .ties = Ties::kIdDesc}));
  Must(arena.Submit("p1", 100, {.metadata = "kept"}));
  Must(store_.Hide("p1"));
  Must(store_.Hide("p2"));
  for (const int rows : {3, 50}) {
    Loader loader = Must(store_.Load("arena", arena.options()));
    for (int i = 0; i < rows; ++i) Must(loader.Add("p" + std::to_string(i), 1));
    EXPECT_EQ(Must(loader.Finish()).members, rows - 2U);
  }
  Must(store_.Unhide("p1"));
  Must(store_.Unhide("p2"));
  EXPECT_EQ(Rows(arena).substr(0, 16), "p1=102 p2=2 p0=2");
  EXPECT_EQ(Must(arena.Find("p1"))->metadata, "kept");
}

TEST_F(Moderation, BansHoldWhenThereAreMoreThanTheFilterTakes) {
  const ScratchFolder folder;
  detail::Tuning tuning = TinyTuning();
  tuning.filter_bytes = 8;
  for (const bool banning : {true, false}) {
    Batch batch;
    batch.CreateBoard("arena", {});
    for (int i = 0; i < 100; ++i) {
      if (banning && i > 0) batch.Hide(std::to_string(i));
      if (!banning) batch.Submit("arena", std::to_string(i), 1);
    }
    const Store store = OpenTuned(folder.path(), tuning);
    Must(store.Write(batch));
    EXPECT_EQ(Rows(Must(store.OpenBoard("arena"))), banning ? "" : "0=1");
  }
}

TEST_F(Moderation, ReadingBeforeWritingDoesNotLoseAHiddenScore) {
  const Board elo = Must(store_.OpenBoard("elo", {}));
  Must(elo.Submit("ana", 2400));
  Must(store_.Hide("ana"));
  Must(store_.Transact([&](Transaction& match) {
    return match.Submit(elo, "ana", Must(match.ScoreOf(elo, "ana")).value_or(1500)[0].AsInt() + 1)
        .status();
  }));
  Batch blind;
  blind.Require(elo, "ana", Must(elo.ScoreOf("ana")));
  blind.Submit(elo, "ana", 1516);
  blind.Submit(elo, "bo", 1484);
  EXPECT_EQ(Must(store_.Write(blind)).at(0).outcome, Outcome::kSkipped);
  Must(store_.Unhide("ana"));
  EXPECT_EQ(Rows(elo), "ana=2401 bo=1484");
}

TEST_F(Moderation, BansAreListed) {
  for (const char* id : {"cy", "", "ana"}) Must(store_.Hide(id));
  Must(store_.Hide("bo", "songs"));
  EXPECT_EQ(Must(store_.ListHidden()), (std::vector<std::string>{"", "ana", "cy"}));
  EXPECT_EQ(Must(store_.ListHidden("players", "a", 1)), std::vector<std::string>{"ana"});
  EXPECT_TRUE(Must(store_.IsHidden("bo", "songs")));
  EXPECT_FALSE(Must(store_.IsHidden("bo")));
}

TEST_F(Moderation, ABanTakesEffectWithinItsBatch) {
  Batch batch;
  batch.CreateBoard("new", {});
  batch.Submit("new", "ana", 1);
  batch.Submit("new", "bo", 2);
  batch.Hide("bo");
  batch.Submit("new", "bo", 3);
  batch.Require("new", "bo", std::nullopt);
  Must(store_.Write(batch));
  EXPECT_EQ(Rows(Named("new")), "ana=1");
  EXPECT_EQ(Must(store_.Describe("bo")).entries.at(0).score, Score(3));
  EXPECT_TRUE(Fails(store_.Hide("bo", ""), Code::kInvalidArgument, "id space"));
}

}  // namespace
}  // namespace ladder::test
