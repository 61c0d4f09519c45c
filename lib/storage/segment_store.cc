#include "storage/segment_store.h"
#include "storage/page_updater.h"

#include <algorithm>
#include <iterator>
#include <utility>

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

SegmentStore::Changes::Changes(Image& image, std::size_t most_entries) : keys_(image[family()]) {
  keys_.Reserve(2 * most_entries);
}

void SegmentStore::Changes::Add(TreeId tree, std::string_view id,
                                const std::optional<EntryValue>& before,
                                const std::optional<EntryValue>& after) {
  new_key_.clear();
  if (after) {
    any_anonymous_ |= after->anonymous();
    EncodeOrderEntry(tree, {id, *after}, new_key_, value_);
    keys_.Add(new_key_, value_);
  }
  if (!before) return;
  old_key_.clear();
  PutTreePrefix(old_key_, tree);
  if (old_key_.append(SortKey(tree, id, *before)) != new_key_) keys_.Add(old_key_, std::nullopt);
}

void SegmentStore::Changes::Finish() {
  if (!any_anonymous_) return keys_.Sort();
  // An anonymous entry may have the sort key of the member that it replaces, and then it wins.
  SortBuffer kept;
  keys_.SortAndVisitKeys([&](const Mutation& oldest, const Mutation& newest) {
    kept.Add(newest.key, newest.value ? newest.value : oldest.value);
  });
  keys_ = std::move(kept);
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
