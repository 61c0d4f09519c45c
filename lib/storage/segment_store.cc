#include "storage/segment_store.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "storage/page_updater.h"

namespace ladder::detail {

namespace {

void EncodeOrderEntry(TreeId tree, const Entry& entry, std::string& key, std::string& value) {
  key.clear();
  PutTreePrefix(key, tree);
  key.append(SortKey(tree, entry.id, entry.value));
  value.clear();
  PutOrderValue(value, tree, entry);
}

}  // namespace

SegmentStore::Changes::Changes(Image& image, std::size_t entry_changes) : keys_(image[family()]) {
  keys_.Reserve(2 * entry_changes);
}

// Removals first, because an anonymous entry may take the sort key of the member that it replaces.
void SegmentStore::Changes::Add(std::span<const EntryChange> changes) {
  for (const EntryChange& change : changes) {
    if (!change.before) continue;
    key_.clear();
    PutTreePrefix(key_, change.tree);
    keys_.Add(key_.append(SortKey(change.tree, change.id, *change.before)), std::nullopt);
  }
  for (const EntryChange& change : changes) {
    if (!change.after) continue;
    EncodeOrderEntry(change.tree, {change.id, *change.after}, key_, value_);
    keys_.Add(key_, value_);
  }
}

void SegmentStore::Changes::Finish() {
  keys_.SortAndKeepNewest(
      [](const Mutation& oldest, const Mutation& newest) { return oldest.value && !newest.value; });
}

SegmentStore::Writer::Writer(Database& database, TreeShape shape)
    : database_(database),
      shape_(shape),
      pages_(database, TableWriter::Threads::kOne),
      nodes_(database, Family::kRecords) {}

void SegmentStore::Writer::Add(TreeId tree, const Entry& entry) {
  std::string key;
  std::string value;
  EncodeOrderEntry(tree, entry, key, value);
  AddStored(key, value);
}

void SegmentStore::Writer::AddStored(std::string_view key, std::string_view value) {
  if (key == previous_key_) Fail(Code::kDamaged, "two members have the same position");
  previous_key_ = key;
  ByteReader in(key, "an order key");
  if (const TreeId tree = ReadTreePrefix(in); tree != tree_) {
    EndTree();
    tree_ = tree;
    builder_.emplace(
        tree, shape_, [this](uint64_t count, std::string_view upper) { EndSegment(count, upper); },
        [this](uint64_t id, const StoredNode& node) {
          nodes_.Add({NodeKey(tree_, id), EncodeNode(node)});
        });
  }
  const std::string_view sort_key = in.Rest();
  PutString(unwritten_, sort_key);
  PutString(unwritten_, value);
  builder_->Add(sort_key);
}

void SegmentStore::Writer::EndSegment(uint64_t count, std::string_view upper) {
  ByteReader in(unwritten_, "a new segment");
  std::vector<Entry> rows(count);
  for (Entry& row : rows) {
    const std::string_view sort_key = in.String();
    row = DecodeOrderEntry(tree_, sort_key, in.String());
  }
  pages_.PutSegment(tree_, lower_, upper, rows);
  unwritten_.erase(0, unwritten_.size() - in.remaining());
  lower_ = upper;
}

void SegmentStore::Writer::EndTree() {
  constexpr std::size_t kMostBytesOfRoots = 4 << 20;
  SortBuffer& roots = roots_[Family::kRecords];
  if (builder_) roots.Add(NodeKey(tree_, kRootNodeId), EncodeNode(builder_->Finish()));
  if (roots.bytes() >= kMostBytesOfRoots) database_.WriteImage(std::exchange(roots_, {}));
}

void SegmentStore::Writer::Finish() {
  EndTree();
  std::vector<TableWriter*> tables = {&nodes_};
  std::ranges::copy(pages_.tables(), std::back_inserter(tables));
  database_.Ingest(tables);
  if (!roots_[Family::kRecords].empty()) database_.WriteImage(roots_);
}

void SegmentStore::Sorter::Add(TreeId tree, const Entry& entry) {
  EncodeOrderEntry(tree, entry, key_, value_);
  sorter_.Add(key_, value_);
}

void SegmentStore::Sorter::WriteTo(Writer& writer,
                                   const std::function<void(std::string_view)>& written) {
  while (const std::optional<ExternalSorter::Pair> pair = sorter_.Next()) {
    writer.AddStored(pair->key, pair->value);
    ByteReader key(pair->key, "an order key");
    ReadTreePrefix(key);
    written(key.Rest());
  }
}

void SegmentStore::WriteCheckpoint(const Image& image, const SortBuffer& boundaries) {
  PageUpdater(database_, headers_, shape_, image[family()], boundaries).WriteWith(image);
}

std::size_t SegmentStore::BytesBeforeTree(std::string_view key) {
  const auto is = [&](PagePart part) { return key.starts_with(static_cast<char>(part)); };
  return is(PagePart::kHeader) || is(PagePart::kPage) ? 1 : 0;
}

std::vector<FamilyRange> RangesOfTree(TreeId tree) {
  std::vector<FamilyRange> ranges = {{Family::kOrder, PrefixRange(TreeKey(tree))},
                                     {Family::kOrder, PageKeysOf(PagePart::kHeader, tree)},
                                     {Family::kOrder, PageKeysOf(PagePart::kPage, tree)}};
  for (FamilyRange& keys : RangesBesideOrder(tree)) ranges.push_back(std::move(keys));
  return ranges;
}

uint64_t StoredSize(const Snapshot& snapshot, TreeId tree) {
  uint64_t size = 0;
  if (const auto root = snapshot.Get(Family::kRecords, NodeKey(tree, kRootNodeId))) {
    for (const StoredChild& child : DecodeNode(tree, *root).children) size += child.count;
  }
  return size;
}

}  // namespace ladder::detail
