#include "board/mutator.h"

#include <utility>

#include "board/board_query.h"
#include "board/catalog.h"
#include "board/member_board_index.h"

namespace ladder::detail {

Mutator::Mutator(WriteTxn& txn, const BoardCell& board)
    : txn_(txn), board_(board), state_(txn.StateOf(board)) {
  RequireExists(board, state_.trees);
}

void Mutator::RequireNotPast(SeasonState latest) const {
  if (state_.season > latest) FailSeasonOver(board_.name, *state_.season);
}

void Mutator::Locate(MemberSlot& slot) {
  slot.value = txn_.Find(tree(), slot.id);
  if (slot.value && slot.value->anonymous()) slot.value.reset();
  if (slot.value || !(is_sealed() || txn_.IsBanned(board_.options.id_space, slot.member))) return;
  LocateHidden(slot);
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
  if (slot.hidden || !slot.value->has_metadata()) return slot.hidden_metadata;
  std::optional<std::string> metadata =
      txn_.Record(RecordKey(RecordKind::kMetadata, tree(), slot.id));
  if (!metadata) FailMissingMetadata(slot.member);
  return std::move(*metadata);
}

std::optional<uint64_t> Mutator::RankAt(const std::optional<EntryValue>& place) {
  if (!place) return std::nullopt;
  return txn_.Read(
      [&](View& view) { return view.CountBefore(tree(), SortKey(tree(), place->score)) + 1; });
}

EntryValue Mutator::Reaching(const MemberSlot& slot, const ScoreWords& score) {
  if (slot.value && slot.value->score == score) return *slot.value;
  return {score, TieWord(board_.options.ties, txn_.TakeArrivals(1))};
}

Change Mutator::Replace(const MemberSlot& slot, std::optional<EntryValue> next,
                        std::optional<std::string_view> metadata) {
  const std::optional<EntryValue>& current = slot.value;
  Change change;
  if (!current && !next) return change;
  if (current) change.old_score = DecodeScore(board_.options, current->score);
  if (next) {
    change.new_score = DecodeScore(board_.options, next->score);
    const bool has_metadata = metadata ? !metadata->empty() : current && current->has_metadata();
    next->flags = has_metadata ? EntryValue::kHasMetadata : 0;
  } else {
    metadata = "";
  }
  const bool new_metadata = slot.hidden ? ReplaceHidden(slot, next, metadata)
                                        : ReplaceVisible(slot.id, current, next, metadata);
  if (current && next) {
    change.outcome = current != next || new_metadata ? Outcome::kUpdated : Outcome::kUnchanged;
  } else {
    change.outcome = next ? Outcome::kInserted : Outcome::kRemoved;
    NotePresence(slot.member, next.has_value());
  }
  return change;
}

// These two say whether the metadata changed.
bool Mutator::ReplaceVisible(std::string_view id, const std::optional<EntryValue>& current,
                             const std::optional<EntryValue>& next,
                             std::optional<std::string_view> metadata) {
  if (current != next) txn_.SetEntry(tree(), id, current, next);
  if (state_.trees.distinct && (!current || !next || current->score != next->score)) {
    if (current) CountScore(current->score, -1);
    if (next) CountScore(next->score, 1);
  }
  const bool had_some = current && current->has_metadata();
  if (!metadata || (!had_some && metadata->empty())) return false;
  const std::string key = RecordKey(RecordKind::kMetadata, tree(), id);
  if (had_some && !metadata->empty() && txn_.Record(key) == metadata) return false;
  txn_.SetRecord(key, metadata->empty() ? std::nullopt : metadata);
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

void Mutator::NotePresence(std::string_view member, bool present) {
  if (!state_.listed || board_.options.votes != Votes::kNone) return;
  SetListed(txn_, board_, IdRole::kMember, member, present);
  if (!present) return;
  UnlistIfLarge(txn_, board_, txn_.Size(tree()));
  state_ = txn_.StateOf(board_);
}

bool Mutator::SetHidden(std::string_view member, bool hidden) {
  MemberSlot slot(board_.options.ties, member);
  const std::string key = OwnedKey(board_.id, Owned::kHiddenEntry, member);
  if (hidden) {
    slot.value = txn_.Find(tree(), slot.id);
    if (!slot.value) return false;
    txn_.SetRecord(key, EncodeHidden(tree(), {*slot.value, MetadataOf(slot)}));
    ReplaceVisible(slot.id, slot.value, std::nullopt, "");
    return true;
  }
  if (!LocateHidden(slot)) return false;
  txn_.SetRecord(key, std::nullopt);
  ReplaceVisible(slot.id, std::nullopt, slot.value, slot.hidden_metadata);
  ApplyCap();
  return true;
}

// The new id is a stem and the row's position. Where ids break ties, the stem is the id of the
// nearest member before it among those ties, so the rows that had this member's id as their stem
// get a new one too.
void Mutator::Anonymize(const MemberSlot& slot) {
  const EntryValue& place = *slot.value;
  const uint64_t offset = txn_.Read(
      [&](View& view) { return view.CountBefore(tree(), SortKey(tree(), slot.id, place)); });
  std::string stem(1, StoredId::kBeforeEveryId);
  std::vector<Row> rows;
  if (!tree().has_tie_word()) {
    rows = AnonymousRunFrom(offset + 1, place.score);
    for (const Row& previous : Rows(offset - 1, offset > 0 ? 1 : 0)) {
      if (previous.value.score != place.score) continue;
      stem =
          previous.id.substr(0, previous.id.size() - (previous.value.anonymous() ? kWordBytes : 0));
    }
  }
  rows.insert(rows.begin(), {std::string(slot.id), place});
  if (place.has_metadata()) {
    txn_.SetRecord(RecordKey(RecordKind::kMetadata, tree(), slot.id), std::nullopt);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::string id = stem;
    PutWord(id, offset + i + 1);
    while (txn_.Find(tree(), id)) id.push_back('\0');
    txn_.SetEntry(tree(), rows[i].id, rows[i].value, std::nullopt);
    txn_.SetEntry(tree(), id, std::nullopt,
                  EntryValue{place.score, place.tie, EntryValue::kAnonymous});
  }
  NotePresence(slot.member, false);
}

std::vector<Mutator::Row> Mutator::AnonymousRunFrom(uint64_t offset, const ScoreWords& score) {
  std::vector<Row> run;
  while (true) {
    std::vector<Row> rows = Rows(offset + run.size(), run.size() + 1);
    if (rows.empty()) return run;
    for (Row& row : rows) {
      if (!row.value.anonymous() || row.value.score != score) return run;
      run.push_back(std::move(row));
    }
  }
}

std::vector<Mutator::Row> Mutator::Rows(uint64_t offset, std::size_t count) {
  return txn_.Read([&](View& view) {
    EntryList entries;
    if (count > 0) view.Rows(tree(), offset, count, entries);
    std::vector<Row> rows;
    rows.reserve(entries.size());
    for (const Entry& entry : entries) rows.push_back({std::string(entry.id), entry.value});
    return rows;
  });
}

void Mutator::RemoveRows(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    ReplaceVisible(row.id, row.value, std::nullopt, "");
    NotePresence(MemberOfId(board_.options.ties, row.id), false);
  }
}

void Mutator::ApplyCap() {
  const uint64_t cap = board_.options.cap;
  if (cap == 0) return;
  const uint64_t size = txn_.Size(tree());
  if (size > cap) RemoveRows(Rows(cap, size - cap));
}

void Mutator::DropIfEmpty() {
  if (!board_.options.drop_when_empty || txn_.Size(tree()) > 0) return;
  if (txn_.HasRecordIn(PrefixRange(OwnedKey(board_.id, Owned::kHiddenEntry)))) return;
  DiscardBoard(txn_, board_.name, *PeekBoard(txn_, board_.name));
}

}  // namespace ladder::detail
