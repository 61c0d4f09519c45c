#include <thread>

#include "features/fixture.h"

namespace ladder::test {
namespace {

using Polls = FeatureFixture;

TEST_F(Polls, AVoteCanBeChangedAndRetracted) {
  const Board likes = Must(store_.OpenBoard("likes", {.votes = Votes::kPerMember}));
  EXPECT_EQ(Must(likes.Vote("ana", "x")).outcome, Outcome::kInserted);
  Must(likes.Vote("ana", "y"));
  EXPECT_EQ(Must(likes.Vote("ana", "x")).outcome, Outcome::kUnchanged);
  EXPECT_EQ(Rows(likes), "x=1 y=1");
  const Change changed = Must(likes.Vote("ana", "x", {.weight = -1}));
  EXPECT_EQ(changed.outcome, Outcome::kUpdated);
  EXPECT_EQ(changed.old_score, Score(1));
  EXPECT_EQ(changed.new_score, Score(-1));
  EXPECT_EQ(Must(likes.Retract("ana", "y")).outcome, Outcome::kRemoved);
  EXPECT_EQ(Must(likes.Retract("ana", "y")).outcome, Outcome::kSkipped);
  EXPECT_EQ(Must(likes.Retract("ana", "never")).outcome, Outcome::kSkipped);
  EXPECT_EQ(Rows(likes), "y=0 x=-1");
}

TEST_F(Polls, OneChoiceMovesTheVote) {
  const Board poll = Must(store_.OpenBoard("poll", {.votes = Votes::kOneChoice}));
  Must(poll.Vote("ana", "x"));
  Must(poll.Vote("bo", "x"));
  EXPECT_EQ(Must(poll.Vote("ana", "y", {.weight = 3})).outcome, Outcome::kUpdated);
  EXPECT_EQ(Must(poll.Retract("ana", "x")).outcome, Outcome::kSkipped);
  EXPECT_EQ(Rows(poll), "y=3 x=1");
}

TEST_F(Polls, EightIdenticalVotesAtOnceCountOnce) {
  const Board poll = Must(store_.OpenBoard("poll", {.votes = Votes::kPerMember}));
  std::atomic<int> counted = 0;
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([&] {
      for (int voter = 0; voter < 30; ++voter) {
        const Change change =
            Must(poll.Vote(std::to_string(voter), "x", {.weight = 1}, {.sync = true}));
        if (change.outcome == Outcome::kInserted) ++counted;
      }
    });
  }
  threads.clear();
  EXPECT_EQ(counted, 30);
  EXPECT_EQ(Rows(poll), "x=30");
}

TEST_F(Polls, AHiddenOrPurgedVoterDoesNotCount) {
  const Board chart =
      Must(store_.OpenBoard("chart", {.votes = Votes::kPerMember, .id_space = "songs"}));
  Must(chart.Vote("ana", "x"));
  Must(chart.Vote("bot", "x"));
  EXPECT_EQ(Must(store_.Hide("bot")).count, 1U);
  Must(chart.Vote("bot", "spam"));
  EXPECT_EQ(Rows(chart), "x=1");
  Must(store_.Unhide("bot"));
  EXPECT_EQ(Rows(chart), "x=2 spam=1");
  EXPECT_EQ(Must(store_.PurgeVotes("bot")).count, 2U);
  EXPECT_EQ(Rows(chart), "x=1 spam=0");
}

TEST_F(Polls, RemovingAMemberVoidsItsVotes) {
  const Board chart = Must(store_.OpenBoard("chart", {.votes = Votes::kPerMember}));
  Must(chart.Vote("ana", "x"));
  Must(chart.Vote("bo", "x"));
  Must(chart.Remove("x"));
  EXPECT_EQ(Must(chart.Vote("ana", "x")).outcome, Outcome::kInserted);
  Must(store_.PurgeVotes("bo"));
  EXPECT_EQ(Rows(chart), "x=1");
}

TEST_F(Polls, TakeOnlyVotes) {
  const Board poll = Must(store_.OpenBoard("poll", {.votes = Votes::kOneChoice}));
  EXPECT_TRUE(Fails(poll.Submit("x", 100), Code::kInvalidArgument, "is a poll"));
  EXPECT_TRUE(Fails(poll.RemovePositions(1, 1), Code::kInvalidArgument, "is a poll"));
  EXPECT_TRUE(Fails(store_.Load("poll", poll.options()), Code::kInvalidArgument, "is a poll"));
  EXPECT_TRUE(Fails(poll.Vote(std::string(1025, 'v'), "x"), Code::kInvalidArgument, "1024"));
  EXPECT_TRUE(Fails(Must(store_.OpenBoard("plain", {})).Vote("ana", "x"), Code::kInvalidArgument,
                    "not a poll"));
  EXPECT_TRUE(Fails(store_.OpenBoard("bad", {.cap = 3, .votes = Votes::kOneChoice}),
                    Code::kInvalidArgument, "no cap"));
  EXPECT_TRUE(
      Fails(store_.OpenBoard("bad", {.columns = {{"a"}, {"b"}}, .votes = Votes::kOneChoice}),
            Code::kInvalidArgument, "one int64"));
}

TEST_F(Polls, CanBeSeasonal) {
  const Series weekly = Must(store_.OpenSeries(
      "weekly", {.board = {.votes = Votes::kOneChoice}, .schedule = Schedule::Weekly()}));
  Must(weekly.Vote("ana", "x"));
  now_ = At(2026, 3, 9);
  EXPECT_EQ(Must(weekly.Vote("ana", "y")).outcome, Outcome::kInserted);
  EXPECT_TRUE(Fails(Named("weekly@1").Retract("ana", "x"), Code::kConflict, "closed"));
  Must(weekly.Seal(1));
  Must(store_.Erase("ana"));
  EXPECT_EQ(Rows(Named("weekly@1")), "x=1");
  EXPECT_EQ(Rows(Named("weekly@2")), "y=0");
  EXPECT_TRUE(Must(store_.Describe("ana")).votes.empty());
}

}  // namespace
}  // namespace ladder::test
