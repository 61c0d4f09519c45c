// The audit trail: notes that commit with the writes that they describe.
#pragma once

#include <string>
#include <vector>

#include "command/command.h"

namespace ladder::detail {

// In keys, positions are inverted, so that a scan meets the newest first.
inline constexpr RecordKind kAuditRecord{'A'};
inline constexpr RecordKind kAuditCountRecord{'C'};
inline constexpr RecordKind kAuditMentionRecord{'M'};  // From an id to each entry that lists it.

class AuditTrail final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  bool ApplyToIdInStore(StoreTxn& txn, IdWork& work) override;
  void VerifyRecords(RecordAudit& audit) const override;
};

std::string EncodeAuditEntry(const AuditEntry& entry);
AuditEntry DecodeAuditEntry(std::string_view frame);
std::vector<AuditEntry> ReadAudit(StoreCore& core, const AuditQuery& query);

struct AuditCommand {
  static constexpr CommandInfo kInfo{.tag = 33,
                                     .subject = CommandInfo::Subject::kIdSpace,
                                     .yields_change = false,
                                     .is_note = true};

  static void NoteFields(auto& archive, auto& note) {
    for (auto* text :
         {&note.action, &note.user, &note.reason, &note.board, &note.id_space, &note.details}) {
      archive.Text(*text, kMaxAuditTextBytes);
    }
    archive.Length(note.members, kMaxCommitOperations);
    for (auto& member : note.members) archive.Text(member, kMaxMemberBytes);
  }
  static void Fields(auto& archive, auto& command) { NoteFields(archive, command.note); }
  void Validate(const Operation& operation) const;
  Change Apply(CommandContext& context, const Operation& operation) const;

  AuditNote note;
};

}  // namespace ladder::detail
