#include "features/moderation/moderation.h"

#include "base/scope_exit.h"
#include "board/catalog.h"
#include "board/mutator.h"
#include "board/record_audit.h"
#include "features/moderation/anonymous_rows.h"

namespace ladder::detail {

namespace {

// A job changes its ban before its boards show that, so a read that met a job is made again.
template <typename Read>
auto ReadBetweenJobs(StoreCore& core, const std::string& prefix, const Read& read) {
  KeyLocks& locks = core.committer().locks();
  for (KeyLocks::Claim claim(locks);;) {
    auto answer = read();
    const std::optional<std::string> locked =
        locks.any() ? locks.FirstLocked(prefix) : std::nullopt;
    if (!locked || core.committer().ResolvingHere() != nullptr) return answer;
    claim.Await(*locked, /*to_lock=*/false);
  }
}

void ReportMisplaced(const BoardAudit& audit, std::string_view member, bool banned) {
  audit.Report({"member " + Quote(member) +
                    (banned ? " is ranked in spite of a ban" : " is hidden without a ban"),
                Remedy::kRebuild,
                [name = audit.name, member = std::string(member), banned](StoreTxn& txn) {
                  Mutator(txn, *FindBoard(txn, name)).SetHidden(member, banned);
                }});
}

}  // namespace

void Moderation::SetBanned(StoreTxn& txn, std::string_view space, std::string_view id,
                           bool banned) {
  const std::string key = SpaceKey(kBanRecord, space, id);
  if (banned) filter_.Add(key);
  txn.SetFlag(key, banned);
}

std::vector<RecordType> Moderation::RecordTypes() const {
  return {{.kind = kBanRecord,
           .role = RecordType::Role::kContent,
           .group = "bans",
           .in_version_1 = true},
          {kUnsettledRowsRecord, RecordType::Role::kLocal, "erased rows to rename"}};
}

bool Moderation::Hides(StoreTxn& txn, std::string_view space, std::string_view id) {
  if (txn.core().committer().locks().any()) {
    txn.RequireUnlocked(kBanRecord, SpaceKey(kBanRecord, space, id).substr(1));
  }
  return filter_.MayContain(txn.core().reader(), space, id) &&
         txn.HasRecord(SpaceKey(kBanRecord, space, id));
}

bool Moderation::HidesIn(View& view, std::string_view space, std::string_view id) const {
  return view.Record(SpaceKey(kBanRecord, space, id)).has_value();
}

bool Moderation::HidesAnyIn(const Snapshot& snapshot, std::string_view space) const {
  return PrefixScan(snapshot, SpaceKey(kBanRecord, space)).Valid();
}

void Moderation::Settle(StoreCore& core) {
  // Whoever finds another thread at it helps, because it must not return before the work is done.
  const bool joins = settling_++ > 0;
  const ScopeExit done([this] { --settling_; });
  if (!may_have_unsettled_rows_.exchange(false) && !joins) return;
  ScopeExit try_again([this] { NoteUnsettledRows(); });
  if (SettleAnonymousRows(core)) try_again.Cancel();
}

void Moderation::VerifyRecords(RecordAudit& audit) const {
  audit.CheckEach(kBanRecord, [&](const std::string& ban, std::string_view /*value*/) {
    if (IsIdKey(ban)) return;
    audit.Report(MendableRecord("the ban " + Quote(ban) + " is malformed", Remedy::kSalvage,
                                RecordKey(kBanRecord, ban)));
  });
}

void Moderation::VerifyBoard(const BoardAudit& audit) const {
  const BoardOptions& options = audit.board.options;
  const bool frozen = audit.state.writable == BoardState::Writable::kNot;
  const Features::HiddenTest& is_banned = audit.store.HiddenIn(options.id_space);
  // Whichever is the shorter way: through a small board, or through the bans.
  if (is_banned && !frozen && audit.board.listed) {
    audit.VisitMembers([&](std::string_view member) {
      if (is_banned(member)) ReportMisplaced(audit, member, true);
    });
  } else if (is_banned && !frozen) {
    for (PrefixScan ban(audit.store.snapshot(), SpaceKey(kBanRecord, options.id_space));
         ban.Valid(); ban.Next()) {
      audit.store.progress().Tick();
      if (ban.key().size() <= kMaxMemberBytes && audit.FindVisible(ban.key()))
        ReportMisplaced(audit, ban.key(), true);
    }
  }

  for (PrefixScan scan = audit.Scan(Owned::kHiddenEntry); scan.Valid(); scan.Next()) {
    audit.store.progress().Tick();
    const std::string_view member = scan.key();
    const auto entry = Guard([&] { return DecodeHidden(audit.board.trees.entries, scan.value()); });
    if (!entry.ok() || member.size() > kMaxMemberBytes || audit.FindVisible(member)) {
      audit.Report(
          MendableRecord("the hidden entry of " + Quote(member) + " is malformed or ranked too",
                         Remedy::kSalvage, OwnedKey(audit.board.id, Owned::kHiddenEntry, member)));
      continue;
    }
    audit.store.NoteArrival(TieWord(options.ties, entry->value.tie));
    if (!frozen && !(is_banned && is_banned(member))) ReportMisplaced(audit, member, false);
  }
}

bool IsBanned(StoreCore& core, std::string_view space, std::string_view id) {
  const std::string key = SpaceKey(kBanRecord, space, id);
  return ReadBetweenJobs(core, key, [&] {
    return core.reader().Read([&](View& view) { return view.Record(key).has_value(); });
  });
}

std::vector<std::string> ListBans(StoreCore& core, std::string_view space, std::string_view from,
                                  std::size_t count) {
  const std::string prefix = SpaceKey(kBanRecord, space);
  return ReadBetweenJobs(core, prefix, [&] {
    std::vector<std::string> ids;
    core.reader().ScanRecords({prefix + std::string(from), PrefixRange(prefix).end},
                              [&](std::string_view key, std::string_view /*value*/) {
                                if (ids.size() < count) ids.emplace_back(key.substr(prefix.size()));
                                return ids.size() < count;
                              });
    return ids;
  });
}

}  // namespace ladder::detail
