#include "board/mutator.h"

#include <bit>
#include <utility>

#include "board/board_query.h"
#include "board/catalog.h"
#include "format/stored_node.h"

namespace ladder::detail {

Mutator::Mutator(StoreTxn& txn, const BoardCell& board)
    : txn_(txn), board_(board), state_(txn.StateOf(board)) {
  RequireExists(board, state_.trees);
}

void Mutator::Locate(MemberSlot& slot) {
  slot.value = txn_.Find(tree(), slot.id);
  if (slot.value && slot.value->anonymous()) slot.value.reset();
  if (slot.value || !(is_frozen() || txn_.Hides(board_.options.id_space, slot.member))) return;
  LocateHidden(slot);
}

bool Mutator::Has(std::string_view member) {
  MemberSlot slot(board_.options.ties, member);
  const std::optional<EntryValue> visible = txn_.Find(tree(), slot.id);
  return (visible && !visible->anonymous()) || LocateHidden(slot);
}

bool Mutator::LocateHidden(MemberSlot& slot) {
  slot.hidden = true;
  const auto value = txn_.Record(OwnedKey(board_.id, Owned::kHiddenEntry, slot.member));
  if (!value) return false;
  HiddenEntry entry = DecodeHidden(tree(), *value);
  slot.value = entry.value;
  slot.hidden_metadata = std::move(entry.metadata);
  return true;
}

std::string Mutator::MetadataOf(const MemberSlot& slot) {
  return slot.hidden || !slot.value ? slot.hidden_metadata : VisibleMetadata(slot.id, *slot.value);
}

std::string Mutator::VisibleMetadata(std::string_view id, const EntryValue& value) {
  if (!value.has_metadata()) return {};
  std::optional<std::string> metadata = txn_.Record(RecordKey(RecordKind::kMetadata, tree(), id));
  if (!metadata) FailMissingMetadata(MemberOfId(board_.options.ties, id));
  return std::move(*metadata);
}

std::optional<uint64_t> Mutator::RankAt(const std::optional<EntryValue>& value) {
  if (!value) return std::nullopt;
  return txn_.Read(
      [&](View& view) { return view.CountBefore(tree(), SortKey(tree(), value->score)) + 1; });
}

uint64_t Mutator::OffsetOf(std::string_view id, const EntryValue& value) {
  return txn_.Read(
      [&](View& view) { return view.CountBefore(tree(), SortKey(tree(), id, value)); });
}

EntryValue Mutator::Reaching(const MemberSlot& slot, const ScoreWords& score) {
  if (slot.value && slot.value->score == score) return *slot.value;
  return {score, TieWord(board_.options.ties, txn_.TakeArrivals(1))};
}

Change Mutator::Replace(const MemberSlot& slot, std::optional<EntryValue> next,
                        std::optional<std::string_view> metadata, Cause cause, Time reverted_to) {
  const std::optional<EntryValue>& current = slot.value;
  Change change;
  if (current) change.old_score = DecodeScore(board_.options, current->score);
  if (next) {
    change.new_score = DecodeScore(board_.options, next->score);
    const bool has_metadata = metadata ? !metadata->empty() : current && current->has_metadata();
    next->flags = has_metadata ? EntryValue::kHasMetadata : 0;
  } else {
    metadata = "";
  }
  std::optional<std::string> old_metadata;
  if (state_.needs_every_event && metadata) old_metadata = MetadataOf(slot);
  const bool new_metadata = slot.hidden ? ReplaceHidden(slot, next, metadata)
                                        : ReplaceVisible(slot.id, current, next, metadata);
  if (current && next) {
    change.outcome = current != next || new_metadata ? Outcome::kUpdated : Outcome::kUnchanged;
  } else if (current || next) {
    change.outcome = next ? Outcome::kInserted : Outcome::kRemoved;
  }
  const bool changed = change.outcome != Outcome::kUnchanged && change.outcome != Outcome::kSkipped;
  if (state_.listeners != 0 && (changed || cause == Cause::kRemoval || cause == Cause::kErasure ||
                                cause == Cause::kRevert)) {
    if (!new_metadata) old_metadata.reset();
    Emit({board_, slot.member, current, next, slot.hidden, slot.hidden, cause, old_metadata,
          reverted_to});
  }
  return change;
}

// These two say whether the metadata changed.
bool Mutator::ReplaceVisible(std::string_view id, const std::optional<EntryValue>& current,
                             const std::optional<EntryValue>& next,
                             std::optional<std::string_view> metadata) {
  if (current != next) {
    txn_.SetEntry(tree(), id, current, next);
    board_.registry->OnEntryChanged(board_);
  }
  if (state_.trees.distinct && (!current || !next || current->score != next->score)) {
    if (current) CountScore(current->score, -1);
    if (next) CountScore(next->score, 1);
  }
  const bool had_some = current && current->has_metadata();
  if (!metadata || (!had_some && metadata->empty())) return false;
  const std::string key = RecordKey(RecordKind::kMetadata, tree(), id);
  if (had_some && !metadata->empty() && txn_.Record(key) == metadata) return false;
  txn_.SetRecord(key, metadata->empty() ? std::nullopt : metadata);
  board_.registry->OnEntryChanged(board_);
  return true;
}

bool Mutator::ReplaceHidden(const MemberSlot& slot, const std::optional<EntryValue>& next,
                            std::optional<std::string_view> metadata) {
  const bool new_metadata = metadata && *metadata != slot.hidden_metadata;
  if (slot.value == next && !new_metadata) return false;
  std::optional<std::string> value;
  if (next)
    value = EncodeHidden(tree(), {*next, std::string(metadata.value_or(slot.hidden_metadata))});
  txn_.SetRecord(OwnedKey(board_.id, Owned::kHiddenEntry, slot.member), value);
  return new_metadata;
}

void Mutator::CountScore(const ScoreWords& score, int64_t delta) {
  const TreeId distinct = state_.trees.distinct;
  const SortKey id(distinct, score);
  const std::optional<EntryValue> current = txn_.Find(distinct, id);
  if (!current && delta < 0) Fail(Code::kDamaged, "a score is missing from the distinct scores");
  const uint64_t members = (current ? current->tie : 0) + delta;
  txn_.SetEntry(distinct, id, current,
                members > 0 ? std::optional(EntryValue{score, members}) : std::nullopt);
}

void Mutator::Emit(const EntryEvent& event) {
  TellListeners([&](Feature& feature) { feature.OnEntryChanged(txn_, event); });
}

bool Mutator::SetHidden(std::string_view member, bool hidden) {
  MemberSlot slot(board_.options.ties, member);
  const std::string key = OwnedKey(board_.id, Owned::kHiddenEntry, member);
  if (hidden) {
    slot.value = txn_.Find(tree(), slot.id);
    if (!slot.value) return false;
    txn_.SetRecord(key, EncodeHidden(tree(), {*slot.value, MetadataOf(slot)}));
    ReplaceVisible(slot.id, slot.value, std::nullopt, "");
    Emit({board_, member, slot.value, slot.value, false, true, Cause::kVisibility});
    return true;
  }
  if (!LocateHidden(slot)) return false;
  txn_.SetRecord(key, std::nullopt);
  ReplaceVisible(slot.id, std::nullopt, slot.value, slot.hidden_metadata);
  Emit({board_, member, slot.value, slot.value, true, false, Cause::kVisibility});
  ApplyCap();
  return true;
}

void Mutator::Anonymize(const Row& row, std::string_view new_id) {
  LADDER_ASSERT(is_frozen());
  board_.registry->OnEntryChanged(board_);
  if (row.value.has_metadata()) {
    txn_.SetRecord(RecordKey(RecordKind::kMetadata, tree(), row.id), std::nullopt);
  }
  txn_.SetEntry(tree(), row.id, row.value, std::nullopt);
  txn_.SetEntry(tree(), new_id, std::nullopt,
                EntryValue{row.value.score, row.value.tie, EntryValue::kAnonymous});
  for (unsigned left = state_.mirrors; left != 0; left &= left - 1) {
    const TreeId mirror = state_.trees.sides.at(std::countr_zero(left));
    const std::optional<EntryValue> value = txn_.Find(mirror, row.id);
    if (!value) continue;
    txn_.SetEntry(mirror, row.id, value, std::nullopt);
    txn_.SetEntry(mirror, new_id, std::nullopt,
                  EntryValue{value->score, value->tie, EntryValue::kAnonymous});
  }
  if (row.value.anonymous()) return;
  Emit({board_, MemberOfId(board_.options.ties, row.id), row.value, std::nullopt, false, false,
        Cause::kErasure});
}

std::vector<Mutator::Row> Mutator::Rows(uint64_t offset, std::size_t count) {
  return ReadRows(txn_, tree(), offset, count);
}

std::vector<Mutator::Row> CopyRows(View& view, TreeId tree, uint64_t offset, std::size_t count) {
  EntryList entries;
  if (count > 0) view.Rows(tree, offset, count, entries);
  std::vector<Mutator::Row> rows;
  rows.reserve(entries.size());
  for (const Entry& entry : entries) rows.push_back({std::string(entry.id), entry.value});
  return rows;
}

std::vector<Mutator::Row> ReadRows(StoreTxn& txn, TreeId tree, uint64_t offset, std::size_t count) {
  return txn.Read([&](View& view) { return CopyRows(view, tree, offset, count); });
}

// An emptied segment gives its range to a neighbour. If that one were read only afterwards, the
// read would pass over every row removed so far, and a long removal would take quadratic time.
std::vector<Mutator::Row> Mutator::DoomedRows(uint64_t offset, std::size_t count) {
  constexpr std::size_t kFewRows = 32;
  if (count >= kFewRows) {
    txn_.Read([&](View& view) {
      EntryList neighbours;
      if (offset > 0) view.Rows(tree(), offset - 1, 1, neighbours);
      view.Rows(tree(), offset + count, kMaxSegmentEntries + 1, neighbours);
      return true;
    });
  }
  return Rows(offset, count);
}

void Mutator::RemoveRows(const std::vector<Row>& rows, Cause cause) {
  for (const Row& row : rows) {
    std::optional<std::string> old_metadata;
    if (state_.needs_every_event && row.value.has_metadata()) {
      old_metadata = VisibleMetadata(row.id, row.value);
    }
    ReplaceVisible(row.id, row.value, std::nullopt, "");
    if (state_.listeners == 0) continue;
    Emit({board_, MemberOfId(board_.options.ties, row.id), row.value, std::nullopt, false, false,
          cause, old_metadata});
  }
}

uint64_t Mutator::ApplyCap(std::size_t most) {
  const uint64_t size = state_.cap > 0 ? txn_.Size(tree()) : 0;
  if (size <= state_.cap) return 0;
  const uint64_t excess = std::min<uint64_t>(size - state_.cap, most);
  RemoveRows(DoomedRows(state_.cap, excess), Cause::kCap);
  return excess;
}

void Mutator::DropIfEmpty() {
  if (!board_.options.drop_when_empty || txn_.Size(tree()) > 0) return;
  if (txn_.HasRecordIn(PrefixRange(OwnedKey(board_.id, Owned::kHiddenEntry)))) return;
  DiscardBoard(txn_, board_.name, *PeekBoard(txn_, board_.name));
}

}  // namespace ladder::detail
