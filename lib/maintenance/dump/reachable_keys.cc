#include "maintenance/dump/reachable_keys.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "format/catalog.h"
#include "format/stored_node.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

// Which of RangesOfTree lie in the family, in the order of their keys.
std::vector<std::size_t> RangeIndexesIn(Family family) {
  const auto ranges = RangesOfTree(TreeId());
  std::vector<std::size_t> indexes;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (ranges[i].family == family) indexes.push_back(i);
  }
  std::ranges::sort(indexes, {}, [&](std::size_t i) { return ranges[i].range.begin; });
  return indexes;
}

// Zero for any record but the root of a count tree.
uint64_t EntriesCountedBy(const StoredPair& record) {
  if (!IsRecordOf(RecordKind::kCountNode, record.key)) return 0;
  ByteReader key(record.key.substr(1), "a count node's key");
  const TreeId tree = ReadTreePrefix(key);
  if (key.Ordered() != kRootNodeId) return 0;
  uint64_t entries = 0;
  for (const StoredChild& child : DecodeNode(tree, record.value).children) entries += child.count;
  return entries;
}

}  // namespace

ReachableKeys::ReachableKeys(const Snapshot& snapshot, ProgressMeter& progress)
    : snapshot_(snapshot), progress_(progress) {
  const auto mark = snapshot.Record(RecordKey(RecordKind::kMark));
  if (!mark) Fail(Code::kDamaged, "the checkpoint mark is missing");
  counters_ = DecodeMark(*mark);
  for (Scanner scan = snapshot.Scan(Family::kRecords, PrefixRange(RecordKey(RecordKind::kGarbage)));
       scan.Valid(); scan.Next()) {
    ByteReader key(scan.key().substr(1), "a garbage record");
    dead_trees_.push_back(ReadTreePrefix(key));
  }
}

void ReachableKeys::VisitRecords(const Visitor& visit) {
  progress_.Begin("copying records", 0);
  Visit(Family::kRecords, [&](const StoredPair& record) {
    if (IsRecordOf(RecordKind::kMark, record.key) || IsRecordOf(RecordKind::kGarbage, record.key)) {
      return;
    }
    counted_entries_ += EntriesCountedBy(record);
    if (IsRecordOf(RecordKind::kMetadata, record.key)) ++metadata_records_;
    visit(record);
  });
}

void ReachableKeys::VisitEntries(Family family, const Visitor& visit) {
  const bool members = family == Family::kMembers;
  progress_.Begin(members ? "copying members" : "copying the order", counted_entries_);
  SegmentStore::Census found;
  Visit(family, [&](const StoredPair& entry) {
    if (members) {
      ++found.entries;
      // A member's value begins with its flags.
      if (!entry.value.empty() && (entry.value[0] & EntryValue::kHasMetadata) != 0)
        ++found.with_metadata;
    } else {
      SegmentStore::Count(entry.value, found);
    }
    visit(entry);
  });
  const auto require = [&](uint64_t expected, const char* what, uint64_t actual) {
    if (actual == expected) return;
    Fail(Code::kDamaged, "the store counts " + std::to_string(expected) + what + " and has " +
                             std::to_string(actual) + (members ? " members" : " in its order") +
                             ": verify and repair it");
  };
  require(counted_entries_, " entries", found.entries);
  require(metadata_records_, " entries with metadata", found.with_metadata);
}

// Scans the gaps between dead trees, which are never read, however large.
void ReachableKeys::Visit(Family family, const Visitor& visit) {
  const auto visit_range = [&](const KeyRange& range) {
    for (Scanner scan = snapshot_.Scan(family, range); scan.Valid(); scan.Next()) {
      visit({family, scan.key(), scan.value()});
      progress_.Step();
    }
  };
  std::string begin;
  for (const std::size_t index : RangeIndexesIn(family)) {
    for (const TreeId tree : dead_trees_) {
      KeyRange dead = RangesOfTree(tree)[index].range;
      visit_range({std::exchange(begin, std::move(dead.end)), std::move(dead.begin)});
    }
  }
  visit_range({begin, {}});
}

}  // namespace ladder::detail
