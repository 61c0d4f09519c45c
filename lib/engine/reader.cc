#include "engine/reader.h"

#include <algorithm>

#include "storage/scanner.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

// Enough steps of eviction to make room for a whole segment out of the smallest leaves.
constexpr std::size_t kEvictionAfterFetch = 1024;
constexpr uint64_t kTombstonesWorthCompacting = 4096;

// One segment as the disk holds it.
struct StoredSegment {
  std::string ids;
  std::vector<HashedEntry> entries;
};

void ReadSegment(Database& database, const Miss& miss, StoredSegment& segment) {
  segment.entries.reserve(kMaxSegmentEntries);
  for (SegmentStore::Scan scan(database, miss.tree, {miss.key, miss.end}); scan.Valid();
       scan.Next()) {
    const Entry entry = scan.entry();
    segment.ids.append(entry.id);
    segment.entries.push_back({entry});
  }
  // The ids have stopped moving, so the entries can point to them.
  const char* id = segment.ids.data();
  for (HashedEntry& entry : segment.entries) {
    entry.id = {id, entry.id.size()};
    id += entry.id.size();
  }
}

// Leaves only the entries that are current and not in memory yet.
void DropKnownEntries(const CacheContents& all, TreeId tree, std::vector<HashedEntry>& entries) {
  const LeafCache& leaves = all.forest.leaves();
  for (HashedEntry& entry : entries) {
    entry.hash = leaves.Hash(tree, entry.id);
    leaves.PrefetchIndex(entry.hash);
  }
  const bool any_absent = all.absent.HasKeyIn(PrefixRange(TreeKey(tree)));
  std::erase_if(entries, [&](const HashedEntry& entry) {
    return leaves.Find(tree, entry.id, entry.hash) ||
           (any_absent && all.absent.Find(TreeKey(tree, entry.id)) != nullptr);
  });
}

}  // namespace

template <typename Installing>
void Reader::Install(uint64_t epoch, Installing install) {
  cache_.Change(kEvictionAfterFetch, [&](CacheContents& all) {
    if (cache_.disk_epoch() == epoch) install(all);
  });
}

void Reader::Fetch(std::vector<Miss> misses, uint64_t epoch, std::size_t& allowance) {
  std::ranges::sort(misses);
  misses.erase(std::unique(misses.begin(), misses.end()), misses.end());
  for (const Miss& miss : misses) {
    if (cache_.disk_epoch() != epoch || allowance == 0) return;
    switch (miss.kind) {
      case Miss::Kind::kNode:
        FetchNode(miss, epoch);
        break;
      case Miss::Kind::kSegment:
        FetchSegment(miss, epoch);
        break;
      case Miss::Kind::kMember:
        FetchMember(miss, epoch);
        break;
      case Miss::Kind::kRecord:
        allowance -= std::min(allowance, FetchRecord(miss, epoch));
        break;
    }
  }
}

void Reader::FetchNode(const Miss& miss, uint64_t epoch) {
  std::optional<StoredNode> stored;
  if (const auto bytes = database_.Get(Family::kRecords, NodeKey(miss.tree, miss.node_id))) {
    stored = DecodeNode(miss.tree, *bytes);
  }
  Install(epoch, [&](CacheContents& all) {
    NodeCache& nodes = all.forest.nodes();
    const Tree* tree = nodes.Find(miss.tree);
    if (tree == nullptr) {
      if (miss.node_id == kRootNodeId) nodes.InstallRoot(miss.tree, std::move(stored));
      return;
    }
    const Branch branch = tree->Holding(miss.key);
    if (branch.is_segment() || branch.label().node_id != miss.node_id) return;
    if (!stored) Fail(Code::kDamaged, "a count node is missing");
    nodes.InstallChild(branch, std::move(*stored));
  });
}

void Reader::FetchSegment(const Miss& miss, uint64_t epoch) {
  StoredSegment stored;
  const uint64_t tombstones = Scanner::TombstonesCrossed();
  ReadSegment(database_, miss, stored);
  if (Scanner::TombstonesCrossed() - tombstones >= kTombstonesWorthCompacting) {
    collector_.CompactSoon(SegmentStore::KeysOf(miss.tree, {miss.key, miss.end}));
  }
  Install(epoch, [&](CacheContents& all) {
    const Tree* tree = all.forest.nodes().Find(miss.tree);
    if (tree == nullptr) return;
    const Branch segment = tree->Holding(miss.key);
    if (!segment.is_segment() || segment.is_complete() || Miss::Of(segment) != miss) return;
    DropKnownEntries(all, miss.tree, stored.entries);
    const std::size_t cached = segment.leaf() != nullptr ? segment.leaf()->size() : 0;
    if (cached + stored.entries.size() != segment.count()) {
      Fail(Code::kDamaged, "a segment holds " + std::to_string(cached + stored.entries.size()) +
                               " entries and is counted as " + std::to_string(segment.count()));
    }
    all.forest.leaves().Fill(segment, stored.entries);
  });
}

void Reader::FetchMember(const Miss& miss, uint64_t epoch) {
  const std::string member_key = TreeKey(miss.tree, miss.key);
  std::optional<EntryValue> value;
  if (const auto bytes = database_.Get(Family::kMembers, member_key)) {
    value = DecodeEntryValue(miss.tree, *bytes);
  }
  // An entry needs its segment's node, and which one that is shows only now.
  std::optional<Miss> path;
  const auto install = [&](CacheContents& all) {
    LeafCache& leaves = all.forest.leaves();
    const uint64_t hash = leaves.Hash(miss.tree, miss.key);
    const Tree* tree = all.forest.nodes().Find(miss.tree);
    if (tree == nullptr || leaves.Find(miss.tree, miss.key, hash) ||
        all.absent.Find(member_key) != nullptr) {
      return;
    }
    if (!value) return all.absent.Install(member_key, std::nullopt);
    const SortKey key(miss.tree, miss.key, *value);
    const Branch segment = tree->Holding(key);
    if (!segment.is_segment()) {
      path = Miss::Of(segment);
    } else if (segment.is_complete()) {
      Fail(Code::kDamaged, "a member is missing from its board's order");
    } else {
      leaves.Insert(segment, key, {{miss.key, *value}, hash}, /*dirty=*/false);
    }
  };
  for (Install(epoch, install); path; Install(epoch, install)) {
    FetchNode(*std::exchange(path, std::nullopt), epoch);
  }
}

std::size_t Reader::FetchRecord(const Miss& miss, uint64_t epoch) {
  const std::optional<std::string> value = database_.Get(Family::kRecords, miss.key);
  Install(epoch, [&](CacheContents& all) { all.records.Install(miss.key, value); });
  return value ? value->size() : 0;
}

void Reader::ScanRecords(KeyRange range, const RecordVisitor& visit) {
  // A piece at a time, so that the cache lock is held briefly however much of the range is cached.
  constexpr std::size_t kMostRecordsAtOnce = 1024;
  for (std::size_t piece = 64;; piece = std::min(2 * piece, kMostRecordsAtOnce)) {
    SortBuffer dirty;
    const std::string stop = cache_.Inspect(
        [&](const CacheContents& all) { return all.records.CopyDirty(range, piece, dirty); });
    for (Scanner scan(database_, Family::kRecords, {range.begin, stop}, {.overlay = &dirty});
         scan.Valid(); scan.Next()) {
      if (!visit(scan.key(), scan.value())) return;
    }
    if (stop == range.end) return;
    range.begin = stop;
  }
}

}  // namespace ladder::detail
