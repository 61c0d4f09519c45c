#include "features/marks/marks.h"

#include "board/catalog.h"
#include "board/mutator.h"
#include "board/record_audit.h"

namespace ladder::detail {
namespace {

constexpr Side kAsTheyWere = Side::kRanksAtMark;
constexpr Side kAsTheyAre{13};
constexpr Owned kMarkNumberRecord{'m'};  // How many marks the board has had.
constexpr Owned kNextMarkRecord{'t'};
// The mark's number and the entry that a member had then, while the member is hidden.
constexpr Owned kHiddenThenRecord{'w'};

std::optional<EntryValue> WithoutMetadataFlag(std::optional<EntryValue> value) {
  if (value) value->flags &= ~EntryValue::kHasMetadata;
  return value;
}

void TakeMark(StoreTxn& txn, const BoardCell& board) {
  BoardRecord record = *PeekBoard(txn, board.name);
  const TreeId entries = record.trees.entries;
  Announce(txn, {BoardEvent::Kind::kUnlist, board.name, record});
  for (const Side side : {kAsTheyWere, kAsTheyAre}) {
    RenewSide(txn, record, side, entries.columns(), entries.has_tie_word());
  }
  WriteBoard(txn, board.name, record);
  const std::string key = OwnedKey(board.id, kMarkNumberRecord);
  txn.SetCount(key, DecodeNumber(txn.Record(key)) + 1);
}

Time ScheduleMark(StoreTxn& txn, const BoardRecord& board) {
  const Time origin = board.season ? board.season->start : Time();
  const std::chrono::milliseconds every = board.options.mark_every;
  const Time next = origin + ((std::max(txn.now(), origin) - origin) / every + 1) * every;
  txn.SetCount(OwnedKey(board.id, kNextMarkRecord), next.time_since_epoch().count());
  return next;
}

// Gives the time of the next.
Time TakeScheduledMark(StoreTxn& txn, const BoardCell& board) {
  if (board.options.mark_every.count() == 0 ||
      txn.PeekState(board).writable != BoardState::Writable::kFully) {
    return Time::max();
  }
  const Time due(
      std::chrono::milliseconds(DecodeNumber(txn.Record(OwnedKey(board.id, kNextMarkRecord)))));
  if (due > txn.now()) return due;
  TakeMark(txn, board);
  return ScheduleMark(txn, *PeekBoard(txn, board.name));
}

}  // namespace

void Marks::Configure(const BoardRecord& board, BoardState& state) const {
  state.needs_every_event |= board.options.mark_every.count() > 0;
  if (!board.trees[kAsTheyWere]) return;
  state.AddMirror(kAsTheyWere);
  state.AddMirror(kAsTheyAre);
}

bool Marks::Listens(const BoardState& state, const BoardOptions& options) const {
  return state.trees[kAsTheyWere] || options.mark_every.count() > 0;
}

void Marks::Annotate(const RowsRead& read) const {
  const TreeId were = read.trees[kAsTheyWere];
  const TreeId are = read.trees[kAsTheyAre];
  if (!were || !read.is_whole_board) return;
  for (std::size_t i = 0; i < read.rows.size(); ++i) {
    const Entry& entry = read.entries[i];
    const std::optional<EntryValue> then = read.view.Find(were, entry.id);
    if (!then && read.view.Find(are, entry.id)) continue;
    const SortKey score(were, then.value_or(entry.value).score);
    const uint64_t rank =
        then ? 1 + read.view.CountBefore(read.trees.entries, score) : read.rows[i].rank;
    read.rows[i].previous_rank =
        rank + read.view.CountBefore(were, score) - read.view.CountBefore(are, score);
  }
}

void Marks::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  const std::optional<EntryValue> before = WithoutMetadataFlag(event.visible_before());
  const std::optional<EntryValue> after = WithoutMetadataFlag(event.visible_after());
  BoardState state = txn.PeekState(event.board);
  // On a frozen board, the row has only been renamed.
  if (before == after || state.writable == BoardState::Writable::kNot) return;
  // A mark that is due belongs before this change.
  if (state.alarm != Time::max() && state.alarm <= txn.now()) {
    TakeScheduledMark(txn, event.board);
    state = txn.PeekState(event.board);
  }
  const TreeId are = state.trees[kAsTheyAre];
  if (!are) return;
  const StoredId id(event.board.options.ties, event.member);
  const std::optional<EntryValue> noted = txn.Find(are, id);
  if (before && !noted)
    txn.SetEntry(state.trees[kAsTheyWere], id, txn.Find(state.trees[kAsTheyWere], id), before);
  if (noted != after) txn.SetEntry(are, id, noted, after);
}

void Marks::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (event.kind != BoardEvent::Kind::kCreate || event.board.options.mark_every.count() == 0)
    return;
  Announce(txn, {BoardEvent::Kind::kUnlist, event.name, event.board});
  txn.core().timekeeper().alarms().SetBy(txn, event.name, event.board,
                                         ScheduleMark(txn, event.board));
}

Time Marks::Ring(StoreTxn& txn, const BoardCell& board, std::size_t /*units*/) {
  return TakeScheduledMark(txn, board);
}

bool Marks::KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) {
  const TreeId were = txn.PeekState(board).trees[kAsTheyWere];
  if (!were) return false;
  const std::optional<EntryValue> then = txn.Find(were, StoredId(board.options.ties, member));
  return (then && !then->anonymous()) ||
         txn.HasRecord(OwnedKey(board.id, kHiddenThenRecord, member));
}

// A hidden or erased member leaves the order of then too, so nobody seems to have passed it.
bool Marks::ApplyToId(StoreTxn& txn, const BoardCell& board, IdWork& work) {
  const BoardState state = txn.PeekState(board);
  const TreeId were = state.trees[kAsTheyWere];
  const bool erases = work.action == IdWork::Action::kErase;
  if (board.options.id_space != work.space || work.action == IdWork::Action::kPurge ||
      (state.writable == BoardState::Writable::kNot && !erases) ||
      !KnowsMember(txn, board, work.id)) {
    return true;
  }
  const StoredId id(board.options.ties, work.id);
  const std::string key = OwnedKey(board.id, kHiddenThenRecord, work.id);
  const std::optional<EntryValue> then = txn.Find(were, id);
  std::string saved = EncodeNumber(DecodeNumber(txn.Record(OwnedKey(board.id, kMarkNumberRecord))));
  if (work.action == IdWork::Action::kUnhide) {
    const std::string stored = txn.Record(key).value_or("");
    if (!then && stored.starts_with(saved)) {
      txn.SetEntry(were, id, std::nullopt, DecodeEntryValue(were, stored.substr(saved.size())));
    }
  } else if (then) {
    txn.SetEntry(were, id, then, std::nullopt);
    PutEntryValue(saved, were, *then);
    if (!erases) txn.SetRecord(key, saved);
  }
  if (work.action != IdWork::Action::kHide) txn.SetRecord(key, std::nullopt);
  return true;
}

void Marks::VerifyBoard(const BoardAudit& audit) const {
  const BoardTrees& trees = audit.board.trees;
  const TreeId are = trees[kAsTheyAre];
  if (!are || !trees[kAsTheyWere]) return;
  const auto check = [&](const Entry& entry) {
    const auto current = WithoutMetadataFlag(audit.Find(trees.entries, entry.id));
    if (audit.Find(are, entry.id) == current) return;
    audit.Report(MendableEntry("the change of " + Quote(entry.id) + " since the mark is wrong",
                               Remedy::kRebuild, are, entry.id, current));
  };
  audit.VisitEntries(are, check);
  audit.VisitEntries(trees[kAsTheyWere], check);
}

Change MarkRanksCommand::Apply(CommandContext& context, const Operation& operation) {
  const BoardCell& board = context.Target(operation);
  context.txn.Charge(board.name.size());
  context.txn.RequireUnlocked(RecordKind::kBoard, board.name);
  Mutator(context.txn, board).Require(BoardState::Writable::kOnlyRemovals);
  TakeScheduledMark(context.txn, board);
  TakeMark(context.txn, board);
  return {.outcome = Outcome::kUpdated};
}

}  // namespace ladder::detail
