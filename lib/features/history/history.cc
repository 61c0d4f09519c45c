#include "features/history/history.h"

#include "board/catalog.h"
#include "board/record_audit.h"
#include "features/history/history_records.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

bool KeepsHistory(const BoardOptions& options) { return options.keep_history.count() > 0; }

// Late enough that changes are forgotten many at a time.
Time TimeToForget(const BoardOptions& options, Time changed) {
  return RoundUp(
      changed + options.keep_history,
      std::min<std::chrono::milliseconds>(options.keep_history, std::chrono::minutes(1)));
}

}  // namespace

void History::Configure(const BoardRecord& board, BoardState& state) const {
  state.needs_every_event |= KeepsHistory(board.options);
}

bool History::Listens(const BoardState& /*state*/, const BoardOptions& options) const {
  return KeepsHistory(options);
}

void History::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  if (event.cause == Cause::kErasure || (event.before == event.after && !event.old_metadata))
    return;
  const BoardCell& board = event.board;
  const BoardTrees trees = txn.PeekState(board).trees;
  const std::optional<EntryValue> latest = txn.Find(trees[kLatestChanges], event.member);
  const ChangeId previous = latest ? ChangeId::Of(*latest) : ChangeId();
  const Time forgotten = ChangeId::Decode(txn.Record(OwnedKey(board.id, kForgottenRecord))).time;
  // A clock that steps back must not put a change before an earlier one.
  const ChangeId id{std::max({txn.now(), previous.time, forgotten}), txn.TakeArrivals(1)};
  txn.SetRecord(
      ChangeKey(board.id, id),
      EncodeChange(trees.entries, {std::string(event.member), previous, txn.shared_number(),
                                   std::string(txn.request_id()), event.cause, event.before,
                                   event.after, std::optional<std::string>(event.old_metadata)}));
  txn.SetEntry(trees[kLatestChanges], event.member, latest, id.AsLatest());
  txn.core().timekeeper().alarms().SetBy(txn, board, TimeToForget(board.options, id.time));
}

void History::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (event.kind == BoardEvent::Kind::kCreate && KeepsHistory(event.board.options)) {
    RenewSide(txn, event.board, kLatestChanges, 1, true);
  }
}

Time History::Ring(StoreTxn& txn, const BoardCell& board, std::size_t units) {
  if (!KeepsHistory(board.options)) return Time::max();
  Timekeeper& timekeeper = txn.core().timekeeper();
  const Time believed = timekeeper.is_follower() ? txn.now() : timekeeper.Discount(txn.now());
  const BoardTrees trees = txn.PeekState(board).trees;
  const std::string forgotten_key = OwnedKey(board.id, kForgottenRecord);
  const std::string prefix = OwnedKey(board.id, kChangeRecord);
  std::vector<std::pair<ChangeId, std::string>> old;
  Time next = Time::max();
  txn.ScanRecords({prefix + txn.Record(forgotten_key).value_or(""), PrefixRange(prefix).end},
                  [&](std::string_view key, std::string_view value) {
                    const ChangeId id = ChangeId::Decode(key.substr(prefix.size()));
                    const Time due = TimeToForget(board.options, id.time);
                    if (due > believed) {
                      next = due > txn.now() ? due : txn.now() + std::chrono::minutes(1);
                    } else if (old.size() == units) {
                      next = due;
                    } else {
                      old.emplace_back(id, DecodeChange(trees.entries, value).member);
                    }
                    return next == Time::max();
                  });
  for (const auto& [id, member] : old) {
    txn.SetRecord(ChangeKey(board.id, id), std::nullopt);
    const std::optional<EntryValue> latest = txn.Find(trees[kLatestChanges], member);
    if (latest == id.AsLatest()) txn.SetEntry(trees[kLatestChanges], member, latest, std::nullopt);
  }
  if (!old.empty()) txn.SetRecord(forgotten_key, old.back().first.Encode());
  return next;
}

bool History::KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) {
  return KeepsHistory(board.options) &&
         txn.Find(txn.PeekState(board).trees[kLatestChanges], member);
}

bool History::ApplyToId(StoreTxn& txn, const BoardCell& board, IdWork& work) {
  if (work.action != IdWork::Action::kErase || board.options.id_space != work.space ||
      !KnowsMember(txn, board, work.id)) {
    return true;
  }
  const BoardTrees trees = txn.PeekState(board).trees;
  const std::optional<EntryValue> latest = txn.Find(trees[kLatestChanges], work.id);
  for (ChangeId id = ChangeId::Of(*latest);; --work.units) {
    const auto change =
        txn.Read([&](View& view) { return ReadChange(view, board.id, trees.entries, id); });
    if (!change || work.units == 0) {
      txn.SetEntry(trees[kLatestChanges], work.id, latest,
                   change ? std::optional(id.AsLatest()) : std::nullopt);
      return !change;
    }
    txn.SetRecord(ChangeKey(board.id, std::exchange(id, change->previous)), std::nullopt);
  }
}

void History::VerifyBoard(const BoardAudit& audit) const {
  const BoardRecord& board = audit.board;
  if (!KeepsHistory(board.options)) return;
  const TreeId latest = board.trees[kLatestChanges];
  const ChangeId forgotten =
      ChangeId::Decode(audit.store.Get(OwnedKey(board.id, kForgottenRecord)));
  audit.VisitEntries(latest, [&](const Entry& entry) {
    if (audit.store.Get(ChangeKey(board.id, ChangeId::Of(entry.value)))) return;
    audit.Report(MendableEntry("the last change of " + Quote(entry.id) + " is missing",
                               Remedy::kSalvage, latest, entry.id));
  });
  for (PrefixScan scan = audit.Scan(kChangeRecord); scan.Valid(); scan.Next()) {
    audit.store.progress().Tick();
    const Result<StoredChange> change = Guard([&] {
      audit.store.NoteArrival(ChangeId::Decode(scan.key()).arrival);
      return DecodeChange(board.trees.entries, scan.value());
    });
    const std::optional<EntryValue> last =
        change.ok() ? audit.Find(latest, change->member) : std::nullopt;
    // A member's chain goes as a whole once a link is missing, so that erasure can reach all that
    // stays.
    const bool is_linked = last && ChangeId::Of(*last).Encode() >= scan.key() &&
                           (change->previous.Encode() <= forgotten.Encode() ||
                            audit.store.Get(ChangeKey(board.id, change->previous)));
    if (is_linked) continue;
    audit.Report(MendableRecord("a change in its history is malformed, or has lost its place",
                                Remedy::kSalvage, OwnedKey(board.id, kChangeRecord, scan.key())));
  }
}

std::vector<HistoryEntry> HistoryOf(StoreCore& core, const BoardCell& board,
                                    std::string_view member, std::size_t count) {
  RequireHistory(board);
  ValidateMember(member);
  const Time kept_from = core.timekeeper().Now() - board.options.keep_history;
  TreeId tree;
  ChangeId id = core.Read(board, [&](View& view) {
    const BoardTrees trees = board.TreesIn(view);
    tree = RequireExists(board, trees).entries;
    const std::optional<EntryValue> latest = view.Find(trees[kLatestChanges], member);
    return latest ? ChangeId::Of(*latest) : ChangeId();
  });
  const auto score = [&](const std::optional<EntryValue>& value) {
    return value ? std::optional(DecodeScore(board.options, value->score)) : std::nullopt;
  };
  // A change never changes, so each can be a read of its own.
  std::vector<HistoryEntry> entries;
  while (entries.size() < std::min(count, kMaxRows) && id.time >= kept_from) {
    const auto change =
        core.Read(board, [&](View& view) { return ReadChange(view, board.id, tree, id); });
    if (!change) break;
    entries.push_back({id.time, change->commit, change->request_id, change->cause,
                       score(change->before), score(change->after)});
    id = change->previous;
  }
  return entries;
}

}  // namespace ladder::detail
