#include "engine/backlog.h"

#include <algorithm>

#include "format/catalog.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kLargestBacklogChunk = 256 << 10;

void PutOptionalValue(std::string& out, TreeId tree, const std::optional<EntryValue>& place) {
  PutByte(out, place ? 1 : 0);
  if (place) PutEntryValue(out, tree, *place);
}

std::optional<EntryValue> ReadOptionalValue(ByteReader& in, TreeId tree) {
  return in.Byte() != 0 ? std::optional(ReadEntryValue(in, tree)) : std::nullopt;
}

// Calls `visit` with the oldest and the newest mutation of each key.
template <typename Visit>
void ForEachKey(SortBuffer& history, Visit visit) {
  history.Sort();
  for (std::size_t i = 0; i < history.size();) {
    const Mutation oldest = history[i];
    Mutation newest = oldest;
    for (++i; i < history.size(); ++i) {
      const Mutation next = history[i];
      if (next.key != oldest.key) break;
      newest = next;
    }
    visit(oldest, newest);
  }
}

// An anonymous entry may have the sort key of the member that it replaces, and then it wins.
void DropReplacedDeletes(SortBuffer& order) {
  SortBuffer kept;
  ForEachKey(order, [&](const Mutation& oldest, const Mutation& newest) {
    kept.Add(newest.key, newest.value ? newest.value : oldest.value);
  });
  order = std::move(kept);
}

// The history maps each member key to the places before and after one change.
void AddEntries(SortBuffer history, Image& image) {
  image[Family::kMembers].Reserve(history.size());
  image[Family::kOrder].Reserve(2 * history.size());
  std::string old_key;
  std::string new_key;
  std::string value;
  bool any_anonymous = false;
  ForEachKey(history, [&](const Mutation& oldest, const Mutation& newest) {
    ByteReader key(oldest.key, "a member key");
    const TreeId tree = ReadTreePrefix(key);
    const std::string_view id = key.Rest();
    const std::string_view prefix = oldest.key.substr(0, oldest.key.size() - id.size());
    ByteReader first(*oldest.value, "a change");
    ByteReader last(*newest.value, "a change");
    const std::optional<EntryValue> before = ReadOptionalValue(first, tree);
    ReadOptionalValue(last, tree);
    const std::optional<EntryValue> after = ReadOptionalValue(last, tree);
    if (before == after) return;

    new_key.clear();
    if (after) {
      any_anonymous |= after->anonymous();
      value.clear();
      PutEntryValue(value, tree, *after);
      image[Family::kMembers].Add(oldest.key, value);
      value.clear();
      PutOrderValue(value, tree, {id, *after});
      image[Family::kOrder].Add(new_key.append(prefix).append(SortKey(tree, id, *after)), value);
    } else {
      image[Family::kMembers].Add(oldest.key, std::nullopt);
    }
    if (before && old_key.assign(prefix).append(SortKey(tree, id, *before)) != new_key) {
      image[Family::kOrder].Add(old_key, std::nullopt);
    }
  });
  if (any_anonymous) DropReplacedDeletes(image[Family::kOrder]);
}

}  // namespace

void Backlog::Append(const JournalBatch& record, std::string_view encoded) {
  const std::size_t needed = encoded.size() + kWordBytes;
  if (chunks_.empty() || chunks_.back().size() + needed > chunks_.back().capacity()) {
    chunks_.emplace_back().reserve(
        std::max(needed, std::min(journal_bytes_, kLargestBacklogChunk)));
  }
  PutString(chunks_.back(), encoded);
  journal_bytes_ += encoded.size();
  entry_changes_ += record.entries.size();
  record_changes_ += record.records.size();
  counters_ = record.counters;
  has_garbage_ |= std::ranges::any_of(record.records, [](const RecordChange& change) {
    return IsRecordOf(RecordKind::kGarbage, change.key);
  });
}

std::size_t Backlog::weight() const {
  constexpr std::size_t kCopies = 4;
  constexpr std::size_t kBytesToSortAChange = 160;
  return kCopies * journal_bytes_ + kBytesToSortAChange * (entry_changes_ + record_changes_);
}

Image Backlog::TakeImage(std::vector<NodeImage> nodes) {
  SortBuffer entry_history;
  SortBuffer record_history;
  entry_history.Reserve(entry_changes_);
  JournalBatch record;
  std::string key;
  std::string places;
  for (std::string& kept : chunks_) {
    const std::string chunk = std::move(kept);
    for (ByteReader in(chunk, "the backlog"); !in.done();) {
      DecodeJournalBatch(in.String(), record);
      for (const EntryChange& change : record.entries) {
        key.clear();
        PutTreePrefix(key, change.tree);
        places.clear();
        PutOptionalValue(places, change.tree, change.before);
        PutOptionalValue(places, change.tree, change.after);
        entry_history.Add(key.append(change.id), places);
      }
      for (const RecordChange& change : record.records)
        record_history.Add(change.key, change.value);
    }
  }

  Image image;
  AddEntries(std::move(entry_history), image);
  SortBuffer& records = image[Family::kRecords];
  ForEachKey(record_history, [&](const Mutation& /*oldest*/, const Mutation& newest) {
    records.Add(newest.key, newest.value);
  });
  for (; !nodes.empty(); nodes.pop_back()) records.Add(nodes.back().key, nodes.back().value);
  records.Add(RecordKey(RecordKind::kMark), EncodeMark(counters_));
  // The members came out of their history in order.
  records.Sort();
  image[Family::kOrder].Sort();
  return image;
}

}  // namespace ladder::detail
