// Owns the entries that are in memory: the leaves, and the index that finds an entry by its id.
//
// An entry that was written stays here, and in the index, until its generation has landed. So an id
// that the index lacks is right on the disk, and an entry on the disk is stale exactly when the
// index has its id elsewhere (or it was removed, which the caller tracks). That is all a write to a
// cold segment has to leave behind. Other entries need not be in the index.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "format/journal_batch.h"
#include "tree/member_index.h"
#include "tree/node.h"

namespace ladder::detail {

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
  void PrefetchIndex(uint64_t hash) const { index_.PrefetchHome(hash); }
  void PrefetchLeaf(uint64_t hash) const;
  void PrefetchEntry(uint64_t hash) const;

  // None of these changes a count. If Install, Replace or Sweep runs out of memory, all is still
  // sound.

  // For a commit. Either branch may be null, and the old entry need not be in memory.
  void Move(Branch from, Branch to, const EntryChange& change, uint64_t hash);
  // Indexes an entry as the disk has it. Fails with kDamaged if its segment is complete without it.
  void Install(Branch segment, const Entry& entry, uint64_t hash);
  // All of a segment's entries, given those on the disk. It fails with kDamaged if they do not add
  // up, and may run beside readers.
  std::pmr::vector<LeafEntry> Complete(Branch segment, std::span<const Entry> stored,
                                       const std::function<bool(std::string_view id)>& was_removed,
                                       std::pmr::memory_resource& memory) const;
  // Gives the segment a leaf of these entries, with the id of its old one.
  void Replace(Branch segment, std::span<const LeafEntry> entries);
  void IndexAll(Branch segment);
  // Moves the entries from `cut` on into a new leaf, which has no parent yet.
  Leaf* SplitOff(Branch segment, std::size_t cut);
  // Moves the entries of `right` into its neighbour `left`.
  void Absorb(Branch left, Branch right);

  // Looks at one leaf, and evicts it if it is idle. Returns true if that ends a tick.
  bool Sweep();
  // Moves leaves together while too much memory lies in gaps, in `effort` steps at most.
  void Pack(std::size_t effort);

  std::size_t bytes() const {
    return arena_.used_bytes() + free_ids_.capacity() * sizeof(uint32_t);
  }
  // Leaves must then be evicted whatever the budget, before their ids run out.
  bool is_crowded() const {
    return leaves_.size() - free_ids_.size() > MemberIndex::kLeafIds / 4 * 3;
  }
  Arena& memory() { return arena_; }
  uint64_t evictions() const { return evictions_; }
  uint64_t leaves_moved() const { return leaves_moved_; }

 private:
  uint32_t NewId();
  // Adds the leaf's entries to `entries_`, where they last until the next StartUnpacking.
  void Unpack(const Leaf* leaf);
  void StartUnpacking(const Leaf* leaf);
  Leaf* Build(TreeId tree, uint32_t id, std::span<const LeafEntry> entries);
  void Release(Branch segment);
  uint32_t Erase(Branch segment, const Entry& entry, uint64_t hash);
  void Insert(Branch segment, const LeafEntry& entry);
  // For more entries than the segment's count. Drops stale ones until that is reached.
  void DropStale(Branch segment, std::pmr::vector<LeafEntry>& entries,
                 const std::function<bool(std::string_view id)>& was_removed) const;
  void Reindex(std::span<const LeafEntry> entries, TreeId tree, uint32_t from, uint32_t to);
  void Evict(Leaf& leaf);
  // Of those for which `wanted` holds, with the index's cache misses started.
  template <typename Wanted>
  std::span<const uint64_t> HashesOf(TreeId tree, std::span<const LeafEntry> entries,
                                     Wanted wanted);

  const CacheClock& clock_;
  const uint64_t seed_;
  Arena arena_;
  MemberIndex index_{arena_};
  // By leaf id, so that a leaf can move to a larger block without a change to the index.
  std::pmr::vector<Leaf*> leaves_{1, nullptr, &arena_};
  std::vector<uint32_t> free_ids_;
  std::vector<uint64_t> hashes_;
  std::vector<LeafEntry> entries_;
  std::array<char, 16 << 10> first_ids_{};
  std::pmr::monotonic_buffer_resource ids_{first_ids_.data(), first_ids_.size()};
  std::size_t hand_ = 0;
  std::size_t visits_in_tick_ = 0;
  std::size_t packing_hand_ = 0;
  uint64_t evictions_ = 0;
  uint64_t leaves_moved_ = 0;
};

}  // namespace ladder::detail
