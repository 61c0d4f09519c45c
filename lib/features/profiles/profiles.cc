#include "features/profiles/profiles.h"

#include "board/record_audit.h"

namespace ladder::detail {

std::vector<RecordType> Profiles::RecordTypes() const {
  return {{kProfileRecord, RecordType::Role::kContent, "profiles"}};
}

void Profiles::Annotate(const RowsRead& read) const {
  if (!read.with_profiles) return;
  for (Standing& row : read.rows) {
    if (row.anonymous) continue;
    read.view.CopyRecord(SpaceKey(kProfileRecord, read.id_space, row.member), row.profile);
  }
}

bool Profiles::ApplyToIdInStore(StoreTxn& txn, IdWork& work) {
  if (work.action == IdWork::Action::kErase) EraseRecordOfId(txn, kProfileRecord, work);
  return true;
}

void Profiles::DescribeIdInStore(StoreTxn& txn, std::string_view space, std::string_view id,
                                 MemberReport& report) {
  report.profile = txn.Record(SpaceKey(kProfileRecord, space, id)).value_or("");
}

void Profiles::VerifyRecords(RecordAudit& audit) const {
  audit.CheckEach(kProfileRecord, [&](const std::string& key, std::string_view value) {
    if (IsIdKey(key) && !value.empty() && value.size() <= kMaxProfileBytes) return;
    audit.Report(MendableRecord("the profile " + Quote(key) + " is malformed", Remedy::kSalvage,
                                RecordKey(kProfileRecord, key)));
  });
}

void ValidateProfile(std::string_view profile) {
  if (profile.size() <= kMaxProfileBytes) return;
  Fail(Code::kInvalidArgument, "a profile of " + std::to_string(profile.size()) +
                                   " bytes is past the limit of " +
                                   std::to_string(kMaxProfileBytes));
}

Change SetProfileCommand::Apply(CommandContext& context, const Operation& operation) const {
  const std::string key = SpaceKey(kProfileRecord, operation.name(), operation.member);
  context.txn.Charge(profile.size(), 0);
  return ReplaceRecord(context.txn, key, profile);
}

}  // namespace ladder::detail
