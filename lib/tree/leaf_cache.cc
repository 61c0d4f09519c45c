#include "tree/leaf_cache.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <new>
#include <random>

#include "base/error.h"
#include "format/page.h"

namespace ladder::detail {
namespace {

bool IsIndexed(const LeafEntry& entry) { return entry.fingerprint != 0; }

template <typename Entries>
void UnpackLeaf(const Leaf* leaf, Entries& entries, std::pmr::memory_resource& memory) {
  if (leaf == nullptr) return;
  auto* ids = static_cast<char*>(memory.allocate(leaf->IdBytes(0, leaf->size()) + 1, 1));
  entries.reserve(entries.size() + leaf->size());
  for (std::size_t i = 0; i < leaf->size(); ++i) {
    LeafEntry& entry = entries.emplace_back();
    ids = leaf->Copy(i, entry, ids);
    entry.fingerprint = leaf->Fingerprint(i);
    entry.mark = leaf->Mark(i);
  }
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
    Prefetch(leaf->parent->before.data() + leaf->index);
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
    if (leaves_.size() == MemberIndex::kLeafIds) throw std::bad_alloc();
    // So that Release cannot fail.
    if (free_ids_.capacity() < leaves_.size()) free_ids_.reserve(2 * leaves_.size());
    leaves_.push_back(nullptr);
    return static_cast<uint32_t>(leaves_.size() - 1);
  }
  const uint32_t id = free_ids_.back();
  free_ids_.pop_back();
  return id;
}

void LeafCache::StartUnpacking(const Leaf* leaf) {
  entries_.clear();
  ids_.release();
  Unpack(leaf);
}

void LeafCache::Unpack(const Leaf* leaf) { UnpackLeaf(leaf, entries_, ids_); }

Leaf* LeafCache::Build(TreeId tree, uint32_t id, std::span<const LeafEntry> entries) {
  const Leaf::Plan plan(tree, entries);
  auto* leaf = new (arena_.AllocateMovable(plan.bytes())) Leaf(tree, id, plan, entries);
  leaf->used.Raise(clock_.tick);
  return leaves_[id] = leaf;
}

void LeafCache::Replace(Branch segment, std::span<const LeafEntry> entries) {
  Leaf* old = segment.leaf();
  if (entries.empty()) return Release(segment);
  Leaf* leaf = Build(segment.node->tree->id, old != nullptr ? old->id() : NewId(), entries);
  leaf->parent = segment.node;
  leaf->index = static_cast<uint16_t>(segment.index);
  segment.child().leaf = leaf;
  if (old == nullptr) return;
  leaf->dirty_generation = old->dirty_generation;
  arena_.Free(old);
}

void LeafCache::Release(Branch segment) {
  Leaf* leaf = segment.leaf();
  if (leaf == nullptr) return;
  free_ids_.push_back(leaf->id());
  segment.child().leaf = leaves_[leaf->id()] = nullptr;
  arena_.Free(leaf);
}

template <typename Wanted>
std::span<const uint64_t> LeafCache::HashesOf(TreeId tree, std::span<const LeafEntry> entries,
                                              Wanted wanted) {
  hashes_.resize(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!wanted(entries[i])) continue;
    hashes_[i] = Hash(tree, entries[i].id);
    index_.PrefetchHome(hashes_[i]);
  }
  return hashes_;
}

void LeafCache::Insert(Branch segment, const LeafEntry& entry) {
  const TreeId tree = segment.node->tree->id;
  Leaf* leaf = segment.leaf();
  const std::size_t i =
      leaf != nullptr ? leaf->CountBefore(SortKey(tree, entry.id, entry.value)) : 0;
  if (leaf != nullptr && leaf->Fits(entry)) {
    leaf->used.Raise(clock_.tick);
    return leaf->Insert(i, entry);
  }
  StartUnpacking(leaf);
  entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(i), entry);
  Replace(segment, entries_);
}

// Gives the leaf id under which the index still has the entry, or zero.
uint32_t LeafCache::Erase(Branch segment, const Entry& entry, uint64_t hash) {
  Leaf* leaf = segment.leaf();
  if (leaf == nullptr) return 0;
  std::optional<std::size_t> i = leaf->Find(hash, entry.id);
  const uint32_t indexed_in = i ? leaf->id() : 0;
  if (!i && leaf->indexed() < leaf->size()) i = leaf->Find(entry);
  if (!i) return 0;
  leaf->Erase(*i);
  if (leaf->size() == 0 || leaf->IsRoomy()) {
    StartUnpacking(leaf);
    Replace(segment, entries_);
  }
  return indexed_in;
}

void LeafCache::Move(Branch from, Branch to, const EntryChange& change, uint64_t hash) {
  Tree& tree = *(from ? from : to).node->tree;
  if (from && !from.is_complete()) from.label().departures.Add(*change.before);
  const uint32_t indexed_in = from ? Erase(from, {change.id, *change.before}, hash) : 0;
  if (from && from.is_complete()) {
    Fail(Code::kDamaged, "the journal moves an entry that the count tree does not hold");
  }
  if (!to) {
    if (indexed_in == 0) return;
    index_.Erase(hash, indexed_in);
    --tree.indexed_entries;
    return;
  }
  Insert(to, {{change.id, *change.after},
              Leaf::FingerprintOf(hash),
              Leaf::MarkOf(clock_.active_generation)});
  to.leaf()->dirty_generation = clock_.active_generation;
  if (indexed_in != 0) return index_.Move(hash, indexed_in, to.leaf()->id());
  index_.Insert(hash, to.leaf()->id());
  ++tree.indexed_entries;
}

void LeafCache::Install(Branch segment, const Entry& entry, uint64_t hash) {
  const Leaf* old = segment.leaf();
  if (old == nullptr || old->indexed() == old->size() || !old->Find(entry)) {
    if (segment.is_complete()) Fail(Code::kDamaged, "a member is missing from its board's order");
    Insert(segment, {entry});
  }
  Leaf& leaf = *segment.leaf();
  index_.Insert(hash, leaf.id());
  leaf.SetFingerprint(leaf.Find(entry).value(), hash);
  leaf.used.Raise(clock_.tick);
  ++segment.node->tree->indexed_entries;
}

std::pmr::vector<LeafEntry> LeafCache::Complete(
    Branch segment, std::span<const Entry> stored,
    const std::function<bool(std::string_view id)>& was_removed,
    std::pmr::memory_resource& memory) const {
  const TreeId tree = segment.node->tree->id;
  std::pmr::vector<LeafEntry> here(&memory);
  UnpackLeaf(segment.leaf(), here, memory);
  std::pmr::vector<LeafEntry> all(&memory);
  all.reserve(stored.size() + here.size());
  auto cached = here.begin();
  for (const Entry& entry : stored) {
    std::strong_ordering order = std::strong_ordering::less;
    for (; std::is_lt(order) && cached != here.end(); ++cached) {
      order = CompareEntries(tree, *cached, entry);
      if (std::is_gt(order)) break;
      all.push_back(*cached);
    }
    if (std::is_neq(order)) all.push_back({entry});
  }
  all.insert(all.end(), cached, here.end());
  // Every current entry is among them, so if the count is right, none is stale.
  if (all.size() > segment.count()) DropStale(segment, all, was_removed);
  if (all.size() == segment.count()) return all;
  Fail(Code::kDamaged, "a segment holds " + std::to_string(all.size()) +
                           " entries and is counted as " + std::to_string(segment.count()));
}

void LeafCache::DropStale(Branch segment, std::pmr::vector<LeafEntry>& entries,
                          const std::function<bool(std::string_view id)>& was_removed) const {
  const TreeId tree = segment.node->tree->id;
  const Departures departures = segment.label().departures;
  std::size_t excess = entries.size() - segment.count();
  std::array<std::pair<LeafEntry*, uint64_t>, 32> suspects;
  // The hint usually names them all.
  for (const bool hinted : {true, false}) {
    for (auto next = entries.begin(); next != entries.end() && excess > 0;) {
      std::size_t count = 0;
      for (; next != entries.end() && count < suspects.size(); ++next) {
        if (IsIndexed(*next) || departures.MayHold(next->value) != hinted) continue;
        suspects[count] = {&*next, Hash(tree, next->id)};
        index_.PrefetchHome(suspects[count++].second);
      }
      for (std::size_t i = 0; i < count && excess > 0; ++i) {
        const auto [entry, hash] = suspects[i];
        if (!Find(tree, entry->id, hash) && !(was_removed && was_removed(entry->id))) continue;
        entry->value.flags = kRemovedRow;
        --excess;
      }
    }
  }
  std::erase_if(entries, IsRemoved);
}

void LeafCache::IndexAll(Branch segment) {
  Leaf& leaf = *segment.leaf();
  StartUnpacking(&leaf);
  const std::span<const uint64_t> hashes = HashesOf(leaf.tree(), entries_, std::not_fn(IsIndexed));
  for (std::size_t i = 0; i < leaf.size(); ++i) {
    if (IsIndexed(entries_[i])) continue;
    index_.Insert(hashes[i], leaf.id());
    leaf.SetFingerprint(i, hashes[i]);
    ++segment.node->tree->indexed_entries;
  }
}

void LeafCache::Reindex(std::span<const LeafEntry> entries, TreeId tree, uint32_t from,
                        uint32_t to) {
  const std::span<const uint64_t> hashes = HashesOf(tree, entries, IsIndexed);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (IsIndexed(entries[i])) index_.Move(hashes[i], from, to);
  }
}

Leaf* LeafCache::SplitOff(Branch segment, std::size_t cut) {
  const Leaf& whole = *segment.leaf();
  StartUnpacking(&whole);
  const std::span<const LeafEntry> entries = entries_;
  Leaf* right = Build(whole.tree(), NewId(), entries.subspan(cut));
  right->dirty_generation = whole.dirty_generation;
  Reindex(entries.subspan(cut), whole.tree(), whole.id(), right->id());
  Replace(segment, entries.first(cut));
  return right;
}

void LeafCache::Absorb(Branch left, Branch right) {
  const Leaf* absorbed = right.leaf();
  if (absorbed == nullptr) return;
  StartUnpacking(left.leaf());
  Unpack(absorbed);
  Replace(left, entries_);
  Leaf& joined = *left.leaf();
  joined.dirty_generation = std::max(joined.dirty_generation, absorbed->dirty_generation);
  Reindex(std::span(entries_).last(absorbed->size()), joined.tree(), absorbed->id(), joined.id());
  Release(right);
}

// Only the indexed entries are unpacked, so a page that was merely read goes at once.
void LeafCache::Evict(Leaf& leaf) {
  const Branch segment = Branch::Of(leaf);
  const uint32_t id = leaf.id();
  const auto is_dirty = [&](std::size_t i) {
    return clock_.IsDirty(leaf.dirty_generation) &&
           (leaf.Mark(i) == Leaf::MarkOf(clock_.active_generation) ||
            leaf.Mark(i) == Leaf::MarkOf(clock_.landed_generation + 1));
  };
  StartUnpacking(nullptr);
  hashes_.clear();
  Leaf::IdBuffer buffer;
  for (std::size_t i = 0; hashes_.size() + entries_.size() < leaf.indexed(); ++i) {
    if (leaf.Fingerprint(i) == 0) continue;
    const Entry entry{leaf.Id(i, buffer), leaf.ValueAt(i)};
    if (is_dirty(i)) {
      entries_.push_back({KeepRow(entry, ids_), leaf.Fingerprint(i), leaf.Mark(i)});
    } else {
      index_.PrefetchHome(hashes_.emplace_back(Hash(leaf.tree(), entry.id)));
    }
  }
  if (entries_.size() == leaf.size()) return;

  segment.node->used.Raise(leaf.used.tick());
  Replace(segment, entries_);
  for (const uint64_t hash : hashes_) index_.Erase(hash, id);
  segment.node->tree->indexed_entries -= hashes_.size();
  ++evictions_;
}

bool LeafCache::Sweep() {
  if (++hand_ >= leaves_.size()) hand_ = 0;
  constexpr std::size_t kLookAhead = 4;
  if (hand_ + kLookAhead < leaves_.size()) Prefetch(leaves_[hand_ + kLookAhead]);
  Leaf* leaf = leaves_[hand_];
  if (leaf != nullptr && clock_.IsIdle(leaf->used)) Evict(*leaf);
  if (++visits_in_tick_ < CacheClock::VisitsPerTick(leaves_.size())) return false;
  visits_in_tick_ = 0;
  return true;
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
