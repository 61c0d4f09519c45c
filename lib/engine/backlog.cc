#include "engine/backlog.h"

#include <algorithm>

#include "format/catalog.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kLargestBacklogChunk = 256 << 10;

void PutOptionalValue(std::string& out, TreeId tree, const std::optional<EntryValue>& value) {
  PutByte(out, value ? 1 : 0);
  if (value) PutEntryValue(out, tree, *value);
}

std::optional<EntryValue> ReadOptionalValue(ByteReader& in, TreeId tree) {
  return in.Byte() != 0 ? std::optional(ReadEntryValue(in, tree)) : std::nullopt;
}

// The history maps each member key to the values before and after one change.
void AddEntries(SortBuffer history, Image& image) {
  image[Family::kMembers].Reserve(history.size());
  SegmentStore::Changes order(image, history.size());
  std::string value;
  history.SortAndVisitKeys([&](const Mutation& oldest, const Mutation& newest) {
    ByteReader key(oldest.key, "a member key");
    const TreeId tree = ReadTreePrefix(key);
    const std::string_view id = key.Rest();

    ByteReader first(*oldest.value, "a change");
    ByteReader last(*newest.value, "a change");
    const std::optional<EntryValue> before = ReadOptionalValue(first, tree);
    ReadOptionalValue(last, tree);
    const std::optional<EntryValue> after = ReadOptionalValue(last, tree);
    if (before == after) return;

    value.clear();
    if (after) PutEntryValue(value, tree, *after);
    image[Family::kMembers].Add(oldest.key,
                                after ? std::optional<std::string_view>(value) : std::nullopt);
    order.Add(tree, id, before, after);
  });
  order.Finish();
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
  std::string values;
  for (std::string& kept : chunks_) {
    const std::string chunk = std::move(kept);
    for (ByteReader in(chunk, "the backlog"); !in.done();) {
      DecodeJournalBatch(in.String(), record);
      for (const EntryChange& change : record.entries) {
        key.clear();
        PutTreePrefix(key, change.tree);
        values.clear();
        PutOptionalValue(values, change.tree, change.before);
        PutOptionalValue(values, change.tree, change.after);
        entry_history.Add(key.append(change.id), values);
      }
      for (const RecordChange& change : record.records)
        record_history.Add(change.key, change.value);
    }
  }

  Image image;
  AddEntries(std::move(entry_history), image);
  SortBuffer& records = image[Family::kRecords];
  record_history.SortAndVisitKeys([&](const Mutation& /*oldest*/, const Mutation& newest) {
    records.Add(newest.key, newest.value);
  });
  for (; !nodes.empty(); nodes.pop_back()) records.Add(nodes.back().key, nodes.back().value);
  records.Add(RecordKey(RecordKind::kMark), EncodeMark(counters_));
  // The members came out of their history in order.
  records.Sort();

  return image;
}

}  // namespace ladder::detail
