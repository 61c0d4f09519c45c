#include "storage/segment_store.h"

#include <array>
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

SegmentStore::Scan::Scan(Database& database, TreeId tree, const KeyRange& sort_keys)
    : tree_(tree),
      prefix_bytes_(TreeKey(tree).size()),
      scan_(database, family(), KeysOf(tree, sort_keys).range) {}

SegmentStore::Scan::Scan(const Snapshot& snapshot, TreeId tree, const KeyRange& sort_keys,
                         bool is_short)
    : tree_(tree),
      prefix_bytes_(TreeKey(tree).size()),
      scan_(snapshot.Scan(family(), KeysOf(tree, sort_keys).range, !is_short)) {}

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
      order_(database, family()),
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
    builder_.emplace(tree, shape_, [this](uint64_t id, const StoredNode& node) {
      nodes_.Add({NodeKey(tree_, id), EncodeNode(node)});
    });
  }
  builder_->Add(in.Rest());
  order_.Add({key, value});
}

void SegmentStore::Writer::EndTree() {
  constexpr std::size_t kMostBytesOfRoots = 4 << 20;
  SortBuffer& roots = roots_[Family::kRecords];
  if (builder_) roots.Add(NodeKey(tree_, kRootNodeId), EncodeNode(builder_->Finish()));
  if (roots.bytes() >= kMostBytesOfRoots) database_.WriteImage(std::exchange(roots_, {}));
}

void SegmentStore::Writer::Finish() {
  EndTree();
  database_.Ingest(std::array{&order_, &nodes_});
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

FamilyRange SegmentStore::KeysOf(TreeId tree, const KeyRange& sort_keys) {
  return {family(),
          {TreeKey(tree, sort_keys.begin),
           sort_keys.end.empty() ? PrefixRange(TreeKey(tree)).end : TreeKey(tree, sort_keys.end)}};
}

void SegmentStore::Count(std::string_view value, Census& census) {
  ++census.entries;
  if (!value.empty() && (value[0] & EntryValue::kHasMetadata) != 0) ++census.with_metadata;
}

std::vector<FamilyRange> RangesOfTree(TreeId tree) {
  std::vector<FamilyRange> ranges = {SegmentStore::KeysOf(tree)};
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
