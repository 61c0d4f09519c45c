// Following a log: the records that say how far a replica is, and which rules it goes by.
#pragma once

#include "board/store_core.h"
#include "command/command.h"
#include "features/replication/records.h"

namespace ladder::detail {

class Replication final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  // A store that has joined a log is a follower, however it is opened.
  void Open(StoreCore& core) override;
  void VerifyRecords(RecordAudit& audit) const override;
};

// Replicas of version 1 stop at this operation, as they do at any that they do not know.
struct UpgradeReplicasCommand {
  static constexpr CommandInfo kInfo{
      24, CommandInfo::Subject::kName, "upgrade-replicas",
      "Make replicas go by the rules of this release, once none is older."};
  static constexpr const char* kSubject = "replicas";

  static UpgradeReplicasCommand Parse(Parameters& /*in*/, Address& address) {
    address.name = kSubject;
    return {};
  }
  static Change Apply(CommandContext& context, const Operation& /*operation*/) {
    StoreTxn& txn = context.txn;
    if (!txn.keeps_version_1_rules()) return {.outcome = Outcome::kUnchanged};
    txn.SetFlag(RecordKey(kUpgradedRecord), true);
    txn.set_keeps_version_1_rules(false);
    return {.outcome = Outcome::kUpdated};
  }
};

}  // namespace ladder::detail
