#include "engine/backlog.h"

#include <algorithm>
#include <array>

#include "format/catalog.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kLargestBacklogChunk = 256 << 10;

// It goes before a new member's first value, which is never empty.
constexpr std::string_view kWasAbsent;

void AddMembers(std::span<const EntryChange> changes, SortBuffer& members, std::string& bytes) {
  for (const EntryChange& change : changes) {
    bytes.clear();
    PutTreePrefix(bytes, change.tree);
    const std::size_t key_bytes = bytes.append(change.id).size();
    if (change.after) PutEntryValue(bytes, change.tree, *change.after);
    const std::string_view key(bytes.data(), key_bytes);
    const std::string_view value = std::string_view(bytes).substr(key_bytes);
    if (!change.before) members.Add(key, kWasAbsent);
    members.Add(key, change.after ? std::optional(value) : std::nullopt);
  }
}

}  // namespace

void Backlog::Append(const JournalBatch& record, std::string_view encoded) {
  const std::size_t needed = encoded.size() + kWordBytes;
  if (chunks_.empty() || chunks_.back().size() + needed > chunks_.back().capacity()) {
    chunks_.emplace_back().reserve(
        std::max(needed, std::min(journal_bytes_, kLargestBacklogChunk)));
  }
  std::array<char, kMaxVarintBytes> size;
  chunks_.back().append(size.data(), StoreVarint(size.data(), encoded.size())).append(encoded);
  journal_bytes_ += encoded.size();
  entry_changes_ += record.entries.size();
  new_entries_ += std::ranges::count_if(record.entries,
                                        [](const EntryChange& change) { return !change.before; });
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
  Image image;
  SortBuffer& members = image[Family::kMembers];
  SortBuffer& records = image[Family::kRecords];
  members.Reserve(entry_changes_ + new_entries_);
  SegmentStore::Changes order(image, entry_changes_);
  JournalBatch record;
  std::string scratch;
  for (Chunk& kept : chunks_) {
    const Chunk chunk = std::move(kept);
    for (ByteReader in({chunk.data(), chunk.size()}, "the backlog"); !in.done();) {
      DecodeJournalBatch(in.String(), record);
      AddMembers(record.entries, members, scratch);
      order.Add(record.entries);
      for (const RecordChange& change : record.records) records.Add(change.key, change.value);
    }
  }
  for (; !nodes.empty(); nodes.pop_back()) records.Add(nodes.back().key, nodes.back().value);
  records.Add(RecordKey(RecordKind::kMark), EncodeMark(counters_));

  members.SortAndKeepNewest([](const Mutation& oldest, const Mutation& newest) {
    return oldest.value == kWasAbsent && !newest.value;
  });
  order.Finish();
  records.SortAndKeepNewest();
  return image;
}

}  // namespace ladder::detail
