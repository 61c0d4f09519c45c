#include "engine/reader.h"

#include <algorithm>
#include <random>

#include "storage/scanner.h"

namespace ladder::detail {
namespace {

// Enough steps of eviction to make room for a whole segment out of the smallest leaves.
constexpr std::size_t kEvictionAfterFetch = 1024;
// A screen needs fewer. A larger read brings the rest into the cache, which has a budget.
constexpr std::size_t kMostPassing = 8;
constexpr std::size_t kLeastBytesOfAnEntry = 24;  // In a leaf and the index.
// RocksDB looks up this many keys in one pass over its files.
constexpr std::size_t kKeysAtOnce = 32;

void InstallNode(CacheContents& all, const Miss& miss, std::optional<StoredNode> stored) {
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
}

// An entry needs its segment's node, and which one that is shows only now. Gives it if it is
// missing.
std::optional<Miss> InstallMember(CacheContents& all, const Miss& miss, std::string_view member_key,
                                  const std::optional<std::string>& stored) {
  LeafCache& leaves = all.forest.leaves();
  const uint64_t hash = leaves.Hash(miss.tree, miss.key);
  const Tree* tree = all.forest.nodes().Find(miss.tree);
  if (tree == nullptr || leaves.Find(miss.tree, miss.key, hash) ||
      all.absent.Find(member_key) != nullptr) {
    return std::nullopt;
  }
  if (!stored) {
    all.absent.Install(member_key, std::nullopt);
    return std::nullopt;
  }
  const Entry entry{miss.key, DecodeEntryValue(miss.tree, *stored)};
  const Branch segment = tree->Holding(SortKey(miss.tree, entry.id, entry.value));
  if (!segment.is_segment()) return Miss::Of(segment);
  leaves.Install(segment, entry, hash);
  return std::nullopt;
}

}  // namespace

// It remembers about a tenth as many segments and members as the cache can hold.
Reader::Reader(Database& database, SegmentStore& segments, Cache& cache)
    : database_(database),
      segments_(segments),
      cache_(cache),
      missed_segments_(std::clamp<std::size_t>(cache.budget_bytes() >> 15, 1, 1 << 20)),
      missed_members_(std::clamp<std::size_t>(cache.budget_bytes() >> 9, 1, 1 << 21)) {}

template <typename Installing>
void Reader::Install(uint64_t epoch, Installing install) {
  cache_.Change(kEvictionAfterFetch, [&](CacheContents& all) {
    if (cache_.disk_epoch() == epoch) install(all);
  });
}

const Passing* Reader::StillPassing(ColdRead& read) const {
  if (read.epoch != cache_.disk_epoch()) {
    read.passing = {};
    read.memory.release();
  }
  return &read.passing;
}

void Reader::NoteMiss(std::unique_ptr<ColdRead>& read, Terms terms) {
  if (!read) {
    read = std::make_unique<ColdRead>(cache_, terms);
    ++cold_reads_;
  }
  read->epoch = cache_.disk_epoch();
  read->is_cache_full = !cache_.HasRoomToSpare();
}

bool Reader::Passes(const Miss& miss, const ColdRead& read) {
  const std::size_t passing = read.passing.segments.size() + read.passing.members.size();
  if (!read.terms.may_pass || !read.is_cache_full || passing >= kMostPassing) return false;
  auto& missed = miss.kind == Miss::Kind::kSegment ? missed_segments_ : missed_members_;
  const uint64_t hash = std::hash<std::string>()(TreeKey(miss.tree, miss.key));
  const auto mark = static_cast<uint16_t>(hash >> 48);
  std::atomic<uint16_t>& slot = missed[hash % missed.size()];
  const uint16_t earlier = slot.load(std::memory_order_relaxed);
  // Not every time, or two that share a slot and are read in turn would keep each other out.
  thread_local std::minstd_rand dice;
  if (earlier == 0 || dice() % 4 != 0)
    slot.store(earlier == mark ? 0 : mark, std::memory_order_relaxed);
  return earlier != mark;
}

void Reader::Fetch(std::vector<Miss> misses, ColdRead& read) {
  const uint64_t epoch = read.epoch;
  std::size_t& allowance = read.terms.allowance;
  std::ranges::sort(misses);
  misses.erase(std::unique(misses.begin(), misses.end()), misses.end());
  for (std::span<const Miss> rest = misses; !rest.empty();) {
    if (cache_.disk_epoch() != epoch || allowance == 0) return;
    std::span<const Miss> some = rest.first(std::min(rest.size(), kKeysAtOnce));
    some = {some.begin(), std::ranges::upper_bound(some, some[0].kind, {}, &Miss::kind)};
    switch (some[0].kind) {
      case Miss::Kind::kNode:
        FetchNodes(some, epoch);
        break;
      case Miss::Kind::kSegment:
        for (const Miss& miss : some) FetchSegment(miss, read);
        break;
      case Miss::Kind::kMember:
        FetchMembers(some, read);
        break;
      case Miss::Kind::kRecord:
        // They can be large, so a read with an allowance takes them one by one.
        if (read.terms.may_pass) some = some.first(1);
        allowance -= std::min(allowance, FetchRecords(some, epoch));
        break;
    }
    rest = rest.subspan(some.size());
  }
}

void Reader::FetchNodes(std::span<const Miss> misses, uint64_t epoch) {
  std::vector<std::string> keys;
  for (const Miss& miss : misses) keys.push_back(NodeKey(miss.tree, miss.node_id));
  const std::vector<std::optional<std::string>> values = database_.GetAll(Family::kRecords, keys);
  for (std::size_t i = 0; i < misses.size(); ++i) {
    std::optional<StoredNode> stored;
    if (values[i]) stored = DecodeNode(misses[i].tree, *values[i]);
    Install(epoch, [&](CacheContents& all) { InstallNode(all, misses[i], std::move(stored)); });
  }
}

void Reader::FetchSegment(const Miss& miss, ColdRead& read) {
  const bool passes = Passes(miss, read);
  std::pmr::monotonic_buffer_resource own_memory(kBytesOfASegment);
  std::pmr::memory_resource& memory = passes ? read.memory : own_memory;
  Result<Rows> stored = Guard([&] {
    return segments_.Read(miss.tree, {miss.key, miss.end}, memory);
  });
  if (passes && stored.ok()) return read.passing.segments.push_back({miss, std::move(*stored)});
  Install(read.epoch, [&](CacheContents& all) {
    // Only now, because the tree may have died and been deleted in the middle of the read.
    Check(stored.status());
    const Tree* tree = all.forest.nodes().Find(miss.tree);
    if (tree == nullptr) return;
    const Branch segment = tree->Holding(miss.key);
    if (!segment.is_segment() || segment.is_complete() || Miss::Of(segment) != miss) return;
    all.forest.leaves().Replace(segment, all.Complete(segment, *stored, memory));
    // Unless all of the tree will fit, most of a segment is evicted before anyone asks for it by
    // id.
    const uint64_t unindexed = tree->size() - tree->indexed_entries;
    if (cache_.HasRoomToSpare(unindexed * kLeastBytesOfAnEntry))
      all.forest.leaves().IndexAll(segment);
  });
}

void Reader::FetchMembers(std::span<const Miss> misses, ColdRead& read) {
  const uint64_t epoch = read.epoch;
  std::vector<std::string> keys;
  for (const Miss& miss : misses) keys.push_back(TreeKey(miss.tree, miss.key));
  const std::vector<std::optional<std::string>> values = database_.GetAll(Family::kMembers, keys);
  for (std::size_t i = 0; i < misses.size(); ++i) {
    if (Passes(misses[i], read)) {
      Passing::Member member{misses[i].tree, misses[i].key, {}};
      if (values[i]) member.stored = DecodeEntryValue(member.tree, *values[i]);
      read.passing.members.push_back(std::move(member));
      continue;
    }
    std::optional<Miss> path;
    const auto install = [&](CacheContents& all) {
      path = InstallMember(all, misses[i], keys[i], values[i]);
    };
    for (Install(epoch, install); path; Install(epoch, install)) {
      const Miss node = *std::exchange(path, std::nullopt);
      FetchNodes({&node, 1}, epoch);
    }
  }
}

std::size_t Reader::FetchRecords(std::span<const Miss> misses, uint64_t epoch) {
  std::vector<std::string> keys;
  for (const Miss& miss : misses) keys.push_back(miss.key);
  const std::vector<std::optional<std::string>> values = database_.GetAll(Family::kRecords, keys);
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    Install(epoch, [&](CacheContents& all) { all.records.Install(keys[i], values[i]); });
    if (values[i]) bytes += values[i]->size();
  }
  return bytes;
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
