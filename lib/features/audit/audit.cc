#include "features/audit/audit.h"

#include <algorithm>

#include "board/board_options.h"
#include "board/deadline_queue.h"
#include "board/record_audit.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

template <typename Archive, typename EntryType>
void AuditEntryFields(Archive& archive, EntryType& entry) {
  archive.Number(entry.position);
  archive.Signed(entry.time);
  archive.Number(entry.commit);
  AuditCommand::NoteFields(archive, entry.note);
}

std::string WithPosition(std::string prefix, uint64_t position) {
  PutWord(prefix, ~position);
  return prefix;
}

std::string AuditKey(uint64_t position) { return WithPosition(RecordKey(kAuditRecord), position); }

std::string MentionsOf(std::string_view space, std::string_view id) {
  std::string prefix = SpaceKey(kAuditMentionRecord, space);
  PutString(prefix, id);
  return prefix;
}

std::vector<std::string> MentionsIn(const AuditEntry& entry) {
  std::vector<std::string> keys = entry.note.members;
  for (std::string& key : keys)
    key = WithPosition(MentionsOf(entry.note.id_space, key), entry.position);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

}  // namespace

std::string EncodeAuditEntry(const AuditEntry& entry) {
  ArchiveWriter archive;
  archive.NeedVersion2();
  AuditEntryFields(archive, entry);
  return archive.Frame(FrameKind::kAudit);
}

AuditEntry DecodeAuditEntry(std::string_view frame) {
  ArchiveReader archive(FrameKind::kAudit, frame, "an entry of the audit trail");
  AuditEntry entry;
  AuditEntryFields(archive, entry);
  archive.Require(archive.done() && IsCalendarTime(entry.time));
  return entry;
}

std::vector<AuditEntry> ReadAudit(StoreCore& core, const AuditQuery& query) {
  if (query.count == 0 || query.count > kMaxRows) {
    Fail(Code::kInvalidArgument,
         "one read of the audit trail takes 1 to " + std::to_string(kMaxRows) + " entries");
  }
  if (query.member) ValidateMember(*query.member);
  ValidateName(query.id_space, "an id space's name");
  const std::string prefix =
      query.member ? MentionsOf(query.id_space, *query.member) : RecordKey(kAuditRecord);
  const uint64_t newest = std::max<uint64_t>(query.before.value_or(UINT64_MAX), 1) - 1;
  std::vector<AuditEntry> entries;
  const auto add = [&](std::string_view key, std::string_view value) {
    if (!query.member) {
      entries.push_back(DecodeAuditEntry(value));
    } else if (const auto stored = core.reader().Read([&](View& view) {
                 const std::string mentioned = AuditKey(~PaddedWord(key, prefix.size()));
                 return std::optional<std::string>(view.Record(mentioned));
               })) {
      entries.push_back(DecodeAuditEntry(*stored));
    }
    return entries.size() < query.count;
  };
  core.reader().ScanRecords({WithPosition(prefix, newest), PrefixRange(prefix).end}, add);
  return entries;
}

std::vector<RecordType> AuditTrail::RecordTypes() const {
  return {{kAuditRecord, RecordType::Role::kContent, "audit trail"},
          {.kind = kAuditCountRecord,
           .role = RecordType::Role::kContent,
           .group = "audit trail",
           .is_single = true},
          {kAuditMentionRecord, RecordType::Role::kDerived, "audit trail",
           "a mention in the audit trail"}};
}

bool AuditTrail::ApplyToIdInStore(StoreTxn& txn, IdWork& work) {
  if (work.action != IdWork::Action::kErase || !txn.HasRecord(RecordKey(kAuditCountRecord)))
    return true;
  const std::string prefix = MentionsOf(work.space, work.id);
  std::vector<std::string> mentions;
  bool finished = true;
  txn.ScanRecords(PrefixRange(prefix), [&](std::string_view key, std::string_view /*value*/) {
    finished = mentions.size() < work.units;
    if (finished) mentions.emplace_back(key);
    return finished;
  });
  for (const std::string& mention : mentions) {
    txn.SetFlag(mention, false);
    const std::string key = AuditKey(~PaddedWord(mention, prefix.size()));
    const std::optional<std::string> stored = txn.Record(key);
    if (!stored) continue;
    AuditEntry entry = DecodeAuditEntry(*stored);
    std::erase(entry.note.members, work.id);
    txn.SetRecord(key, EncodeAuditEntry(entry));
  }
  work.units -= mentions.size();
  return finished;
}

void AuditTrail::VerifyRecords(RecordAudit& audit) const {
  uint64_t newest = 0;
  audit.CheckEach(kAuditRecord, [&](const std::string& rest, std::string_view value) {
    const std::string key = RecordKey(kAuditRecord, rest);
    const Result<AuditEntry> entry = Guard([&] { return DecodeAuditEntry(value); });
    if (!entry.ok() || key != AuditKey(entry->position)) {
      return audit.Report(
          MendableRecord("an entry of the audit trail is malformed", Remedy::kSalvage, key));
    }
    newest = std::max(newest, entry->position);
    for (const std::string& mention : MentionsIn(*entry)) audit.Expect(mention);
  });
  const std::string count_key = RecordKey(kAuditCountRecord);
  const Result<uint64_t> count = Guard([&] { return DecodeNumber(audit.Get(count_key)); });
  if (count.ok() && *count >= newest) return;
  audit.Report(MendableRecord("the audit trail has a wrong count", Remedy::kRebuild, count_key,
                              EncodeNumber(newest)));
}

void AuditCommand::Validate(const Operation& /*operation*/) const {
  if (note.action.empty()) Fail(Code::kInvalidArgument, "an audit note needs an action");
  for (const auto& [name, text] : {std::pair("action", &note.action),
                                   {"user", &note.user},
                                   {"reason", &note.reason},
                                   {"board", &note.board},
                                   {"details", &note.details}}) {
    if (text->size() <= kMaxAuditTextBytes) continue;
    Fail(Code::kInvalidArgument, std::string("an audit note's ") + name + " may hold at most " +
                                     std::to_string(kMaxAuditTextBytes) + " bytes");
  }
  Check(CheckCommitSize(note.members.size(), 0));
  for (const std::string& member : note.members) ValidateMember(member);
}

Change AuditCommand::Apply(CommandContext& context, const Operation& /*operation*/) const {
  StoreTxn& txn = context.txn;
  const std::string count_key = RecordKey(kAuditCountRecord);
  const uint64_t position = DecodeNumber(txn.Record(count_key)) + 1;
  const AuditEntry entry{position, txn.now(), txn.shared_number(), note};
  const std::string value = EncodeAuditEntry(entry);
  txn.Charge(value.size(), 0);
  txn.SetCount(count_key, position);
  txn.SetRecord(AuditKey(position), value);
  for (const std::string& mention : MentionsIn(entry)) txn.SetFlag(mention, true);
  return {.outcome = Outcome::kInserted};
}

}  // namespace ladder::detail
