// Verify names damage to the side trees and records of a live game, and Repair mends it.
#include "api/access.h"
#include "features/feed/feed_records.h"
#include "features/fixture.h"
#include "features/groups/group_tree.h"
#include "format/stored_node.h"
#include "live/model.h"

namespace ladder::test {
namespace {

class SideDamage : public FeatureFixture {
 protected:
  SideDamage() {
    std::mt19937_64 dice(1);
    now_ = model_.now();
    Must(store_.Write(model_.Start()));
    for (int step = 0; step < 120 || IsEmpty("arena", 13) || IsEmpty(OpenSeason(), 9); ++step) {
      const Batch batch = model_.Next(dice);
      now_ = model_.now();
      Must(store_.Write(batch));
      Must(store_.CatchUp());
    }
  }

  template <typename Edit>
  void Change(const Edit& edit) const {
    detail::Access::StateOf(store_).core.Commit({}, edit);
  }
  detail::TreeId SideOf(const std::string& board, uint8_t side) const {
    return detail::Access::CellOf(Named(board))->state.trees[detail::Side{side}];
  }
  bool IsEmpty(const std::string& board, uint8_t side) const {
    const detail::TreeId tree = SideOf(board, side);
    bool is_empty = false;
    Change([&](detail::StoreTxn& txn) { is_empty = !tree || txn.Size(tree) == 0; });
    return is_empty;
  }
  void DamageFirstRow(const std::string& board, uint8_t side, bool removes) const {
    const detail::TreeId tree = SideOf(board, side);
    Change([&](detail::StoreTxn& txn) {
      const detail::Mutator::Row row = ReadRows(txn, tree, 0, 1).at(0);
      detail::EntryValue wrong = row.value;
      ++wrong.score.at(tree.columns() - 1);
      txn.SetEntry(tree, row.id, row.value, removes ? std::nullopt : std::optional(wrong));
    });
  }
  void ExpectMended(const std::string& words, bool salvage = false) {
    const std::vector<std::string> problems = Must(Verify(store_)).problems;
    ASSERT_FALSE(problems.empty());
    EXPECT_NE(problems[0].find(words), std::string::npos) << problems[0];
    Must(store_.Close());
    EXPECT_EQ(Must(Repair(path_, {.salvage = salvage})).remaining, std::vector<std::string>());
    store_ = Open();
    EXPECT_EQ(Must(Verify(store_)).problems, std::vector<std::string>());
  }
  std::string OpenSeason() const { return Must(Must(store_.OpenSeries("cup")).Current()).board; }

  LiveModel model_{Ties::kFirst};
};

TEST_F(SideDamage, GroupsAreRebuiltFromTheMembers) {
  for (const uint8_t side : std::array<uint8_t, 5>{1, 5, 6, 7, 8}) {
    for (const bool removes : {false, true}) {
      DamageFirstRow("arena", side, removes);
      ExpectMended("its groups of");
      model_.Compare(store_);
    }
  }
}

TEST_F(SideDamage, CohortsAndMarksFollowTheMembers) {
  DamageFirstRow(OpenSeason(), 9, false);
  ExpectMended("another score");
  DamageFirstRow("arena", 13, false);
  ExpectMended("since the mark");
  model_.Compare(store_);
  DamageFirstRow(OpenSeason(), 9, true);
  ExpectMended("lost its seat", true);
}

TEST_F(SideDamage, WhatFollowsFromNothingIsSalvaged) {
  DamageFirstRow("week", 11, true);
  ExpectMended("times of its submits", true);
  DamageFirstRow("arena", 14, true);
  ExpectMended("history", true);
  Change([](detail::StoreTxn& txn) { txn.SetRecord(detail::EventKey(20), std::nullopt); });
  ExpectMended("lost events up to position 20", true);
  EXPECT_EQ(Must(store_.ReadFeed(0, 1)).missed, 20U);
}

TEST_F(SideDamage, TheCountsOfEverySideTreeAreRebuilt) {
  const std::string digest = Must(Digest(store_)).digest;
  for (const auto& [board, side] :
       {std::pair<std::string, uint8_t>("arena", 14), {OpenSeason(), 10}, {"week", 11}}) {
    const std::string root = NodeKey(SideOf(board, side), detail::kRootNodeId);
    Checkpoint(store_);
    detail::Access::StateOf(store_).core.database().EraseKeys(detail::Family::kRecords, {root});
    ExpectMended("side");
  }
  EXPECT_EQ(Must(Digest(store_)).digest, digest);
  model_.Compare(store_);
}

}  // namespace
}  // namespace ladder::test
