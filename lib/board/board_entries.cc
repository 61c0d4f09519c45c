#include "board/board_entries.h"

#include <utility>

#include "board/board_query.h"
#include "board/boards.h"
#include "board/roster.h"

namespace ladder::detail {

BoardEntries::BoardEntries(Draft& draft, const BoardCell& board)
    : draft_(draft), board_(board), state_(draft.StateOf(board)) {
  RequireExists(board, state_.trees);
}

void BoardEntries::RequireNotPast(SeasonState latest) const {
  if (state_.season > latest) FailSeasonOver(board_.name, *state_.season);
}

void BoardEntries::Locate(MemberSlot& slot) {
  slot.place = draft_.Find(tree(), slot.id);
  if (slot.place && slot.place->anonymous()) slot.place.reset();
  if (slot.place || !(is_sealed() || draft_.IsBanned(board_.options.id_space, slot.member))) return;
  LocateHidden(slot);
}

bool BoardEntries::LocateHidden(MemberSlot& slot) {
  slot.hidden = true;
  const auto value = draft_.Record(OwnedKey(board_.id, Owned::kHiddenEntry, slot.member));
  if (!value) return false;
  HiddenEntry entry = DecodeHidden(tree(), *value);
  slot.place = entry.place;
  slot.hidden_metadata = std::move(entry.metadata);
  return true;
}

std::string BoardEntries::MetadataOf(const MemberSlot& slot) {
  if (slot.hidden || !slot.place->has_metadata()) return slot.hidden_metadata;
  std::optional<std::string> metadata =
      draft_.Record(RecordKey(RecordKind::kMetadata, tree(), slot.id));
  if (!metadata) FailMissingMetadata(slot.member);
  return std::move(*metadata);
}

std::optional<uint64_t> BoardEntries::RankAt(const std::optional<Place>& place) {
  if (!place) return std::nullopt;
  return draft_.Read(
      [&](View& view) { return view.CountBefore(tree(), SortKey(tree(), place->score)) + 1; });
}

Place BoardEntries::Reaching(const MemberSlot& slot, const ScoreWords& score) {
  if (slot.place && slot.place->score == score) return *slot.place;
  return {score, TieWord(board_.options.ties, draft_.TakeArrivals(1))};
}

Change BoardEntries::Replace(const MemberSlot& slot, std::optional<Place> next,
                             std::optional<std::string_view> metadata) {
  const std::optional<Place>& current = slot.place;
  Change change;
  if (!current && !next) return change;
  if (current) change.old_score = DecodeScore(board_.options, current->score);
  if (next) {
    change.new_score = DecodeScore(board_.options, next->score);
    const bool has_metadata = metadata ? !metadata->empty() : current && current->has_metadata();
    next->flags = has_metadata ? Place::kHasMetadata : 0;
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
bool BoardEntries::ReplaceVisible(std::string_view id, const std::optional<Place>& current,
                                  const std::optional<Place>& next,
                                  std::optional<std::string_view> metadata) {
  if (current != next) draft_.SetEntry(tree(), id, current, next);
  if (state_.trees.distinct && (!current || !next || current->score != next->score)) {
    if (current) CountScore(current->score, -1);
    if (next) CountScore(next->score, 1);
  }
  const bool had_some = current && current->has_metadata();
  if (!metadata || (!had_some && metadata->empty())) return false;
  const std::string key = RecordKey(RecordKind::kMetadata, tree(), id);
  if (had_some && !metadata->empty() && draft_.Record(key) == metadata) return false;
  draft_.SetRecord(key, metadata->empty() ? std::nullopt : metadata);
  return true;
}

bool BoardEntries::ReplaceHidden(const MemberSlot& slot, const std::optional<Place>& next,
                                 std::optional<std::string_view> metadata) {
  const bool new_metadata = metadata && *metadata != slot.hidden_metadata;
  if (slot.place == next && !new_metadata) return false;
  std::optional<std::string> value;
  if (next)
    value = EncodeHidden(tree(), {*next, std::string(metadata.value_or(slot.hidden_metadata))});
  draft_.SetRecord(OwnedKey(board_.id, Owned::kHiddenEntry, slot.member), value);
  return new_metadata;
}

void BoardEntries::CountScore(const ScoreWords& score, int64_t delta) {
  const TreeId distinct = state_.trees.distinct;
  const SortKey id(distinct, score);
  const std::optional<Place> current = draft_.Find(distinct, id);
  if (!current && delta < 0) Fail(Code::kDamaged, "a score is missing from the distinct scores");
  const uint64_t members = (current ? current->tie : 0) + delta;
  draft_.SetEntry(distinct, id, current,
                  members > 0 ? std::optional(Place{score, members}) : std::nullopt);
}

void BoardEntries::NotePresence(std::string_view member, bool present) {
  if (!state_.listed || board_.options.votes != Votes::kNone) return;
  SetListed(draft_, board_, Role::kMember, member, present);
  if (!present) return;
  UnlistIfLarge(draft_, board_, draft_.Size(tree()));
  state_ = draft_.StateOf(board_);
}

bool BoardEntries::SetHidden(std::string_view member, bool hidden) {
  MemberSlot slot(board_.options.ties, member);
  const std::string key = OwnedKey(board_.id, Owned::kHiddenEntry, member);
  if (hidden) {
    slot.place = draft_.Find(tree(), slot.id);
    if (!slot.place) return false;
    draft_.SetRecord(key, EncodeHidden(tree(), {*slot.place, MetadataOf(slot)}));
    ReplaceVisible(slot.id, slot.place, std::nullopt, "");
    return true;
  }
  if (!LocateHidden(slot)) return false;
  draft_.SetRecord(key, std::nullopt);
  ReplaceVisible(slot.id, std::nullopt, slot.place, slot.hidden_metadata);
  ApplyCap();
  return true;
}

// The new id is a stem and the row's position. Where ids break ties, the stem is the id of the
// nearest member before it among those ties, so the rows that had this member's id as their stem
// get a new one too.
void BoardEntries::Anonymize(const MemberSlot& slot) {
  const Place& place = *slot.place;
  const uint64_t offset = draft_.Read(
      [&](View& view) { return view.CountBefore(tree(), SortKey(tree(), slot.id, place)); });
  std::string stem(1, StoredId::kBeforeEveryId);
  std::vector<Row> rows;
  if (!tree().has_tie_word()) {
    rows = AnonymousRunFrom(offset + 1, place.score);
    for (const Row& previous : Rows(offset - 1, offset > 0 ? 1 : 0)) {
      if (previous.place.score != place.score) continue;
      stem =
          previous.id.substr(0, previous.id.size() - (previous.place.anonymous() ? kWordBytes : 0));
    }
  }
  rows.insert(rows.begin(), {std::string(slot.id), place});
  if (place.has_metadata()) {
    draft_.SetRecord(RecordKey(RecordKind::kMetadata, tree(), slot.id), std::nullopt);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::string id = stem;
    PutWord(id, offset + i + 1);
    while (draft_.Find(tree(), id)) id.push_back('\0');
    draft_.SetEntry(tree(), rows[i].id, rows[i].place, std::nullopt);
    draft_.SetEntry(tree(), id, std::nullopt, Place{place.score, place.tie, Place::kAnonymous});
  }
  NotePresence(slot.member, false);
}

std::vector<BoardEntries::Row> BoardEntries::AnonymousRunFrom(uint64_t offset,
                                                              const ScoreWords& score) {
  std::vector<Row> run;
  while (true) {
    std::vector<Row> rows = Rows(offset + run.size(), run.size() + 1);
    if (rows.empty()) return run;
    for (Row& row : rows) {
      if (!row.place.anonymous() || row.place.score != score) return run;
      run.push_back(std::move(row));
    }
  }
}

std::vector<BoardEntries::Row> BoardEntries::Rows(uint64_t offset, std::size_t count) {
  return draft_.Read([&](View& view) {
    EntryList entries;
    if (count > 0) view.Rows(tree(), offset, count, entries);
    std::vector<Row> rows;
    rows.reserve(entries.size());
    for (const Entry& entry : entries) rows.push_back({std::string(entry.id), entry.place});
    return rows;
  });
}

void BoardEntries::RemoveRows(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    ReplaceVisible(row.id, row.place, std::nullopt, "");
    NotePresence(MemberOfId(board_.options.ties, row.id), false);
  }
}

void BoardEntries::ApplyCap() {
  const uint64_t cap = board_.options.cap;
  if (cap == 0) return;
  const uint64_t size = draft_.Size(tree());
  if (size > cap) RemoveRows(Rows(cap, size - cap));
}

void BoardEntries::DropIfEmpty() {
  if (!board_.options.drop_when_empty || draft_.Size(tree()) > 0) return;
  if (draft_.HasRecordIn(PrefixRange(OwnedKey(board_.id, Owned::kHiddenEntry)))) return;
  DiscardBoard(draft_, board_.name, *PeekBoard(draft_, board_.name));
}

}  // namespace ladder::detail
