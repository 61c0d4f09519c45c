// History and reverts, case by case.
#include "features/fixture.h"

namespace ladder::test {
namespace {

class Histories : public FeatureFixture {
 protected:
  Histories() {
    for (const char* member : {"ana", "bo", "cy"})
      Must(board_.Submit(member, 5, {.metadata = member}));
    now_ = start_ + 1min;
  }
  std::string Preview(Time to) const {
    std::string text;
    Must(board_.PreviewRevert(to, std::nullopt, [&](const Restoration& one) {
      text += one.member +
              (one.restored_score ? ">" + board_.FormatScore(*one.restored_score) : "-") + " ";
      return true;
    }));
    return text;
  }

  const Time start_ = now_;
  const Board board_ = Must(store_.OpenBoard("arena", {.op = Op::kAdd, .keep_history = 1h}));
};

TEST_F(Histories, ListEachChangeWithItsTimeCommitAndRequest) {
  const Change change = Must(board_.Submit("ana", 2, {}, {.request_id = "match-7"}));
  const std::vector<HistoryEntry> entries = Must(board_.History("ana"));
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ(entries[0], (HistoryEntry{now_, change.commit, "match-7", Cause::kWrite, 5, 7}));
  EXPECT_EQ(entries[1].request_id, "");
  EXPECT_EQ(Must(board_.History("ana", 1)).size(), 1U);
  now_ = start_ + 1h + 1s;
  EXPECT_EQ(Must(board_.History("ana")).size(), 1U);
}

TEST_F(Histories, ARevertRestoresTiesAndMetadataAndCanBeReverted) {
  const std::vector<Standing> good = Must(board_.Top(9));
  Must(board_.Submit("ana", 5, {.metadata = "doubled"}));
  Must(board_.RemovePositions(2, 2));
  Must(board_.Submit("new", 1));
  const std::vector<Standing> bad = Must(board_.Top(9));
  now_ = start_ + 2min;
  EXPECT_EQ(Preview(start_), "ana>5 bo>5 new- ");
  EXPECT_EQ(Must(board_.Top(9)), bad);
  EXPECT_EQ(Must(board_.Revert(start_)).count, 3U);
  EXPECT_EQ(Must(board_.Top(9)), good);
  EXPECT_EQ(Preview(start_), "");
  EXPECT_EQ(Must(board_.Revert(start_ + 90s)).count, 3U);
  EXPECT_EQ(Must(board_.Top(9)), bad);
}

TEST_F(Histories, ARevertNeedsTheHistoryThatItUndoes) {
  EXPECT_TRUE(Fails(board_.Revert(start_ + 2min), Code::kInvalidArgument, "still to come"));
  EXPECT_TRUE(Fails(board_.Revert(start_ - 1h), Code::kConflict, "3600 seconds"));
  EXPECT_TRUE(Fails(Must(store_.OpenBoard("plain", {})).Revert(start_), Code::kInvalidArgument,
                    "keeps no history"));
  Must(store_.SealBoard("arena"));
  EXPECT_TRUE(Fails(board_.Revert(start_), Code::kConflict, "is sealed"));
}

TEST_F(Histories, AClockThatStepsBackLosesNoChange) {
  Must(board_.Submit("ana", 1));
  now_ = start_ - 10min;
  Must(board_.Submit("ana", 1));
  now_ = start_ + 2min;
  Must(board_.Revert(start_, "ana"));
  EXPECT_EQ(Rows(board_), "ana=5 bo=5 cy=5");
}

TEST_F(Histories, ErasureClearsItEvenAfterARemoval) {
  for (int i = 0; i < 300; ++i) Must(board_.Submit("ana", 1));
  Must(board_.Remove("ana"));
  EXPECT_EQ(Must(store_.Describe("ana")).remembered_by, std::vector<std::string>{"arena"});
  EXPECT_EQ(Must(store_.Erase("ana")).outcome, Outcome::kRemoved);
  EXPECT_EQ(Must(board_.History("ana")).size(), 0U);
  Must(board_.Revert(start_));
  EXPECT_EQ(Rows(board_), "bo=5 cy=5");
}

}  // namespace
}  // namespace ladder::test
