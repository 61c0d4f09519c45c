// SegmentStore::Repager, which converts a store of version 1, and rids pages of erased ids.
#include <utility>

#include "format/stored_node.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

constexpr uint64_t kWorkOfALookup = 64;

}  // namespace

struct SegmentStore::Repager::Segment {
  KeyRange sort_keys;
  uint64_t count = 0;
};

bool SegmentStore::Repager::Step() {
  HeaderCache::Update update(store_.headers_);
  PageWriter writer(store_.database_, TableWriter::Threads::kOne);
  work_ = 0;
  has_written_ = false;
  bool more = true;
  {
    const Snapshot snapshot(store_.database_);
    while (work_ < step_entries_ && (more = tree_ || FindTree(snapshot))) {
      work_ += kWorkOfALookup;
      update.Forget(tree_);
      const Result<bool> goes_on = Guard([&] { return RewriteNode(snapshot, writer); });
      if (goes_on.status().code() != Code::kDamaged) Check(goes_on.status());
      if (damage_.ok()) damage_ = goes_on.status();
      if (!goes_on.ok() || !*goes_on) tree_ = {};
    }
  }
  if (has_written_) store_.database_.WriteImage({}, writer.tables());
  update.Landed();
  return more;
}

bool SegmentStore::Repager::FindTree(const Snapshot& snapshot) {
  const Scanner scan = snapshot.Scan(
      Family::kRecords, {next_root_, PrefixRange(RecordKey(RecordKind::kCountNode)).end});
  if (!scan.Valid()) return false;
  ByteReader key(scan.key().substr(1), "a count node's key");
  tree_ = ReadTreePrefix(key);
  from_.clear();
  next_root_ = PrefixRange(RecordKey(RecordKind::kCountNode, tree_)).end;
  return true;
}

// Returns false at the end of the tree.
bool SegmentStore::Repager::RewriteNode(const Snapshot& snapshot, PageWriter& writer) {
  // The garbage collector may be deleting it, or have done so since the last step.
  if (snapshot.Record(RecordKey(RecordKind::kGarbage, tree_)) ||
      !snapshot.Record(NodeKey(tree_, kRootNodeId))) {
    return false;
  }
  if (scope_ == Scope::kVersion1 && snapshot.Get(family(), PageKey(PagePart::kHeader, tree_, {}))) {
    return false;
  }
  for (const Segment& segment : SegmentsFrom(snapshot, tree_, from_)) {
    Rewrite(snapshot, segment, writer);
    from_ = segment.sort_keys.end;
  }
  return !from_.empty();
}

// The segment that holds `key`, and the later ones of its node.
std::vector<SegmentStore::Repager::Segment> SegmentStore::Repager::SegmentsFrom(
    const Snapshot& snapshot, TreeId tree, std::string_view key) {
  Segment above;
  std::optional<int> level;
  for (uint64_t id = kRootNodeId;;) {
    const StoredNode node = DecodeNode(tree, snapshot.Record(NodeKey(tree, id)).value_or(""));
    if (node.level != level.value_or(node.level)) {
      Fail(Code::kDamaged, "a count node disagrees with its parent");
    }
    std::vector<Segment> parts;
    for (auto child = node.children.begin(); child != node.children.end(); ++child) {
      const std::string& lower = child->boundary.empty() ? above.sort_keys.begin : child->boundary;
      const std::string& upper =
          child + 1 == node.children.end() ? above.sort_keys.end : child[1].boundary;
      if (!upper.empty() && upper <= lower) Fail(Code::kDamaged, "a count node is out of order");
      if (!upper.empty() && upper <= key) continue;
      if (parts.empty()) id = child->node_id;
      parts.push_back({{lower, upper}, child->count});
    }
    if (node.level == 0) return parts;
    above = std::move(parts.front());
    level = node.level - 1;
  }
}

// It writes nothing until it has read everything.
void SegmentStore::Repager::Rewrite(const Snapshot& snapshot, const Segment& segment,
                                    PageWriter& writer) {
  const auto& [lower, upper] = segment.sort_keys;
  work_ += kWorkOfALookup;
  // There are several where a merge met the end of the converted part.
  HeaderRun old;
  for (Scanner scan = snapshot.Scan(family(), {PageKeyAfter(PagePart::kHeader, tree_, lower),
                                               PageKey(PagePart::kHeader, tree_, upper) + '\0'});
       scan.Valid(); scan.Next()) {
    old.Add(scan.key(), scan.value());
  }
  const PageHeader last = old.size() > 0 ? old.Header(old.size() - 1) : PageHeader{.upper = lower};
  const bool is_paged = old.size() > 0 && last.upper == upper;
  const bool is_clean = last.delta.empty() || last.page_checksum == 0;
  if (is_paged && old.size() == 1 && (is_clean || scope_ == Scope::kVersion1)) return;

  std::pmr::monotonic_buffer_resource memory;
  Rows rows(&memory);
  for (Scan scan(snapshot, tree_, segment.sort_keys); scan.Valid(); scan.Next()) {
    if (rows.size() == segment.count) Fail(Code::kDamaged, "a segment holds more than its count");
    rows.push_back(KeepRow(scan.entry(), memory));
  }
  if (rows.size() != segment.count) Fail(Code::kDamaged, "a segment holds less than its count");

  work_ += rows.size();
  has_written_ = true;
  for (std::size_t i = 0; i + (is_paged ? 1 : 0) < old.size(); ++i) {
    writer.Delete(tree_, old.Header(i));
  }
  writer.PutSegment(tree_, lower, upper, rows, is_paged ? last.page_checksum : 0);
  if (is_paged) return;
  for (const Entry& row : std::span(rows).subspan(RowsBefore(tree_, rows, last.upper))) {
    writer.ChangeVersion1Key({TreeKey(tree_, SortKey(tree_, row.id, row.value)), std::nullopt});
  }
}

}  // namespace ladder::detail
