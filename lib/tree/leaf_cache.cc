#include "tree/leaf_cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <new>
#include <random>

#include "base/scope_exit.h"

namespace ladder::detail {
namespace {

Leaf::Room operator+(Leaf::Room a, Leaf::Room b) {
  return {a.entries + b.entries, a.tail_bytes + b.tail_bytes};
}

Leaf::Room RoomFor(TreeId tree, std::string_view id) { return {1, Leaf::TailBytes(tree, id)}; }

Leaf::Room RoomFor(const Leaf& leaf, std::size_t begin, std::size_t end) {
  if (begin == 0 && end == leaf.size()) return leaf.Occupied();
  Leaf::Room room;
  for (std::size_t i = begin; i < end; ++i) room = room + RoomFor(leaf.tree(), leaf.Id(i));
  return room;
}

}  // namespace

LeafCache::LeafCache(const CacheClock& clock)
    : clock_(clock), seed_(uint64_t{std::random_device()()} << 32 | std::random_device()()) {}

uint64_t LeafCache::Hash(TreeId tree, std::string_view id) const {
  constexpr uint64_t kSpread = 0x9e3779b97f4a7c15;
  return XXH3_64bits_withSeed(id.data(), id.size(), seed_ + tree.bits() * kSpread);
}

std::optional<CachedEntry> LeafCache::Find(TreeId tree, std::string_view id, uint64_t hash) const {
  std::optional<CachedEntry> found;
  index_.Probe(hash, [&](uint32_t leaf_id) {
    const Leaf* leaf = leaves_[leaf_id];
    leaf->PrefetchSlots();
    if (leaf->tree() != tree) return false;
    // A rank and a move both go on to the segment's count.
    __builtin_prefetch(leaf->parent->before.data() + leaf->index);
    if (const std::optional<std::size_t> index = leaf->Find(hash, id)) found = {leaf, *index};
    return found.has_value();
  });
  return found;
}

void LeafCache::PrefetchLeaf(uint64_t hash) const {
  index_.Probe(hash, [&](uint32_t leaf_id) {
    leaves_[leaf_id]->PrefetchSlots();
    return true;
  });
}

void LeafCache::PrefetchEntry(uint64_t hash) const {
  index_.Probe(hash, [&](uint32_t leaf_id) {
    const Leaf& leaf = *leaves_[leaf_id];
    const std::size_t likely = leaf.NextMatch(hash, 0);
    if (likely < leaf.size()) leaf.PrefetchEntry(likely);
    leaf.parent->PrefetchHeader();
    return true;
  });
}

uint32_t LeafCache::NewId() {
  if (free_ids_.empty()) {
    // So that Release cannot fail.
    if (free_ids_.capacity() < leaves_.size()) free_ids_.reserve(2 * leaves_.size());
    leaves_.push_back(nullptr);
    return static_cast<uint32_t>(leaves_.size() - 1);
  }
  const uint32_t id = free_ids_.back();
  free_ids_.pop_back();
  return id;
}

Leaf* LeafCache::Allocate(TreeId tree, uint32_t id, Leaf::Room needed) {
  // A tenth to spare, so that a leaf is repacked once in many writes.
  const std::size_t spare = needed.entries / 10 + 1;
  const Leaf::Room room = needed + Leaf::Room{spare, needed.tail_bytes / needed.entries * spare};
  auto* leaf = new (arena_.AllocateMovable(Leaf::BytesFor(tree, room))) Leaf(tree, id, room);
  leaf->used.Raise(clock_.tick);
  return leaf;
}

Leaf* LeafCache::Successor(Branch segment, Leaf::Room needed) {
  const Leaf* old = segment.leaf();
  Leaf* leaf = Allocate(segment.node->tree->id, old != nullptr ? old->id() : NewId(), needed);
  if (old != nullptr) leaf->dirty_generation = old->dirty_generation;
  return leaf;
}

void LeafCache::Attach(Branch segment, Leaf* leaf) {
  if (segment.leaf() != nullptr) arena_.Free(segment.leaf());
  leaf->parent = segment.node;
  leaf->index = static_cast<uint16_t>(segment.index);
  segment.child().leaf = leaves_[leaf->id()] = leaf;
}

void LeafCache::Repack(Branch segment, std::size_t keep, Leaf::Room extra) {
  const Leaf* old = segment.leaf();
  Leaf* leaf = Successor(segment, keep > 0 ? RoomFor(*old, 0, keep) + extra : extra);
  for (std::size_t i = 0; i < keep; ++i) leaf->Append(*old, i);
  Attach(segment, leaf);
}

void LeafCache::Release(Branch segment) {
  Leaf* leaf = segment.leaf();
  free_ids_.push_back(leaf->id());
  segment.child().leaf = leaves_[leaf->id()] = nullptr;
  arena_.Free(leaf);
}

void LeafCache::Insert(Branch segment, std::string_view key, const HashedEntry& entry, bool dirty) {
  Tree& tree = *segment.node->tree;
  if (const Leaf* old = segment.leaf(); old == nullptr || !old->Fits(entry.id)) {
    Repack(segment, old != nullptr ? old->size() : 0, RoomFor(tree.id, entry.id));
  }
  Leaf& leaf = *segment.leaf();
  const ScopeExit release_if_unused([&] {
    if (leaf.size() == 0) Release(segment);
  });
  index_.Insert(entry.hash, leaf.id());
  leaf.Insert(leaf.CountBefore(key), entry, entry.hash,
              dirty ? Leaf::MarkOf(clock_.active_generation) : Leaf::kCleanMark);
  if (dirty) leaf.dirty_generation = clock_.active_generation;
  leaf.used.Raise(clock_.tick);
  ++tree.cached_entries;
}

void LeafCache::Erase(Branch segment, std::string_view id, uint64_t hash) {
  Leaf* leaf = segment.leaf();
  const std::optional<std::size_t> index = leaf != nullptr ? leaf->Find(hash, id) : std::nullopt;
  if (!index) return;
  leaf->Erase(*index);
  index_.Erase(hash, leaf->id());
  --segment.node->tree->cached_entries;
  if (leaf->size() == 0) {
    Release(segment);
  } else if (leaf->IsRoomy()) {
    Repack(segment, leaf->size(), {});
  }
}

void LeafCache::Fill(Branch segment, std::span<const HashedEntry> entries) {
  Tree& tree = *segment.node->tree;
  const Leaf* old = segment.leaf();
  const std::size_t old_size = old != nullptr ? old->size() : 0;
  Leaf::Room needed = old != nullptr ? old->Occupied() : Leaf::Room{};
  for (const HashedEntry& entry : entries) needed = needed + RoomFor(tree.id, entry.id);
  Leaf* leaf = Successor(segment, needed);
  std::size_t indexed = 0;
  ScopeExit undo([&] {
    for (const HashedEntry& entry : entries.first(indexed)) index_.Erase(entry.hash, leaf->id());
    arena_.Free(leaf);
  });
  std::size_t copied = 0;
  for (const HashedEntry& entry : entries) {
    if (copied < old_size) {
      const std::size_t before = old->CountBefore(SortKey(tree.id, entry.id, entry.value));
      for (; copied < before; ++copied) leaf->Append(*old, copied);
    }
    leaf->Insert(leaf->size(), entry, entry.hash, Leaf::kCleanMark);
    index_.Insert(entry.hash, leaf->id());
    ++indexed;
  }
  undo.Cancel();
  for (; copied < old_size; ++copied) leaf->Append(*old, copied);
  Attach(segment, leaf);
  tree.cached_entries += entries.size();
}

std::span<const uint64_t> LeafCache::HashesOf(const Leaf& leaf, std::size_t begin) {
  hashes_.resize(leaf.size());
  for (std::size_t i = begin; i < leaf.size(); ++i) {
    hashes_[i] = Hash(leaf.tree(), leaf.Id(i));
    index_.Prefetch(hashes_[i]);
  }
  return hashes_;
}

void LeafCache::MoveEntries(const Leaf& from, std::size_t begin, Leaf& to) {
  const std::span<const uint64_t> hashes = HashesOf(from, begin);
  for (std::size_t i = begin; i < from.size(); ++i) {
    to.Append(from, i);
    index_.Move(hashes[i], from.id(), to.id());
  }
  to.dirty_generation = std::max(to.dirty_generation, from.dirty_generation);
}

Leaf* LeafCache::SplitOff(Branch segment, std::size_t cut) {
  const Leaf& whole = *segment.leaf();
  Leaf* right = Allocate(whole.tree(), NewId(), RoomFor(whole, cut, whole.size()));
  leaves_[right->id()] = right;
  MoveEntries(whole, cut, *right);
  Repack(segment, cut, {});
  return right;
}

void LeafCache::Absorb(Branch left, Branch right) {
  if (right.leaf() == nullptr) return;
  Repack(left, left.leaf() != nullptr ? left.leaf()->size() : 0, right.leaf()->Occupied());
  MoveEntries(*right.leaf(), 0, *left.leaf());
  Release(right);
}

void LeafCache::Evict(Leaf& leaf) {
  const auto is_dirty = [&](std::size_t i) {
    return clock_.IsDirty(leaf.dirty_generation) &&
           (leaf.Mark(i) == Leaf::MarkOf(clock_.active_generation) ||
            leaf.Mark(i) == Leaf::MarkOf(clock_.landed_generation + 1));
  };
  Leaf::Room kept;
  for (std::size_t i = 0; i < leaf.size(); ++i) {
    if (is_dirty(i)) kept = kept + RoomFor(leaf.tree(), leaf.Id(i));
  }
  if (kept.entries == leaf.size()) return;

  const Branch segment = Branch::Of(leaf);
  const std::span<const uint64_t> hashes = HashesOf(leaf, 0);
  Leaf* rest = kept.entries > 0 ? Successor(segment, kept) : nullptr;
  for (std::size_t i = 0; i < leaf.size(); ++i) {
    if (is_dirty(i)) {
      rest->Append(leaf, i);
    } else {
      index_.Erase(hashes[i], leaf.id());
    }
  }
  ++evictions_;
  segment.node->tree->cached_entries -= leaf.size() - kept.entries;
  segment.node->used.Raise(leaf.used.tick());
  if (rest != nullptr) {
    Attach(segment, rest);
  } else {
    Release(segment);
  }
}

std::size_t LeafCache::Sweep() {
  const std::size_t visits = CacheClock::VisitsPerTick(leaves_.size());
  for (std::size_t visit = 0; visit < visits; ++visit) {
    if (++hand_ >= leaves_.size()) hand_ = 0;
    constexpr std::size_t kLookAhead = 8;
    if (hand_ + kLookAhead < leaves_.size()) __builtin_prefetch(leaves_[hand_ + kLookAhead]);
    Leaf* leaf = leaves_[hand_];
    if (leaf != nullptr && clock_.IsIdle(leaf->used)) Evict(*leaf);
  }
  return visits;
}

// Follows a gap from leaf to leaf, as it takes in the others on its way, until it is large.
void LeafCache::Pack(std::size_t effort) {
  for (; effort > 0 && arena_.IsFragmented(); --effort) {
    Leaf*& leaf = leaves_[packing_hand_];
    if (++packing_hand_ == leaves_.size()) packing_hand_ = 0;
    auto* moved = static_cast<Leaf*>(leaf != nullptr ? arena_.SlideDown(leaf) : nullptr);
    if (moved == nullptr) continue;
    Branch::Of(*moved).child().leaf = leaf = moved;
    ++leaves_moved_;
    if (const auto* next = static_cast<Leaf*>(Arena::MovableAfterGap(moved))) {
      packing_hand_ = next->id();
    }
  }
}

}  // namespace ladder::detail
