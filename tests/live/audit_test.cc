// The audit trail. Long writes take it through crashes in features/jobs_test.cc.
#include "features/audit/audit.h"
#include "api/access.h"
#include "features/fixture.h"

namespace ladder::test {
namespace {

class AuditTrails : public FeatureFixture {
 protected:
  Result<std::vector<Change>> Ban(const std::string& member, const std::string& reason,
                                  const WriteOptions& write = {}) const {
    Batch batch;
    batch.Hide(member);
    batch.Audit(
        {.action = "hide", .user = "mo", .reason = reason, .members = {member, "bo", member}});
    return store_.Write(batch, write);
  }
  std::string Reasons(const AuditQuery& query = {}) const {
    std::string text;
    for (const AuditEntry& entry : Must(store_.ReadAudit(query))) text += entry.note.reason;
    return text;
  }
};

TEST_F(AuditTrails, ANoteLandsOnlyWithItsWriteAndOnlyOnce) {
  const std::vector<Change> changes = Must(Ban("ana", "1", {.request_id = "r"}));
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_TRUE(Must(Ban("ana", "2", {.request_id = "r"})).at(0).duplicate);
  EXPECT_TRUE(Fails(Ban("cy", std::string(1025, 'x')), Code::kInvalidArgument, "reason may hold"));
  Batch refused;
  refused.Audit({.action = "submit"});
  refused.Submit("nowhere", "ana", 1);
  EXPECT_EQ(store_.Write(refused).status().code(), Code::kNotFound);
  KillAndReopen();
  const AuditNote note{
      .action = "hide", .user = "mo", .reason = "1", .members = {"ana", "bo", "ana"}};
  EXPECT_EQ(Must(store_.ReadAudit()), std::vector{AuditEntry({1, now_, changes[0].commit, note})});
}

TEST_F(AuditTrails, AreReadByPageAndByMemberAndForgetAnErasedId) {
  for (int i = 1; i <= 5; ++i) Must(Ban(i % 2 == 0 ? "an" : "ana", std::to_string(i)));
  EXPECT_EQ(Reasons({.count = 2, .before = 5}), "43");
  EXPECT_EQ(Reasons({.before = 0}) + Reasons({.member = "an", .id_space = "songs"}), "");
  EXPECT_EQ(Reasons({.before = 5, .member = "ana"}), "31");
  Must(store_.Erase("ana"));
  EXPECT_EQ(Reasons({.member = "ana"}) + '|' + Reasons({.member = "an"}) + '|' + Reasons(),
            "|42|54321");
  EXPECT_EQ(Must(store_.ReadAudit()).at(0).note.members, std::vector<std::string>{"bo"});

  Must(Dump(store_, folder_ / "dump"));
  Must(Restore(folder_ / "dump", folder_ / "restored"));
  const Store restored = Must(Store::Open(folder_ / "restored"));
  EXPECT_EQ(Must(restored.ReadAudit({.member = "bo"})), Must(store_.ReadAudit()));
}

TEST_F(AuditTrails, AreRepairedBeforeAnEntryCouldBeOverwritten) {
  Must(Ban("ana", "1"));
  detail::Access::StateOf(store_).core.Commit({}, [](detail::StoreTxn& txn) {
    txn.SetCount(RecordKey(detail::kAuditCountRecord), 0);
    txn.SetFlag(RecordKey(detail::kAuditMentionRecord, "stray"), true);
  });
  EXPECT_EQ(Must(Verify(store_)).problems.size(), 2U);
  EXPECT_EQ(Must(Repair(store_)).remaining, std::vector<std::string>());
  Must(Ban("cy", "2"));
  EXPECT_EQ(Reasons(), "21");
}

}  // namespace
}  // namespace ladder::test
