#include "board/record_audit.h"

#include <utility>

#include "format/score_codec.h"
#include "storage/segment_store.h"

namespace ladder::detail {

RecordProblem MendableRecord(std::string text, Remedy remedy, std::string key,
                             std::optional<std::string> value) {
  return {std::move(text), remedy, [key = std::move(key), value = std::move(value)](StoreTxn& txn) {
            txn.SetRecord(key, value);
          }};
}

RecordProblem MendableEntry(std::string text, Remedy remedy, TreeId tree, std::string_view id,
                            const std::optional<EntryValue>& value) {
  return {std::move(text), remedy, [tree, id = std::string(id), value](StoreTxn& txn) {
            const std::optional<EntryValue> current = txn.Find(tree, id);
            if (current != value) txn.SetEntry(tree, id, current, value);
          }};
}

bool IsIdKey(std::string_view key) {
  ByteReader in(key, "a key");
  return Guard([&] { in.String(); }).ok() && in.remaining() <= kMaxMemberBytes;
}

RecordAudit::RecordAudit(StoreCore& core, const Snapshot& snapshot, ProgressMeter& progress,
                         const ProblemVisitor& report)
    : core_(core),
      snapshot_(snapshot),
      progress_(progress),
      report_(report),
      expected_(core.database().folder(), core.tuning().sort_bytes / 4) {}

uint64_t RecordAudit::Run() {
  progress_.Begin("checking seasons, votes and bans", 0);
  CheckEach(RecordKind::kBoard, [this](const std::string& name, std::string_view value) {
    CheckBoard(name, DecodeBoard(value));
  });
  for (const auto& feature : core_.features()) feature->VerifyRecords(*this);
  CompareDerived();
  return last_arrival_;
}

void RecordAudit::CheckEach(RecordKind kind, const RecordCheck& check) {
  for (PrefixScan scan(snapshot_, RecordKey(kind)); scan.Valid(); scan.Next()) {
    progress_.Step();
    const std::string key(scan.key());
    const Status status = Guard([&] { check(key, scan.value()); });
    if (status.code() != Code::kDamaged) Check(status);
    if (!status.ok()) Report({Quote(key) + ": " + status.message()});
  }
}

const Features::HiddenTest& RecordAudit::HiddenIn(const std::string& space) {
  const auto [known, added] = hidden_.try_emplace(space);
  if (added) known->second = core_.features().HiddenIn(snapshot_, space);
  return known->second;
}

void RecordAudit::CheckBoard(const std::string& name, const BoardRecord& board) {
  const BoardAudit audit{*this, name, board, core_.features().StateOf(board)};
  NoteArrival(board.birth);
  if (board.deadline) Expect(DeadlineKey(RecordKind::kDeadline, *board.deadline, name));
  if (board.alarm) Expect(DeadlineKey(RecordKind::kAlarm, *board.alarm, name));
  if (board.options.cap > 0 && StoredSize(snapshot_, board.trees.entries) > board.options.cap) {
    audit.Report({"it has more members than its cap"});
  }
  for (const auto& feature : core_.features()) feature->VerifyBoard(audit);
}

void RecordAudit::CompareDerived() {
  std::optional<ExternalSorter::Pair> wanted = expected_.Next();
  for (const RecordType& type : core_.features().record_types()) {
    if (type.role != RecordType::Role::kDerived) continue;
    const RecordKind kind = type.kind;
    Scanner stored = snapshot_.Scan(Family::kRecords, PrefixRange(RecordKey(kind)));
    for (bool any = false; any = wanted && IsRecordOf(kind, wanted->key), any || stored.Valid();) {
      progress_.Tick();
      const std::string key(!any || (stored.Valid() && stored.key() < wanted->key) ? stored.key()
                                                                                   : wanted->key);
      std::optional<std::string> has;
      std::optional<std::string> wants;
      for (; stored.Valid() && stored.key() == key; stored.Next()) has = stored.value();
      for (; wanted && wanted->key == key; wanted = expected_.Next()) wants = wanted->value;
      if (has == wants) continue;
      report_(MendableRecord(
          type.noun + std::string(has ? " is wrong: " : " is missing: ") + Quote(key),
          Remedy::kRebuild, key, wants));
    }
  }
}

void BoardAudit::Report(RecordProblem problem) const {
  problem.text.insert(0, "board " + Quote(name) + ": ");
  store.Report(std::move(problem));
}

std::optional<EntryValue> BoardAudit::Find(TreeId tree, std::string_view id) const {
  return SnapshotView(store.snapshot()).Find(tree, id);
}

std::optional<EntryValue> BoardAudit::FindVisible(std::string_view member) const {
  return Find(board.trees.entries, StoredId(board.options.ties, member));
}

std::optional<EntryValue> BoardAudit::FindAnywhere(std::string_view member) const {
  if (const std::optional<EntryValue> visible = FindVisible(member)) return visible;
  const auto hidden = store.Get(OwnedKey(board.id, Owned::kHiddenEntry, member));
  return hidden ? std::optional(DecodeHidden(board.trees.entries, *hidden).value) : std::nullopt;
}

void BoardAudit::VisitEntries(TreeId tree, const std::function<void(const Entry&)>& visit) const {
  for (PrefixScan scan(store.snapshot(), Family::kMembers, TreeKey(tree)); scan.Valid();
       scan.Next()) {
    store.progress().Tick();
    visit({scan.key(), DecodeEntryValue(tree, scan.value())});
  }
}

void BoardAudit::VisitMembers(const std::function<void(std::string_view)>& visit) const {
  VisitEntries(board.trees.entries, [&](const Entry& entry) {
    if (!entry.value.anonymous()) visit(MemberOfId(board.options.ties, entry.id));
  });
}

}  // namespace ladder::detail
