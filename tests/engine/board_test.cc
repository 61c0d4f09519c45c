// The contract of one board, at its edges. The model test covers the ordinary cases.
#include <cmath>
#include <limits>
#include <set>
#include <stdexcept>

#include "engine/fixture.h"

namespace ladder::test {
namespace {

using BoardTest = StoreFixture;

constexpr int64_t kHighest = std::numeric_limits<int64_t>::max();
constexpr int64_t kLowest = std::numeric_limits<int64_t>::min();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST_F(BoardTest, GivesRankPositionAndDenseRank) {
  const Board board = Must(store_.OpenBoard("dense", {.dense = true}));
  for (const auto& [member, score] : {std::pair{"d", 70}, {"b", 80}, {"a", 90}, {"c", 80}}) {
    Must(board.Submit(member, score));
  }
  const std::vector<Standing> expected = {{"a", 90, 1, 1, 1, 4, ""},
                                          {"b", 80, 2, 2, 2, 4, ""},
                                          {"c", 80, 2, 3, 2, 4, ""},
                                          {"d", 70, 4, 4, 3, 4, ""}};
  EXPECT_EQ(Must(board.Top(SIZE_MAX)), expected);
  EXPECT_EQ(Must(board.Around("d", {SIZE_MAX, SIZE_MAX})), expected);
  EXPECT_TRUE(Must(board.Page(UINT64_MAX, SIZE_MAX)).empty());
}

TEST_F(BoardTest, RefusesWhatItCannotHoldAndChangesNothing) {
  Must(board_.Submit("ana", kHighest));
  const uint64_t commit = store_.GetMetrics().last_commit;
  constexpr Code kRefused = Code::kInvalidArgument;
  EXPECT_TRUE(Fails(board_.Submit("ana", 1, Op::kAdd), kRefused, "overflow"));
  EXPECT_TRUE(Fails(board_.Submit("ana", 12.7), kRefused, "cannot hold 12.7"));
  EXPECT_TRUE(Fails(board_.Submit("ana", 0x1p63), kRefused, "cannot hold"));
  EXPECT_TRUE(Fails(board_.Submit("ana", std::nan("")), kRefused, "NaN"));
  EXPECT_TRUE(Fails(board_.Submit("ana", UINT64_MAX), kRefused, "above 2^63 - 1"));
  EXPECT_TRUE(Fails(board_.Submit("ana", {1, 2}), kRefused, "board has 1 and the score has 2"));
  EXPECT_TRUE(Fails(board_.Submit("ana", {1, 2, 3, 4, 5, 6, 7}), kRefused, "score has 7"));
  EXPECT_TRUE(Fails(board_.Submit(std::string(kMaxMemberBytes + 1, 'x'), 1), kRefused, "1024"));
  EXPECT_TRUE(
      Fails(board_.SetMetadata("ana", std::string(kMaxMetadataBytes + 1, 'x')), kRefused, "65536"));
  EXPECT_TRUE(Fails(board_.CountInRange({.best = 1, .worst = 2}), kRefused, "swap"));
  EXPECT_EQ(store_.GetMetrics().last_commit, commit);
  EXPECT_EQ(Must(board_.ScoreOf("ana")), Score(kHighest));
}

TEST_F(BoardTest, HoldsEverythingUpToItsLimits) {
  const std::string member(kMaxMemberBytes, '\xff');
  const std::string metadata(kMaxMetadataBytes, '\0');
  Must(board_.Submit(member, kLowest, {.metadata = metadata}));
  Must(board_.Submit("", kHighest));
  Must(board_.Submit("whole", 12.0));
  Reopen();
  EXPECT_EQ(Must(board_.Find(member)), (Standing{member, kLowest, 3, 3, {}, 3, metadata}));
  EXPECT_EQ(Must(board_.Rank("")), 1U);
  EXPECT_EQ(Must(board_.CountInRange({kHighest, kLowest})), 3U);
  EXPECT_EQ(Must(board_.CountInRange({kHighest, kLowest, true, true})), 1U);
}

TEST_F(BoardTest, EmptyOptionsMeanTheBoardsOwnOp) {
  const Board board = Must(store_.OpenBoard("sum", {.op = Op::kAdd}));
  Must(board.Submit("ana", 100));
  Must(board.Submit("ana", 1, {}));
  Batch batch;
  batch.Submit(board, "ana", 1, {});
  Must(store_.Write(batch));
  Must(store_.Transact([&](Transaction& one) { return one.Submit(board, "ana", 1, {}).status(); }));
  EXPECT_EQ(Must(board.ScoreOf("ana")), Score(103));
}

TEST_F(BoardTest, KeepsDoublesExact) {
  const Board board = Must(store_.OpenBoard("real", {.columns = {{"x", ColumnType::kDouble}}}));
  Must(board.Submit("zero", 0.0));
  EXPECT_EQ(Must(board.Submit("zero", -0.0)).outcome, Outcome::kUnchanged);
  Must(board.Submit("top", kInfinity));
  Must(board.Submit("large", 1e308));
  Must(board.Submit("bottom", -kInfinity));
  EXPECT_TRUE(Fails(board.Submit("top", -kInfinity, Op::kAdd), Code::kInvalidArgument, "NaN"));
  EXPECT_TRUE(Fails(board.Submit("large", 1e308, Op::kAdd), Code::kInvalidArgument, "overflow"));
  EXPECT_TRUE(Fails(board.Submit("odd", (int64_t{1} << 53) + 1), Code::kInvalidArgument, "round"));
  EXPECT_EQ(Names(Must(board.Top(9))), "top large zero bottom");
}

TEST_F(BoardTest, ParsesAndFormatsItsScores) {
  const Board board = Must(store_.OpenBoard(
      "race", {.columns = {{"lap", ColumnType::kTime, Order::kLowFirst},
                           {"purse", ColumnType::kDecimal, Order::kHighFirst, 2}}}));
  EXPECT_EQ(Must(board.ParseScore("1:27.452,12.5")), Score({87'452, 1250}));
  EXPECT_EQ(board.FormatScore({87'452, 1250}), "1:27.452,12.50");
  EXPECT_TRUE(
      Fails(board.ParseScore("1:27.452"), Code::kInvalidArgument, "number of score columns"));
}

TEST_F(BoardTest, CursorsNeitherRepeatNorSkipWhileOthersMove) {
  for (int i = 0; i < 600; ++i) Must(board_.Submit(Player(i), i % 7));
  for (const bool forward : {true, false}) {
    std::multiset<std::string> seen;
    CursorPage page{.has_previous = true, .has_next = true};
    for (int round = 0; forward ? page.has_next : page.has_previous; ++round) {
      page = Must(forward ? board_.PageAfter(page.next, 13) : board_.PageBefore(page.previous, 13));
      for (const Standing& row : page.rows) seen.insert(row.member);
      // The odd members jump about, and so does the very row that the cursor came from.
      for (int i = 1 + 2 * (round % 10); i < 600; i += 60)
        Must(board_.Submit(Player(i), (i + round) % 9));
      const std::string& edge = (forward ? page.rows.back() : page.rows.front()).member;
      if ((edge.back() - '0') % 2 == 1) Must(board_.Remove(edge));
      if (round == 20) Reopen();
    }
    for (int i = 0; i < 600; i += 2) ASSERT_EQ(seen.count(Player(i)), 1U) << i;
  }
}

TEST_F(BoardTest, RefusesACursorThatIsNotItsOwn) {
  Must(board_.Submit("ana", 1));
  const std::string cursor = Must(board_.PageAfter("", 1)).next;
  const Board other = Must(store_.OpenBoard("other", {}));
  EXPECT_TRUE(Fails(other.PageAfter(cursor, 1), Code::kInvalidArgument, "not a cursor"));
  for (const std::string& bad : {cursor.substr(0, 7), cursor + "zz", std::string("\x1b[2J")}) {
    EXPECT_TRUE(Fails(board_.PageBefore(bad, 1), Code::kInvalidArgument, "not a cursor"));
  }
  EXPECT_TRUE(Fails(board_.PageAfter("\x1b[2J", 1), Code::kInvalidArgument, "\\x1b[2J"));
}

TEST_F(BoardTest, RefusesTooManyRowsButScansThem) {
  Fill("arena", kMaxRows + 1);
  EXPECT_TRUE(Fails(board_.Top(kMaxRows + 1), Code::kInvalidArgument, "in pages"));
  EXPECT_EQ(Must(board_.Page(1, SIZE_MAX)).size(), kMaxRows);
  uint64_t rows = 0;
  Must(board_.Scan([&](const Standing& row) {
    // Writers go on, and the scan does not see them.
    if (rows == 0) Must(board_.Remove(Player(0)));
    return ++rows == row.position;
  }));
  EXPECT_EQ(rows, kMaxRows + 1);
}

TEST_F(BoardTest, AFailedBatchNamesItsOperationAndAppliesNothing) {
  const Board other = Must(store_.OpenBoard("other", {}));
  Batch batch;
  batch.Submit(other, "bo", 1);
  batch.Submit(board_, "ana", kHighest);
  batch.Submit(board_, "ana", 1, Op::kAdd);
  EXPECT_TRUE(Fails(store_.Write(batch), Code::kInvalidArgument, "operation 3 of the batch"));
  EXPECT_EQ(Must(other.Size()) + Must(board_.Size()), 0U);

  const Store elsewhere = Must(Store::Open(folder_ / "elsewhere"));
  EXPECT_TRUE(Fails(elsewhere.Write(batch), Code::kInvalidArgument, "another store"));
}

TEST_F(BoardTest, ACommitHasALimit) {
  Batch batch;
  for (std::size_t i = 0; i < kMaxCommitOperations; ++i) batch.Submit(board_, std::to_string(i), 5);
  EXPECT_EQ(Must(store_.Write(batch)).size(), kMaxCommitOperations);
  EXPECT_EQ(Must(board_.Find("99999"))->position, kMaxCommitOperations);
  batch.Remove(board_, "1");
  EXPECT_TRUE(Fails(store_.Write(batch), Code::kInvalidArgument, "100000 operations"));

  const Status status = store_.Transact([&](Transaction& transaction) {
    for (int i = 0;; ++i) {
      const auto change =
          transaction.SetMetadata(board_, std::to_string(i), std::string(kMaxMetadataBytes, 'm'));
      if (!change.ok()) return change.status();
    }
  });
  EXPECT_TRUE(Fails(status, Code::kInvalidArgument, "16777216 bytes"));
  EXPECT_EQ(Must(board_.Find("0"))->metadata, "");
}

TEST_F(BoardTest, ATransactionSurvivesMisuse) {
  std::optional<BoardView> kept;
  Must(store_.Transact([&](Transaction& transaction) {
    kept = transaction.View(board_);
    EXPECT_TRUE(
        Fails(board_.Submit("direct", 1), Code::kInvalidArgument, "through its Transaction"));
    EXPECT_TRUE(Fails(store_.Close(), Code::kInvalidArgument, "cannot be closed"));
    EXPECT_FALSE(transaction.Submit(board_, "bad", 0.5).ok());
    Must(transaction.Submit(board_, "ana", 1));
    EXPECT_EQ(Must(board_.Size()), 0U);
    EXPECT_EQ(Must(kept->Size()), 1U);
    return Status();
  }));
  EXPECT_TRUE(Fails(kept->Size(), Code::kInvalidArgument, "only by its function"));
  const Status thrown = store_.Transact([&](Transaction& transaction) -> Status {
    Must(transaction.Remove(board_, "ana"));
    throw std::runtime_error("oops");
  });
  EXPECT_TRUE(Fails(thrown, Code::kCancelled, "oops"));
  EXPECT_EQ(Names(Must(board_.Top(9))), "ana");
}

TEST(ResultDeathTest, UsingAnErrorStopsWithItsMessage) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Result<int> result = Status(Code::kNotFound, "no such thing");
  EXPECT_DEATH((void)*result, "not found: no such thing");
}

}  // namespace
}  // namespace ladder::test
