// Verify names damage to the records of a live game, and Repair mends what follows from others.
#include "api/access.h"
#include "board/member_board_index.h"
#include "command/request_ids.h"
#include "features/fixture.h"
#include "features/moderation/moderation.h"
#include "features/polls/vote_records.h"
#include "features/replication/records.h"
#include "features/seasons/series_records.h"

namespace ladder::test {
namespace {

using detail::Owned;
using detail::RecordKey;
using detail::RecordKind;

class LiveDamage : public FeatureFixture {
 protected:
  LiveDamage() {
    Batch batch;
    batch.CreateBoard("arena", {});
    batch.CreateBoard("poll", {.votes = Votes::kOneChoice});
    batch.CreateSeries("daily", {.schedule = Schedule::Daily()});
    for (const char* member : {"ana", "bo", "cheat"}) {
      batch.Submit("arena", member, 1);
      batch.Vote("poll", member, "x");
    }
    batch.Hide("cheat");
    Must(store_.Write(batch, {.request_id = "m1"}));
  }

  uint64_t IdOf(const std::string& board) const { return detail::Access::CellOf(Named(board))->id; }
  void Put(const std::string& key, const std::optional<std::string>& value) const {
    detail::Access::StateOf(store_).core.Commit(
        {}, [&](detail::StoreTxn& txn) { txn.SetRecord(key, value); });
  }
  void ExpectNamed(const std::string& words) const {
    std::string problems;
    for (const std::string& line : Must(Verify(store_)).problems) problems += line + '\n';
    EXPECT_NE(problems.find(words), std::string::npos) << words << " is not in: " << problems;
  }
  void ExpectMended(const std::string& words) const {
    ExpectNamed(words);
    EXPECT_EQ(Must(Repair(store_)).remaining, std::vector<std::string>());
    EXPECT_EQ(Must(Verify(store_)).problems, std::vector<std::string>());
  }
};

TEST_F(LiveDamage, DerivedRecordsAreRebuilt) {
  Put(detail::MemberIndexKey({}, "arena", detail::IdRole::kMember, "ana"), std::nullopt);
  ExpectMended("a roster record is missing");
  Put(detail::SpaceKey(RecordKind::kUnlisted, "players", "gone"), "");
  ExpectMended("a roster record is wrong");
  Put(detail::DeadlineKey(detail::kRequestExpiryRecord, now_.load() + 24h, "m1"), std::nullopt);
  ExpectMended("a request id's expiry is missing");
  Put(detail::OwnedKey(IdOf("poll"), detail::kAliasOfMember, "x"), std::nullopt);
  ExpectMended("the alias of \"x\" is missing");

  Put(detail::DeadlineKey(RecordKind::kDeadline, At(2026, 3, 9), "daily@1"), std::nullopt);
  KillAndReopen();
  Must(store_.ListBoards());
  ExpectMended("a deadline is missing");
  now_ = At(2026, 3, 9);
  EXPECT_EQ(Must(Must(store_.OpenSeries("daily")).Current()).number, 2U);
}

TEST_F(LiveDamage, TalliesAndHiddenEntriesFollowVotesAndBans) {
  Put(detail::VoterPrefix(IdOf("poll"), "bo"), std::nullopt);
  ExpectMended("the tally of \"x\" is not 1");
  EXPECT_EQ(Rows(Named("poll")), "x=1");
  Put(detail::SpaceKey(detail::kBanRecord, "players", "cheat"), std::nullopt);
  Put(detail::SpaceKey(detail::kBanRecord, "players", "ana"), "");
  ExpectNamed("\"ana\" is ranked in spite of a ban");
  ExpectMended("\"cheat\" is hidden without a ban");
  EXPECT_EQ(Rows(Named("arena")), "bo=1 cheat=1");
  EXPECT_EQ(Rows(Named("poll")), "x=1");
}

TEST_F(LiveDamage, WhatUsersWroteGoesOnlyBySalvage) {
  Put(detail::VoterPrefix(IdOf("poll"), "bo"), "?");
  Put(detail::OwnedKey(IdOf("arena"), Owned::kHiddenEntry, "cheat"), "\xff");
  Put(RecordKey(detail::kRequestRecord, "m1"), "?");
  EXPECT_EQ(store_.Unhide("cheat").status().code(), Code::kDamaged);
  ExpectNamed("the hidden entry of \"cheat\" is malformed");
  EXPECT_EQ(Must(Repair(store_)).remaining.size(), 3U);
  Must(store_.Close());
  const RepairReport report = Must(Repair(path_, {.salvage = true}));
  EXPECT_EQ(report.dropped.size(), 3U);
  EXPECT_EQ(report.remaining, std::vector<std::string>());
  store_ = Open();
}

TEST_F(LiveDamage, LostZoneRulesComeBackFromTheMachine) {
  const std::string key = RecordKey(detail::kZoneRecord, "daily");
  Put(key, std::nullopt);
  ExpectNamed("a time zone's rules");
  EXPECT_NE(Must(Repair(store_)).remaining.at(0).find("restore a backup"), std::string::npos);
  Must(store_.OpenSeries("daily", {.schedule = Schedule::Daily()}));
}

}  // namespace
}  // namespace ladder::test
