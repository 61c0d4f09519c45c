#include "storage/page_updater.h"

#include <algorithm>
#include <utility>

#include "format/stored_node.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kUpdaterScratchBytes = 96 << 10;

// A tree whose entries all came and went within one checkpoint has a root, and still no header.
bool HasMoreThanAnEmptySegment(Database& database, TreeId tree) {
  std::optional<uint8_t> parent_level;
  for (uint64_t id = kRootNodeId;;) {
    const std::optional<std::string> bytes = database.Get(Family::kRecords, NodeKey(tree, id));
    if (!bytes) return false;
    const StoredNode node = DecodeNode(tree, *bytes);
    if (parent_level && node.level >= *parent_level) FailBrokenOrder();
    if (node.children.size() > 1 || node.children[0].count > 0) return true;
    if (node.level == 0) return false;
    parent_level = node.level;
    id = node.children[0].node_id;
  }
}

}  // namespace

void PageUpdater::Cursor::Look(std::string_view prefix) {
  current.reset();
  if (next == list.size()) return;
  const Mutation change = list[next];
  if (change.key.starts_with(prefix)) current = {change.key.substr(prefix.size()), change.value};
}

PageUpdater::PageUpdater(Database& database, HeaderCache& headers, TreeShape shape,
                         const SortBuffer& entries, const SortBuffer& boundaries)
    : database_(database),
      headers_(headers),
      update_(headers),
      shape_(shape),
      writer_(database, TableWriter::Threads::kOne),
      entries_{entries},
      boundaries_{boundaries},
      scratch_(kUpdaterScratchBytes),
      memory_(scratch_.data(), scratch_.size()) {}

void PageUpdater::WriteWith(const Image& image) {
  while (true) {
    std::optional<std::string_view> first;
    for (const Cursor* cursor : {&entries_, &boundaries_}) {
      if (cursor->next == cursor->list.size()) continue;
      const std::string_view key = cursor->list[cursor->next].key;
      first = std::min(key, first.value_or(key));
    }
    if (!first) break;
    ByteReader key(*first, "a change of the order");
    tree_ = ReadTreePrefix(key);
    prefix_ = TreeKey(tree_);
    entries_.Look(prefix_);
    boundaries_.Look(prefix_);
    UpdateTree();
  }
  database_.WriteImage(image, writer_.tables());
  update_.Landed();
}

void PageUpdater::Advance(Cursor& cursor) {
  ++cursor.next;
  cursor.Look(prefix_);
}

void PageUpdater::UpdateTree() {
  while (entries_.current || boundaries_.current) {
    // A boundary concerns the segment that ends at it or after it.
    const bool boundary_first =
        boundaries_.current &&
        (!entries_.current || boundaries_.current->key <= entries_.current->key);
    const std::optional<StoredSegment> segment =
        TakeSegment(boundary_first ? PageKey(PagePart::kHeader, tree_, boundaries_.current->key)
                                   : PageKeyAfter(PagePart::kHeader, tree_, entries_.current->key));
    if (!segment) break;
    UpdateSegment(*segment);
  }
  if (run_) KeepUpTo(run_->size());
  CacheKept();
  run_.reset();
  if (!entries_.current && !boundaries_.current) return;

  const bool has_header =
      static_cast<bool>(headers_.ReadOne(tree_, PageKeyAfter(PagePart::kHeader, tree_, {})));
  if (database_.is_converting() && (has_header || HasMoreThanAnEmptySegment(database_, tree_))) {
    // The rest of the tree is as version 1 stored it, and only count nodes have its boundaries.
    while (boundaries_.current) Advance(boundaries_);
    for (; entries_.current; Advance(entries_)) {
      writer_.ChangeVersion1Key(entries_.list[entries_.next]);
    }
    return;
  }
  // A new tree has one empty segment.
  if (has_header) FailBrokenOrder();
  UpdateSegment({});
  CacheKept();
}

std::optional<PageUpdater::StoredSegment> PageUpdater::TakeSegment(const std::string& key) {
  if (!run_ || run_->Key(run_->size() - 1) < key) {
    // Before anything of the next run is replaced.
    HeaderCache::Run next = headers_.Find(tree_, key);
    if (!next) return std::nullopt;
    if (run_) {
      KeepUpTo(run_->size());
      if (run_->Header(run_->size() - 1).upper != next->Header(0).lower) CacheKept();
    }
    run_ = std::move(next);
    position_ = 0;
  }
  std::size_t index = position_;
  while (run_->Key(index) < key) ++index;
  KeepUpTo(index);
  return StoredSegment{run_, run_->Header(position_++)};
}

void PageUpdater::UpdateSegment(const StoredSegment& segment) {
  memory_.release();
  const PageHeader& header = segment.header;
  for (const Cursor* cursor : {&entries_, &boundaries_}) {
    if (cursor->current && cursor->current->key < header.lower) FailBrokenOrder();
  }
  std::vector<StoredSegment> joined = {segment};
  std::vector<std::string_view> cuts;
  for (; boundaries_.current; Advance(boundaries_)) {
    const auto [boundary, added] = *boundaries_.current;
    const std::string_view upper = joined.back().header.upper;
    if (!upper.empty() && boundary > upper) break;
    if (added && boundary != upper) cuts.push_back(boundary);
    if (added || boundary != upper) continue;
    if (auto next = TakeSegment(PageKeyAfter(PagePart::kHeader, tree_, upper))) {
      if (next->header.lower != upper) FailBrokenOrder();
      joined.push_back(std::move(*next));
    }
  }
  const Rows changes = TakeChanges(joined.back().header.upper);
  if (joined.size() == 1 && cuts.empty() && header.page_checksum != 0) {
    const Rows delta = MergeRows(tree_, DecodeRows(tree_, header.delta, memory_), changes,
                                 Removals::kKeep, memory_);
    if (delta.size() <= shape_.most_changes(header.page_checksum)) {
      const auto [key, value] = writer_.PutDelta(tree_, header, delta);
      return Keep(key, *value);
    }
  }
  Recut(joined, cuts, changes);
}

Rows PageUpdater::TakeChanges(std::string_view upper) {
  Rows changes(&memory_);
  for (; entries_.current && (upper.empty() || entries_.current->key < upper); Advance(entries_)) {
    changes.push_back(RowOfChange(tree_, entries_.current->key, entries_.current->value));
  }
  return changes;
}

void PageUpdater::Recut(const std::vector<StoredSegment>& old,
                        const std::vector<std::string_view>& cuts, const Rows& changes) {
  Rows stored(&memory_);
  for (const auto& [run, header] : old) {
    std::optional<std::string> page;
    if (header.page_checksum != 0) {
      page = database_.Get(Family::kOrder, PageKey(PagePart::kPage, tree_, header.upper));
    }
    const std::optional<Rows> rows = RowsOfSegment(tree_, header, page.value_or(""), memory_);
    if (!rows) FailBrokenOrder();
    stored.insert(stored.end(), rows->begin(), rows->end());
  }
  const Rows merged = MergeRows(tree_, stored, changes, Removals::kApply, memory_);

  std::span<const Entry> rest = merged;
  std::string_view lower = old.front().header.lower;
  auto gone = old.begin();
  for (std::size_t i = 0; i <= cuts.size(); ++i) {
    const bool is_last = i == cuts.size();
    const std::string_view upper = is_last ? old.back().header.upper : cuts[i];
    for (; gone + 1 != old.end() && (is_last || gone->header.upper < upper); ++gone) {
      writer_.Delete(tree_, gone->header);
    }
    const std::size_t count = is_last ? rest.size() : RowsBefore(tree_, rest, upper);
    const auto [key, value] = writer_.PutSegment(tree_, lower, upper, rest.first(count),
                                                 is_last ? old.back().header.page_checksum : 0);
    Keep(key, *value);
    rest = rest.subspan(count);
    lower = upper;
  }
}

void PageUpdater::Keep(std::string_view key, std::string_view value) {
  kept_.Add(key, value);
  if (kept_.is_full()) CacheKept();
}

void PageUpdater::KeepUpTo(std::size_t end) {
  for (; position_ < end; ++position_) Keep(run_->Key(position_), run_->Value(position_));
}

void PageUpdater::CacheKept() {
  if (kept_.size() > 0) update_.Replace(tree_, std::exchange(kept_, {}));
}

}  // namespace ladder::detail
