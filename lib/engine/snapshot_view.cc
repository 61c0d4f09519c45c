#include "engine/snapshot_view.h"

#include <algorithm>

#include "storage/segment_store.h"

namespace ladder::detail {

std::optional<std::string_view> SnapshotView::Record(std::string_view key) {
  std::optional<std::string> value = snapshot_.Record(key);
  if (!value) return std::nullopt;
  return lent_.emplace_back(std::move(*value));
}

bool SnapshotView::CopyRecord(std::string_view key, std::string& value) {
  std::optional<std::string> found = snapshot_.Record(key);
  const bool present = found.has_value();
  value = std::move(found).value_or("");
  return present;
}

const StoredNode& SnapshotView::NodeOf(TreeId tree, uint64_t id) {
  if (const auto known = nodes_.find({tree, id}); known != nodes_.end()) return known->second;
  const std::optional<std::string> bytes = snapshot_.Record(NodeKey(tree, id));
  if (!bytes && id != kRootNodeId) Fail(Code::kDamaged, "a count node is missing");
  return nodes_[{tree, id}] =
             bytes ? DecodeNode(tree, *bytes) : StoredNode{.children = {StoredChild{}}};
}

template <typename IsPassed>
SnapshotView::Segment SnapshotView::Descend(TreeId tree, const IsPassed& is_passed) {
  Segment segment;
  for (const StoredNode* node = &NodeOf(tree, kRootNodeId);;) {
    auto child = node->children.begin();
    while (child + 1 != node->children.end() &&
           is_passed(segment.entries_before + child->count, child[1].boundary)) {
      segment.entries_before += child->count;
      segment.lower_bound = (++child)->boundary;
    }
    if (node->level == 0) return segment;
    const StoredNode& next = NodeOf(tree, child->node_id);
    if (next.level + 1 != node->level)
      Fail(Code::kDamaged, "a count node disagrees with its parent");
    node = &next;
  }
}

uint64_t SnapshotView::Size(TreeId tree) {
  uint64_t size = 0;
  for (const StoredChild& child : NodeOf(tree, kRootNodeId).children) size += child.count;
  return size;
}

std::optional<EntryValue> SnapshotView::Find(TreeId tree, std::string_view id) {
  const std::optional<std::string> value = snapshot_.Get(Family::kMembers, TreeKey(tree, id));
  return value ? std::optional(DecodeEntryValue(tree, *value)) : std::nullopt;
}

uint64_t SnapshotView::CountBefore(TreeId tree, std::string_view key) {
  const Segment segment =
      Descend(tree, [&](uint64_t /*end*/, std::string_view next) { return next <= key; });
  uint64_t before = segment.entries_before;
  const KeyRange earlier{std::string(segment.lower_bound), std::string(key)};
  for (SegmentStore::Scan scan(snapshot_, tree, earlier, /*is_short=*/true); scan.Valid();
       scan.Next()) {
    ++before;
  }
  return before;
}

std::optional<uint64_t> SnapshotView::Rows(TreeId tree, uint64_t offset, std::size_t count,
                                           EntryList& rows) {
  const uint64_t size = Size(tree);
  if (offset >= size) return std::nullopt;
  const uint64_t end = offset + std::min<uint64_t>(count, size - offset);
  const Segment segment =
      Descend(tree, [&](uint64_t passed, std::string_view /*next*/) { return passed <= offset; });
  SegmentStore::Scan scan(snapshot_, tree, {std::string(segment.lower_bound), {}},
                          /*is_short=*/true);
  for (uint64_t at = segment.entries_before; at < end; ++at, scan.Next()) {
    if (!scan.Valid()) Fail(Code::kDamaged, "the order holds fewer entries than are counted");
    if (at < offset) continue;
    const Entry& entry = scan.entry();
    rows.push_back({lent_.emplace_back(entry.id), entry.value});
  }
  return std::nullopt;
}

}  // namespace ladder::detail
