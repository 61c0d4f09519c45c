// Changing options, and operations by name.
#include <algorithm>
#include <bit>

#include "features/fixture.h"

namespace ladder::test {

namespace {

using Operations = FeatureFixture;

TEST_F(Operations, ANewCapHoldsForHandlesThatAreOpen) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  for (int i = 1; i <= 4; ++i) Must(arena.Submit(std::string(1, static_cast<char>('a' + i)), i));
  EXPECT_EQ(Must(store_.SetCap("arena", 2)).count, 2U);
  EXPECT_EQ(Must(store_.SetCap("arena", 2)).outcome, Outcome::kUnchanged);
  EXPECT_EQ(Must(arena.Submit("low", 0)).outcome, Outcome::kSkipped);
  EXPECT_EQ(Must(arena.Summary()).options.cap, 2U);
  Must(store_.SetCap("arena", 0));
  Must(arena.Submit("low", 0));
  KillAndReopen();
  EXPECT_EQ(Rows(Must(store_.OpenBoard("arena", {}))), "e=4 d=3 low=0");
}

TEST_F(Operations, ACapIsRefusedWhereItCannotHold) {
  Must(store_.OpenBoard("chart", {.votes = Votes::kOneChoice}));
  Must(store_.OpenSeries("cup", {}));
  EXPECT_TRUE(Fails(store_.SetCap("chart", 1), Code::kInvalidArgument, "no cap"));
  EXPECT_TRUE(Fails(store_.SetCap("cup@1", 1), Code::kConflict, "its series"));
  EXPECT_TRUE(Fails(store_.SetCap("none", 1), Code::kNotFound, "no board"));
}

TEST_F(Operations, ASeriesTakesANewRetentionRuleAndGracePeriod) {
  const Series cup = Must(store_.OpenSeries("cup", {}));
  for (uint64_t season = 1; season <= 5; ++season) {
    if (season == 2) Must(cup.Submit("unpaid", 1));
    Must(cup.Close(season));
  }
  EXPECT_EQ(Must(store_.ChangeSeries("cup", {.keep = 1, .grace = 1h})).count, 3U);
  Must(cup.Close(6));
  std::string kept;
  for (const Season& season : Must(cup.Seasons()))
    kept += season.board + (season.state == SeasonState::kGrace ? "* " : " ");
  EXPECT_EQ(kept, "cup@2 cup@6* cup@7 ");
  Must(store_.ChangeSeries("cup", {.keep_all = true}));
  Must(store_.OpenSeries("cup", {.grace = 1h}));
  EXPECT_TRUE(Fails(store_.ChangeSeries("cup", {.grace = -1ms}), Code::kInvalidArgument, "grace"));
  EXPECT_TRUE(Fails(store_.ChangeSeries("cup", {.keep = 1, .keep_all = true}),
                    Code::kInvalidArgument, "either"));
}

TEST_F(Operations, ErasureCanKeepABan) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  Must(arena.Submit("cheat", 9));
  Must(store_.Hide("cheat"));
  EXPECT_EQ(Must(store_.EraseKeepingBan("cheat", "guilds")).outcome, Outcome::kSkipped);
  EXPECT_EQ(Must(store_.EraseKeepingBan("cheat")).count, 1U);
  EXPECT_TRUE(Must(store_.Describe("cheat")).entries.empty());
  Must(arena.Submit("cheat", 9));
  EXPECT_EQ(Rows(arena), "");
}

TEST_F(Operations, CanBeAddedByName) {
  const auto named = NamedOperations();
  const auto set_cap = std::ranges::find(named, "set-cap", &OperationInfo::name);
  ASSERT_NE(set_cap, named.end());
  EXPECT_EQ(set_cap->parameters.at(1).type, ParameterType::kInteger);

  const Board arena = Must(store_.OpenBoard("arena", {}));
  const auto write = [&](const char* operation, const Arguments& arguments) {
    Batch batch;
    batch.Add(operation, arguments);
    return store_.Write(batch);
  };
  Must(write("set-cap", {{"board", "arena"}, {"cap", 3}}));
  EXPECT_EQ(Must(arena.Summary()).options.cap, 3U);
  EXPECT_TRUE(Fails(write("set-hat", {}), Code::kInvalidArgument, "no operation"));
  EXPECT_TRUE(
      Fails(write("set-cap", {{"board", "arena"}}), Code::kInvalidArgument, "\"cap\" is missing"));
  EXPECT_TRUE(Fails(write("set-cap", {{"board", "arena"}, {"cap", "3"}}), Code::kInvalidArgument,
                    "an integer"));
  EXPECT_TRUE(
      Fails(write("set-cap", {{"board", "arena"}, {"cap", -1}}), Code::kInvalidArgument, "not -1"));
  EXPECT_TRUE(Fails(write("set-cap", {{"board", "arena"}, {"cap", 1}, {"x", true}}),
                    Code::kInvalidArgument, "no parameter"));
}

TEST_F(Operations, AFailedDropLeavesItsRequestIdUnused) {
  EXPECT_TRUE(Fails(store_.DropBoard("arena", {.request_id = "a"}), Code::kNotFound, "no board"));
  EXPECT_TRUE(Fails(store_.DropSeries("cup", {.request_id = "b"}), Code::kNotFound, "no series"));
  Must(store_.OpenBoard("arena", {}));
  Must(store_.OpenSeries("cup", {}));
  for (int attempt = 0; attempt < 2; ++attempt) {
    Must(store_.DropBoard("arena", {.request_id = "a"}));
    Must(store_.DropSeries("cup", {.request_id = "b"}));
  }
  EXPECT_TRUE(Must(store_.ListBoards()).empty());
}

TEST_F(Operations, ValuesOutsideTheirEnumsAreRefused) {
  const Board arena = Must(store_.OpenBoard("arena", {}));
  const auto op = std::bit_cast<Op>(uint8_t{7});
  for (const SubmitOptions& options :
       {SubmitOptions{.op = op}, SubmitOptions{.when = std::bit_cast<When>(uint8_t{9})}}) {
    EXPECT_TRUE(Fails(arena.Submit("ana", 1, options), Code::kInvalidArgument, "is none of"));
    Batch batch;
    batch.Submit(arena, "ana", 1, options);
    EXPECT_TRUE(Fails(EncodeWrite(batch), Code::kInvalidArgument, "is none of"));
  }
  EXPECT_TRUE(Fails(store_.Load("arena", {}, {.op = op}), Code::kInvalidArgument, "is none of"));
  EXPECT_EQ(Rows(arena), "");
}

}  // namespace

}  // namespace ladder::test
