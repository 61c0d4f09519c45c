// Profiles: one small value for each id of an id space, which rows carry on request.
#pragma once

#include <string>

#include "command/command.h"

namespace ladder::detail {

// Its key is SpaceKey(kProfileRecord, space, id).
inline constexpr RecordKind kProfileRecord{'p'};

class Profiles final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  void Annotate(const RowsRead& read) const override;
  bool ApplyToIdInStore(StoreTxn& txn, IdWork& work) override;
  void DescribeIdInStore(StoreTxn& txn, std::string_view space, std::string_view id,
                         MemberReport& report) override;
  void VerifyRecords(RecordAudit& audit) const override;
};

// Fails with kInvalidArgument.
void ValidateProfile(std::string_view profile);

struct SetProfileCommand {
  static constexpr CommandInfo kInfo{26, CommandInfo::Subject::kIdSpace};

  static void Fields(auto& archive, auto& command) {
    archive.Text(command.profile, kMaxProfileBytes);
  }
  Change Apply(CommandContext& context, const Operation& operation) const;

  std::string profile;
};

}  // namespace ladder::detail
