// Owns the entries that are in memory: the leaves, and the index that finds an entry by its id.
//
// An entry that was written stays here until its generation has landed. So an id that is not here
// is right on the disk, and an entry on the disk is stale exactly when its id is here elsewhere (or
// was removed, which the caller tracks). That is all a write to a cold segment has to leave behind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tree/arena.h"
#include "tree/member_index.h"
#include "tree/node.h"

namespace ladder::detail {

struct HashedEntry : Entry {
  uint64_t hash = 0;
};

struct CachedEntry {
  const Leaf* leaf;
  std::size_t index;
};

class LeafCache {
 public:
  explicit LeafCache(const CacheClock& clock);

  // Seeded at random, so that nobody can choose ids that collide. Needs no lock.
  uint64_t Hash(TreeId tree, std::string_view id) const;

  std::optional<CachedEntry> Find(TreeId tree, std::string_view id, uint64_t hash) const;
  // Three steps of Find that only start its cache misses, so that those of many ids overlap.
  void PrefetchIndex(uint64_t hash) const { index_.Prefetch(hash); }
  void PrefetchLeaf(uint64_t hash) const;
  void PrefetchEntry(uint64_t hash) const;

  // None of these changes a count. If Insert, Fill or Sweep runs out of memory, all is still sound.
  void Insert(Branch segment, std::string_view key, const HashedEntry& entry, bool dirty);
  // Does nothing if the entry is not in memory.
  void Erase(Branch segment, std::string_view id, uint64_t hash);
  // Adds clean entries, in sort order, none of which is in memory.
  void Fill(Branch segment, std::span<const HashedEntry> entries);
  // Moves the entries from `cut` on into a new leaf, which has no parent yet.
  Leaf* SplitOff(Branch segment, std::size_t cut);
  // Moves the entries of `right` into its neighbour `left`.
  void Absorb(Branch left, Branch right);

  // One tick of eviction. Returns how many leaves it looked at.
  std::size_t Sweep();
  // Moves leaves together while too much memory lies in gaps, in `effort` steps at most.
  void Pack(std::size_t effort);

  std::size_t bytes() const {
    return arena_.used_bytes() + free_ids_.capacity() * sizeof(uint32_t);
  }
  std::pmr::memory_resource& memory() { return arena_; }
  uint64_t evictions() const { return evictions_; }
  uint64_t leaves_moved() const { return leaves_moved_; }

 private:
  uint32_t NewId();
  Leaf* Allocate(TreeId tree, uint32_t id, Leaf::Room needed);
  // A larger or smaller block for the segment's leaf, still empty. Attach makes it the leaf.
  Leaf* Successor(Branch segment, Leaf::Room needed);
  void Attach(Branch segment, Leaf* leaf);
  void Repack(Branch segment, std::size_t keep, Leaf::Room extra);
  void MoveEntries(const Leaf& from, std::size_t begin, Leaf& to);
  void Release(Branch segment);
  void Evict(Leaf& leaf);
  std::span<const uint64_t> HashesOf(const Leaf& leaf, std::size_t begin);

  const CacheClock& clock_;
  const uint64_t seed_;
  Arena arena_;
  MemberIndex index_{arena_};
  // By leaf id, so that a leaf can move to a larger block without a change to the index.
  std::pmr::vector<Leaf*> leaves_{1, nullptr, &arena_};
  std::vector<uint32_t> free_ids_;
  std::vector<uint64_t> hashes_;
  std::size_t hand_ = 0;
  std::size_t packing_hand_ = 0;
  uint64_t evictions_ = 0;
  uint64_t leaves_moved_ = 0;
};

}  // namespace ladder::detail
