#include "engine/cache_view.h"

#include <algorithm>
#include <array>
#include <memory>

namespace ladder::detail {

namespace {

// About as many lookups as a processor can have waiting for memory at once.
constexpr std::size_t kTogether = 16;

// How many of a complete leaf's entries have a better score than entry i. Nullopt if its ties may
// begin in an earlier segment.
std::optional<std::size_t> BetterInLeaf(const Leaf& leaf, std::size_t i) {
  const std::size_t run = leaf.RunBegin(i);
  if (run > 0) return run;
  const SortKey score(leaf.tree(), leaf.ValueAt(i).score);
  if (std::is_lteq(Branch::Of(leaf).CompareLowerBound(score))) return 0;
  return std::nullopt;
}

// Visits each of the segments once, with the number of times that it is in the list.
template <typename Visit>
void CountEach(std::vector<Branch>& segments, Visit visit) {
  std::ranges::sort(segments);
  for (auto first = segments.begin(); first != segments.end();) {
    const auto last = std::upper_bound(first, segments.end(), *first);
    visit(*first, static_cast<std::size_t>(last - first));
    first = last;
  }
}

}  // namespace

Miss Miss::Of(Branch branch) {
  Miss miss{Kind::kNode, branch.node->tree->id, std::string(branch.LowerBound())};
  if (branch.is_segment()) {
    miss.kind = Kind::kSegment;
    miss.end = branch.UpperBound();
  } else {
    miss.node_id = branch.label().node_id;
  }
  return miss;
}

Tree* CacheView::Root(TreeId tree) {
  Tree* found = contents_.forest.nodes().Find(tree);
  if (found == nullptr) {
    misses_.push_back({Miss::Kind::kNode, tree});
  } else {
    found->root->used.Raise(contents_.clock.tick);
  }
  return found;
}

bool CacheView::Reached(Branch branch) {
  branch.node->used.Raise(contents_.clock.tick);
  if (!branch.is_segment()) misses_.push_back(Miss::Of(branch));
  return branch.is_segment();
}

bool CacheView::Whole(Branch branch) {
  if (!Reached(branch)) return false;
  if (branch.leaf() != nullptr) branch.leaf()->used.Raise(contents_.clock.tick);
  if (branch.is_complete()) return true;
  misses_.push_back(Miss::Of(branch));
  return false;
}

std::span<const Entry> CacheView::FindPassing(Branch branch) {
  if (!branch.is_segment() || branch.is_complete()) return {};
  for (const auto& [known, rows] : passed_) {
    if (known == branch) return rows;
  }
  const auto passing =
      std::ranges::find(passing_->segments, Miss::Of(branch), &Passing::Segment::place);
  if (passing == passing_->segments.end()) return {};
  std::span<const Entry> rows = passing->stored;
  // The disk lacks only dirty entries.
  const Leaf* leaf = branch.leaf();
  if (rows.size() != branch.count() ||
      (leaf != nullptr && contents_.clock.IsDirty(leaf->dirty_generation))) {
    const std::pmr::vector<LeafEntry> all = contents_.Complete(branch, rows, Memory());
    Entry* copy = std::pmr::polymorphic_allocator<Entry>(&Memory()).allocate(all.size());
    rows = {copy, std::uninitialized_copy(all.begin(), all.end(), copy)};
  }
  return passed_.emplace_back(branch, rows).second;
}

std::optional<std::string_view> CacheView::Record(std::string_view key) {
  if (const RecordCache::Record* record = contents_.records.Find(key)) return record->value;
  misses_.push_back({Miss::Kind::kRecord, {}, std::string(key)});
  return std::nullopt;
}

uint64_t CacheView::Size(TreeId tree) {
  const Tree* found = Root(tree);
  return found != nullptr ? found->size() : 0;
}

std::optional<CachedEntry> CacheView::Locate(TreeId tree, std::string_view id, uint64_t hash,
                                             std::optional<EntryValue>& passing) {
  if (const std::optional<CachedEntry> entry = contents_.forest.leaves().Find(tree, id, hash)) {
    entry->leaf->used.Raise(contents_.clock.tick);
    return entry;
  }
  const Tree* found = Root(tree);
  if (found == nullptr || found->indexed_entries == found->size()) return std::nullopt;
  // A tree of one leaf needs no index.
  if (const Leaf* leaf = found->root->children[0].leaf; leaf && leaf->size() == found->size()) {
    leaf->used.Raise(contents_.clock.tick);
    for (std::size_t i = 0; i < leaf->size(); ++i) {
      if (leaf->HasId(i, id)) return CachedEntry{leaf, i};
    }
  } else if (contents_.absent.Find(TreeKey(tree, id)) == nullptr) {
    passing = FindPassing(tree, id);
  }
  return std::nullopt;
}

// For an id of which the cache knows nothing, so that it has not changed since the last checkpoint.
std::optional<EntryValue> CacheView::FindPassing(TreeId tree, std::string_view id) {
  if (passing_ != nullptr) {
    for (const Passing::Member& member : passing_->members) {
      if (member.tree == tree && member.id == id) return member.stored;
    }
  }
  misses_.push_back({Miss::Kind::kMember, tree, std::string(id)});
  return std::nullopt;
}

std::optional<EntryValue> CacheView::Find(TreeId tree, std::string_view id) {
  std::optional<EntryValue> passing;
  const std::optional<CachedEntry> entry =
      Locate(tree, id, contents_.forest.leaves().Hash(tree, id), passing);
  return entry ? entry->leaf->ValueAt(entry->index) : passing;
}

std::optional<RankedValue> CacheView::Rank(TreeId tree, std::string_view id, bool with_before) {
  std::optional<EntryValue> passing;
  const std::optional<CachedEntry> entry =
      Locate(tree, id, contents_.forest.leaves().Hash(tree, id), passing);
  if (!entry && !passing) return std::nullopt;
  RankedValue ranked{entry ? entry->leaf->ValueAt(entry->index) : *passing};
  if (const Branch segment = entry ? Branch::Of(*entry->leaf) : Branch();
      entry && segment.count() == entry->leaf->size()) {
    // The way up from the leaf usually gives both answers.
    const uint64_t left = segment.EntriesBefore();
    ranked.before = left + entry->index;
    if (const std::optional<std::size_t> better = BetterInLeaf(*entry->leaf, entry->index)) {
      ranked.better = left + *better;
      return ranked;
    }
  } else if (with_before) {
    ranked.before = CountBefore(tree, SortKey(tree, id, ranked.value));
  }
  ranked.better = CountBefore(tree, SortKey(tree, ranked.value.score));
  return ranked;
}

uint64_t CacheView::CountBefore(TreeId tree, std::string_view key) {
  const Tree* found = Root(tree);
  if (found == nullptr) return 0;
  const Branch branch = found->Holding(key);
  if (std::is_eq(branch.CompareLowerBound(key))) {
    branch.node->used.Raise(contents_.clock.tick);
  } else if (const std::span<const Entry> rows = PassingRows(branch); !rows.empty()) {
    return branch.EntriesBefore() + RowsBefore(tree, rows, key);
  } else if (Whole(branch) && branch.leaf() != nullptr) {
    branch.leaf()->PrefetchScores();
    return branch.EntriesBefore() + branch.leaf()->CountBefore(key);
  }
  return branch.EntriesBefore();
}

std::optional<uint64_t> CacheView::Rows(TreeId tree, uint64_t offset, std::size_t count,
                                        EntryList& rows) {
  const Tree* found = Root(tree);
  if (found == nullptr || offset >= found->size()) return std::nullopt;
  const uint64_t begin = offset;
  std::optional<uint64_t> better;
  const uint64_t end = offset + std::min<uint64_t>(count, found->size() - offset);
  while (offset < end) {
    const Branch branch = found->At(offset);
    const Leaf* leaf = branch.leaf();
    if (leaf != nullptr) leaf->PrefetchSlots();
    const uint64_t left = branch.EntriesBefore();
    if (left + branch.count() < end && branch.index + 1 < branch.node->size()) {
      if (const Leaf* next = branch.node->children[branch.index + 1].leaf) next->PrefetchSlots();
    }
    const std::size_t first = offset - left;
    const std::size_t last = std::min(end - left, branch.count());
    if (const std::span<const Entry> passing = PassingRows(branch); !passing.empty()) {
      rows.insert(rows.end(), passing.data() + first, passing.data() + last);
    } else if (Whole(branch) && leaf != nullptr) {
      for (std::size_t i = first; i < last; ++i) leaf->PrefetchEntry(i);
      if (offset == begin) {
        if (const auto in_leaf = BetterInLeaf(*leaf, first)) better = left + *in_leaf;
      }
      auto* ids = static_cast<char*>(Memory().allocate(leaf->IdBytes(first, last - first) + 1, 1));
      for (std::size_t i = first; i < last; ++i) ids = leaf->Copy(i, rows.emplace_back(), ids);
    }
    offset = left + last;
  }
  return better;
}

bool CacheView::HoldsAllOf(TreeId tree) {
  const Tree* found = Root(tree);
  return found == nullptr || found->indexed_entries == found->size();
}

void CacheView::Expect(TreeId tree, std::string_view id) const {
  const LeafCache& leaves = contents_.forest.leaves();
  leaves.PrefetchIndex(leaves.Hash(tree, id));
}

void CacheView::Warm(std::span<const TreeMember> members) {
  const LeafCache& leaves = contents_.forest.leaves();
  std::array<uint64_t, kTogether> hashes{};
  std::optional<EntryValue> unused;
  for (std::size_t first = 0; first < members.size(); first += kTogether) {
    const auto some = members.subspan(first, std::min(kTogether, members.size() - first));
    for (std::size_t i = 0; i < some.size(); ++i) {
      hashes[i] = leaves.Hash(some[i].tree, some[i].id);
      leaves.PrefetchIndex(hashes[i]);
    }
    for (std::size_t i = 0; i < some.size(); ++i) leaves.PrefetchLeaf(hashes[i]);
    for (std::size_t i = 0; i < some.size(); ++i) leaves.PrefetchEntry(hashes[i]);
    for (std::size_t i = 0; i < some.size(); ++i)
      Locate(some[i].tree, some[i].id, hashes[i], unused);
  }
}

void CacheView::PlanRoutes(const std::vector<EntryChange>& changes, std::vector<Route>& routes) {
  routes.clear();
  for (const EntryChange& change : changes) {
    const bool same = !routes.empty() && change.tree == changes[routes.size() - 1].tree;
    routes.push_back({.tree = same ? routes.back().tree : Root(change.tree), .from = {}, .to = {}});
  }
  if (missed()) return;
  for (std::size_t first = 0; first < changes.size(); first += kTogether) {
    const std::size_t count = std::min(kTogether, changes.size() - first);
    contents_.forest.FindRoutes(std::span(changes).subspan(first, count),
                                std::span(routes).subspan(first, count));
  }
  for (const Route& route : routes) {
    if (route.from) Reached(route.from);
    if (route.to) Reached(route.to);
  }
  if (missed()) return;
  // These arrive while the journal is written.
  Forest::PrefetchFirst(routes);
  PlanSplits(routes);
  PlanMerges(routes);
}

// A split needs all of a segment's keys.
void CacheView::PlanSplits(std::span<const Route> routes) {
  const std::size_t most = contents_.forest.shape().max_entries;
  std::vector<Branch> incomplete;
  for (const Route& route : routes) {
    if (!route.to || route.to.count() + routes.size() <= most) continue;
    if (route.to.leaf() != nullptr) route.to.leaf()->used.Raise(contents_.clock.tick);
    if (!route.to.is_complete()) incomplete.push_back(route.to);
  }
  CountEach(incomplete, [&](Branch segment, std::size_t arrivals) {
    if (segment.count() + arrivals > most) Whole(segment);
  });
}

// A merge works without them. But until a checkpoint, the disk keeps every entry that has left the
// merged range, and each read of it would go through them all, more of them after every merge.
// This foresees Forest::Rebalance. Where the two differ, only speed is lost.
void CacheView::PlanMerges(std::span<const Route> routes) {
  const TreeShape& shape = contents_.forest.shape();
  std::vector<Branch> shrinking;
  for (const Route& route : routes) {
    if (route.from && route.from != route.to && route.from.node->size() > 1 &&
        route.from.count() < shape.min_entries() + routes.size()) {
      shrinking.push_back(route.from);
    }
  }
  CountEach(shrinking, [&](Branch segment, std::size_t departures) {
    const uint64_t staying = segment.count() - std::min<uint64_t>(segment.count(), departures);
    const Branch partner = segment.MergePartner();
    if (staying >= shape.min_entries() || !shape.Merges(staying, partner.count())) return;
    Whole(segment);
    Whole(partner);
    // If both are drained, they go on to merge with the next.
    const Branch next{segment.node, segment.index + 1};
    if (next.index < segment.node->size() && std::ranges::binary_search(shrinking, partner)) {
      Whole(next);
    }
  });
}

}  // namespace ladder::detail
