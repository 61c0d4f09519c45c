// Groups, profiles, ballots and sealed boards, case by case.
#include <random>
#include "features/fixture.h"

namespace ladder::test {
namespace {

class Guilds : public FeatureFixture {
 protected:
  Guilds() {
    for (const auto& [member, guild] :
         {std::pair("ana", "owls"), {"bo", "owls"}, {"cheat", "foxes"}, {"di", "foxes"}}) {
      Must(store_.SetGroup(member, "guild", guild));
    }
  }
  Board Play(const BoardOptions& options) const {
    Board board = Must(store_.OpenBoard("arena", options));
    for (const auto& [member, points] : {std::pair("ana", 5), {"bo", 5}, {"cheat", 90}, {"di", 5}})
      Must(board.Submit(member, points));
    return board;
  }
};

TEST_F(Guilds, ABanTakesTheCheatersPointsFromHisGuild) {
  const Board board = Play({.rollups = {{"guild"}}});
  EXPECT_EQ(Rows(board.Groups("guild")), "foxes=95 owls=10");
  Must(store_.Hide("cheat"));
  EXPECT_EQ(Rows(board.Groups("guild")), "owls=10 foxes=5");
  Must(store_.Unhide("cheat"));
  EXPECT_EQ(Rows(board.InGroup("guild", "foxes")), "cheat=90 di=5");
}

TEST_F(Guilds, AMoveKeepsThePlaceAmongTies) {
  const Board board = Play({.dense = true, .split_by = {"guild"}});
  EXPECT_EQ(Must(store_.SetGroup("ana", "guild", "foxes")).count, 1U);
  const BoardView foxes = board.InGroup("guild", "foxes");
  EXPECT_EQ(Rows(foxes), "cheat=90 ana=5 di=5");
  EXPECT_EQ(Must(foxes.RankOfScore(6)), 2U);
  EXPECT_EQ(Must(foxes.CountInRange({.best = 5})), 2U);
  EXPECT_EQ(Names(Must(foxes.PageAfter(Must(foxes.PageAfter("", 2)).next, 9)).rows), "di");
  EXPECT_EQ(Must(foxes.Find("bo")), std::nullopt);
  EXPECT_EQ(Rows(board.InGroup("guild", "nobody")), "");
  EXPECT_TRUE(
      Fails(board.Groups("guild").Size(), Code::kInvalidArgument, "no rollup of \"guild\""));
  EXPECT_TRUE(Fails(board.InGroup("country", "NZ").Size(), Code::kInvalidArgument, "not split by"));
}

TEST_F(Guilds, GroupsKeepTheOrderOfExtremeScores) {
  const Board board = Must(store_.OpenBoard(
      "wide",
      {.columns = {{}, {"lap", ColumnType::kDouble, Order::kLowFirst}}, .split_by = {"guild"}}));
  std::mt19937_64 dice(1);
  for (int i = 0; i < 300; ++i) {
    Must(store_.SetGroup(std::to_string(i), "guild", "all"));
    Must(board.Submit(std::to_string(i), {static_cast<int64_t>(dice()) >> dice() % 64,
                                          static_cast<double>(dice() % 3)}));
  }
  EXPECT_EQ(Must(board.InGroup("guild", "all").Top(300)), Must(board.Top(300)));
}

TEST_F(Guilds, ATotalThatWouldOverflowRefusesTheSubmitAndNeverABan) {
  const Board board = Play({.rollups = {{"guild"}}});
  EXPECT_TRUE(
      Fails(board.Submit("ana", INT64_MAX), Code::kInvalidArgument, "\"owls\" would overflow"));
  EXPECT_EQ(Rows(board.Groups("guild")), "foxes=95 owls=10");
  Must(store_.Hide("ana"));
  Must(board.Submit("ana", INT64_MAX));
  Must(store_.Unhide("ana"));
  EXPECT_EQ(Rows(board.Groups("guild")), "owls=9223372036854775807 foxes=95");
  Must(store_.SetGroup("new", "guild", "owls"));
  Must(board.Submit("new", 2));
  EXPECT_EQ(Must(Verify(store_)).problems, std::vector<std::string>());
  Must(store_.Hide("ana"));
  EXPECT_EQ(Rows(board.Groups("guild")), "foxes=95 owls=7");
}

TEST_F(Guilds, PointsStayOnlyWhereTheyAddUpForGood) {
  BoardOptions options = {.rollups = {{"guild", 0, true}}};
  EXPECT_TRUE(Fails(store_.OpenBoard("x", options), Code::kInvalidArgument, "points can stay"));
  options.op = Op::kAdd;
  options.window = {2h, 1h};
  EXPECT_TRUE(Fails(store_.OpenBoard("x", options), Code::kInvalidArgument, "points can stay"));
}

TEST_F(Guilds, ASealedBoardKeepsItsGroupsThroughMovesAndErasure) {
  Must(store_.SetGroup("cheat", "clan", "red"));
  const Board board =
      Play({.op = Op::kAdd, .ties = Ties::kId, .rollups = {{"guild"}, {"clan", 0, true}}});
  Must(store_.MarkRanks(board));
  Must(store_.SealBoard("arena"));
  Must(store_.SetGroup("ana", "guild", "foxes"));
  Must(store_.Erase("cheat"));
  EXPECT_EQ(Rows(board.Groups("guild")) + " " + Rows(board.Groups("clan")),
            "foxes=95 owls=10 red=90");
  EXPECT_EQ(Rows(board.InGroup("guild", "foxes")), "?=90 di=5");
  EXPECT_EQ(Must(board.Find("ana"))->previous_rank, 2U);
  EXPECT_TRUE(Must(store_.Describe("cheat")).remembered_by.empty());
  EXPECT_TRUE(Must(store_.GroupsOf("cheat")).empty());
}

TEST_F(Guilds, ALargeLoadFeedsGroupsAndHistory) {
  const BoardOptions options{
      .op = Op::kAdd, .cap = 5000, .rollups = {{"guild"}}, .keep_history = 1h};
  const Board board = Play(options);
  const Time before = now_;
  now_ = before + 1s;
  Loader loader = Must(store_.Load("arena", options));
  for (int i = 0; i < 6000; ++i) Must(loader.Add("p" + std::to_string(i), 1));
  Must(loader.Add("ana", 100));
  Must(loader.Add("bo", INT64_MAX));
  const LoadReport report = Must(loader.Finish());
  EXPECT_EQ(std::tuple(report.rows, report.skipped, report.members), std::tuple(6001U, 1U, 5000U));
  EXPECT_EQ(Rows(board.Groups("guild")), "owls=110 foxes=95");
  EXPECT_EQ(Must(board.Page(4999, 1)).at(0).member, "p4995");
  Must(board.Revert(before));
  EXPECT_EQ(Rows(board), "cheat=90 ana=5 bo=5 di=5");
}

TEST_F(Guilds, ARenameShowsOnASealedSeasonAndErasureRemovesIt) {
  const Series cup = Must(store_.OpenSeries("cup", {.board = {.rollups = {{"guild"}}}}));
  Must(cup.Submit("ana", 1));
  Must(cup.Close(1));
  Must(cup.Seal(1));
  Must(store_.SetProfile("ana", "Anastasia"));
  Must(store_.SetProfile("owls", "The Owls", "guild"));
  const BoardView season = Named("cup@1").WithProfiles();
  EXPECT_EQ(Must(season.Top(1)).at(0).profile, "Anastasia");
  EXPECT_EQ(Must(season.Groups("guild").Top(1)).at(0).profile, "The Owls");
  EXPECT_EQ(Must(Named("cup@1").Top(1)).at(0).profile, "");
  EXPECT_TRUE(
      Fails(store_.SetProfile("ana", std::string(4097, 'x')), Code::kInvalidArgument, "4096"));
  Must(store_.Erase("ana"));
  EXPECT_EQ(Must(store_.ProfileOf("ana")) + Must(season.Top(1)).at(0).profile, "");
}

TEST_F(Guilds, APlainBoardIsSealedAndPaid) {
  const Board board = Play({});
  EXPECT_TRUE(
      Fails(store_.OpenPayout("arena", {Tier::Rank("gold", 1)}), Code::kConflict, "sealed"));
  Must(store_.SealBoard("arena"));
  EXPECT_TRUE(Fails(board.Submit("ana", 1), Code::kConflict, "is sealed"));
  EXPECT_TRUE(Fails(store_.SetCap("arena", 1), Code::kConflict, "is sealed"));
  const std::vector<PayoutRow> rows =
      Must(Must(store_.OpenPayout("arena", {Tier::Rank("gold", 1)})).Next(2));
  EXPECT_EQ(rows.at(0).tier + "," + rows.at(1).tier, "gold,");
  KillAndReopen();
  const Payout resumed = Must(store_.OpenPayout("arena", {}));
  EXPECT_EQ(Must(resumed.Next(1)).at(0).key, rows[0].key);
  Must(resumed.Acknowledge(4));
  EXPECT_TRUE(Must(Named("arena").Summary()).paid);
}

TEST_F(Guilds, APollHasABallotAndListsItsVoters) {
  const Board poll =
      Must(store_.OpenBoard("poll", {.votes = Votes::kPerMember, .fixed_ballot = true}));
  for (const char* song : {"x", "y"}) Must(poll.Nominate(song));
  EXPECT_TRUE(Fails(poll.Vote("ana", "z"), Code::kInvalidArgument, "not on the ballot"));
  for (const auto& [voter, song] : {std::pair("bo", "x"), {"bo", "y"}, {"cy", "x"}, {"di", "y"}})
    Must(poll.Vote(voter, song));
  Must(store_.Hide("cy"));
  EXPECT_EQ(Must(poll.Voters(std::nullopt, 1)),
            (std::vector<CastVote>{{"bo", "x", 1}, {"bo", "y", 1}}));
  EXPECT_EQ(Must(poll.Voters("bo", 9)), (std::vector<CastVote>{{"di", "y", 1}}));
  Must(poll.Remove("y"));
  EXPECT_EQ(Must(poll.VotesOf("bo")), (std::vector<CastVote>{{"bo", "x", 1}}));
  EXPECT_TRUE(Fails(poll.Vote("ana", "y"), Code::kInvalidArgument, "not on the ballot"));
  Must(store_.MarkRanks(poll));
}

using GroupBatches = FeatureFixture;

TEST_F(GroupBatches, AMoveReachesABoardThatItsOwnBatchMade) {
  Batch batch;
  batch.SetGroup("ana", "guild", "owls");
  batch.SetGroup("ana", "guild", "owls", "pets");
  batch.CreateBoard("late", {.split_by = {"guild"}});
  batch.Submit("late", "ana", 1);
  batch.SetGroup("ana", "guild", "cats", "pets");
  batch.SetGroup("ana", "guild", "foxes");
  Must(store_.Write(batch));
  EXPECT_EQ(Rows(Named("late").InGroup("guild", "foxes")), "ana=1");
}

}  // namespace
}  // namespace ladder::test
