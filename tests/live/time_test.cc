// Rolling windows, idle expiry, marks and percentiles, case by case.
#include "features/fixture.h"

namespace ladder::test {
namespace {

using Times = FeatureFixture;

TEST_F(Times, AReadAgesASmallBoardByItself) {
  const Board week = Must(store_.OpenBoard("week", {.op = Op::kAdd, .window = {24h * 7, 24h}}));
  Must(week.Submit("ana", 10));
  now_ = At(2026, 3, 14, 23h + 59min);
  Must(week.Submit("ana", 1));
  EXPECT_EQ(Rows(week), "ana=11");
  now_ = At(2026, 3, 15);
  EXPECT_EQ(Rows(week), "ana=1");
  now_ = At(2026, 3, 21);
  EXPECT_EQ(Rows(week), "");
  EXPECT_TRUE(Fails(week.Submit("ana", 1, Op::kSet), Code::kInvalidArgument, "its only op is add"));
}

TEST_F(Times, AWaveIsDoneInSlicesAndAWriteNeedsOnlyItsOwnMember) {
  const Board board = Must(store_.OpenBoard("arena", {.op = Op::kAdd, .idle_expiry = 1h}));
  Batch batch;
  for (int i = 0; i < 3000; ++i) batch.Submit(board, "p" + std::to_string(i), 5);
  Must(store_.Write(batch));
  now_ = now_.load() + 1h;
  EXPECT_EQ(Must(board.Submit("p2999", 1)).new_score, Score(1));
  const BoardSummary summary = Must(board.Summary());
  EXPECT_TRUE(summary.catching_up);
  EXPECT_GT(summary.size, 1000U);
  KillAndReopen();
  Must(store_.CatchUp());
  EXPECT_EQ(Rows(Named("arena")), "p2999=1");
  EXPECT_FALSE(Must(Named("arena").Summary()).catching_up);
}

TEST_F(Times, ARenamedBoardGoesOnAgeing) {
  Must(Must(store_.OpenBoard("old", {.idle_expiry = 1min})).Submit("ana", 1));
  Batch batch;
  batch.RenameBoard("old", "new");
  Must(store_.Write(batch));
  now_ = now_.load() + 1min;
  Must(store_.CatchUp());
  EXPECT_EQ(ScanAll(Named("new")).size(), 0U);
}

TEST_F(Times, AWindowRefusesASumThatWouldOverflowLater) {
  const Board board = Must(store_.OpenBoard("b", {.op = Op::kAdd, .window = {3min, 1min}}));
  for (const int64_t points : {int64_t{-5}, INT64_MAX}) {
    Must(board.Submit("ana", points));
    now_ = now_.load() + 1min;
  }
  EXPECT_TRUE(Fails(board.Submit("ana", 1), Code::kInvalidArgument, "overflow"));
  now_ = now_.load() + 1min;
  EXPECT_EQ(Must(board.ScoreOf("ana")), Score(INT64_MAX));
}

TEST_F(Times, OptionsThatCannotWorkAreRefused) {
  const auto refused = [&](const BoardOptions& options, const char* words) {
    return Fails(store_.OpenBoard("x", options), Code::kInvalidArgument, words);
  };
  EXPECT_TRUE(refused({.window = {10min, 3min}}, "whole number of steps"));
  EXPECT_TRUE(refused({.window = {401min, 1min}}, "400"));
  EXPECT_TRUE(refused({.window = {1min}}, "steps"));
  EXPECT_TRUE(refused({.idle_expiry = -1s}, "1 second"));
  EXPECT_TRUE(refused({.votes = Votes::kOneChoice, .idle_expiry = 1s}, "poll"));
  EXPECT_TRUE(refused({.overtaken = 1}, "feed"));
  EXPECT_TRUE(Fails(store_.OpenSeries("x", {.board = {.idle_expiry = 1h}}), Code::kInvalidArgument,
                    "season"));
  Must(store_.OpenBoard("x", {.idle_expiry = 1h}));
  EXPECT_TRUE(
      Fails(store_.OpenBoard("x", {}), Code::kConflict, "idle expiry is 3600000 ms, not off"));
  EXPECT_TRUE(Fails(store_.SealBoard("x"), Code::kConflict, "changes with time"));
}

TEST_F(Times, ASeasonIsMarkedFromItsOwnStart) {
  const Series cup = Must(store_.OpenSeries(
      "cup", {.board = {.mark_every = 24h}, .schedule = Schedule::Weekly("Asia/Tokyo")}));
  Must(cup.Submit("ana", 2));
  Must(cup.Submit("bo", 1));
  now_ = At(2026, 3, 8, 15h);
  Must(cup.Submit("ana", 2));
  Must(cup.Submit("bo", 1));
  now_ = At(2026, 3, 9, 14h + 59min);
  EXPECT_EQ(Must(Must(cup.OpenSeason()).Find("bo"))->previous_rank, std::nullopt);
  now_ = At(2026, 3, 9, 15h);
  Must(cup.Submit("bo", 3));
  const Standing row = *Must(Must(cup.OpenSeason()).Find("bo"));
  EXPECT_EQ(std::pair(row.rank, *row.previous_rank), std::pair(uint64_t{1}, uint64_t{2}));
}

TEST_F(Times, APercentileAndTheScoreAtItAgree) {
  const Board board = Must(store_.OpenBoard("arena", {}));
  EXPECT_EQ(Must(board.ScoreAtPercentile(50)), std::nullopt);
  for (int i = 0; i < 70; ++i) Must(board.Submit(std::to_string(i), i / 2));
  EXPECT_EQ(Must(board.Percentile("69")), 100.0);
  EXPECT_EQ(Must(board.Percentile("12")), 20.0);
  for (int i = 0; i < 70; ++i)
    EXPECT_EQ(Must(board.ScoreAtPercentile(*Must(board.Percentile(std::to_string(i))))),
              Score(i / 2));
  EXPECT_EQ(Must(board.ScoreAtPercentile(20.01)), Score(7));
  EXPECT_EQ(Must(board.ScoreAtPercentile(0)), Score(0));
  EXPECT_TRUE(Fails(board.ScoreAtPercentile(101), Code::kInvalidArgument, "0 to 100"));
}

}  // namespace
}  // namespace ladder::test
