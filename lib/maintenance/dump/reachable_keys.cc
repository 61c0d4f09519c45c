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

// No tree for any record but the root of a count tree.
TreeId TreeOfRoot(std::string_view record_key) {
  if (!IsRecordOf(RecordKind::kCountNode, record_key)) return {};
  ByteReader key(record_key.substr(1), "a count node's key");
  const TreeId tree = ReadTreePrefix(key);
  return key.Ordered() == kRootNodeId ? tree : TreeId();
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
    if (const TreeId tree = TreeOfRoot(record.key)) {
      live_trees_.push_back(tree);
      for (const StoredChild& child : DecodeNode(tree, record.value).children) {
        expected_.entries += child.count;
      }
    }
    if (IsRecordOf(RecordKind::kBoard, record.key)) {
      // A backup copies even a board that cannot be read.
      const Result<BoardRecord> board = Guard([&] { return DecodeBoard(record.value); });
      if (board.ok()) side_trees_.insert(board->trees.sides.begin(), board->trees.sides.end());
    }
    if (IsRecordOf(RecordKind::kMetadata, record.key)) ++expected_.with_metadata;
    visit(record);
  });
}

void ReachableKeys::Census::Count(uint8_t flags) {
  ++entries;
  if ((flags & EntryValue::kHasMetadata) != 0) ++with_metadata;
}

void ReachableKeys::VisitMembers(const Visitor& visit) {
  progress_.Begin("copying members", expected_.entries);
  Census found;
  Visit(Family::kMembers, [&](const StoredPair& member) {
    ByteReader key(member.key, "a member key");
    // A member's value begins with its flags.
    found.Count(member.value.empty() || side_trees_.contains(ReadTreePrefix(key))
                    ? 0
                    : static_cast<uint8_t>(member.value[0]));
    visit(member);
  });
  RequireWhole(found, " members");
}

void ReachableKeys::VisitOrder(const std::function<void(TreeId, const Entry&)>& visit) {
  progress_.Begin("copying the order", expected_.entries);
  Census found;
  for (const TreeId tree : live_trees_) {
    for (SegmentStore::Scan scan(snapshot_, tree); scan.Valid(); scan.Next()) {
      found.Count(side_trees_.contains(tree) ? 0 : scan.entry().value.flags);
      visit(tree, scan.entry());
      progress_.Step();
    }
  }
  RequireWhole(found, " in its order");
}

void ReachableKeys::RequireWhole(const Census& found, const char* where) const {
  const auto require = [&](uint64_t expected, const char* what, uint64_t actual) {
    if (actual == expected) return;
    Fail(Code::kDamaged, "the store counts " + std::to_string(expected) + what + " and has " +
                             std::to_string(actual) + where + ": verify and repair it");
  };
  require(expected_.entries, " entries", found.entries);
  require(expected_.with_metadata, " entries with metadata", found.with_metadata);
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
