// From the hash of a cached entry's id to the leaf that holds it. Ids are stored only in leaves.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/arena.h"
#include "base/prefetch.h"

namespace ladder::detail {

// A multiset of (hash, leaf id) with linear probing. It is cut into shards that resize one at a
// time, so growing never stalls a commit for long and never needs twice the memory.
class MemberIndex {
  static constexpr int kFieldBits = 24;

 public:
  static constexpr std::size_t kLeafIds = std::size_t{1} << kFieldBits;

  explicit MemberIndex(Arena& arena) : arena_(arena) {}

  // Leaf ids are above zero and below kLeafIds.
  void Insert(uint64_t hash, uint32_t leaf);
  // Both require that the pair is present.
  void Erase(uint64_t hash, uint32_t leaf);
  void Move(uint64_t hash, uint32_t from_leaf, uint32_t to_leaf);

  // Offers each leaf that may hold the id to `found`, until that returns true.
  template <typename Found>
  void Probe(uint64_t hash, Found found) const {
    const Shard& shard = shards_[ShardOf(hash)];
    if (shard.size == 0) return;
    for (uint32_t i = shard.Home(TagOf(hash)); shard.slots[i].leaf != 0; i = shard.After(i)) {
      if (shard.slots[i].tag == TagOf(hash) && found(shard.slots[i].leaf)) return;
    }
  }

  void PrefetchHome(uint64_t hash) const {
    const Shard& shard = shards_[ShardOf(hash)];
    if (shard.size != 0) Prefetch(shard.slots + shard.Home(TagOf(hash)));
  }

 private:
  static constexpr std::size_t kShards = 512;

  struct [[gnu::packed]] Slot {
    uint32_t tag : kFieldBits;
    uint32_t leaf : kFieldBits;
  };
  struct Shard {
    Slot* slots = nullptr;
    uint32_t capacity = 0;
    uint32_t size = 0;

    uint32_t Home(uint32_t tag) const {
      return static_cast<uint32_t>(uint64_t{tag} * capacity >> kFieldBits);
    }
    uint32_t After(uint32_t i) const { return i + 1 == capacity ? 0 : i + 1; }
    uint32_t Locate(Slot slot) const;
    void Put(Slot slot);
  };

  // A leaf's fingerprints are the low bits of the hash, so these use the others.
  static uint32_t TagOf(uint64_t hash) { return static_cast<uint32_t>(hash >> (64 - kFieldBits)); }
  static Slot SlotOf(uint64_t hash, uint32_t leaf) {
    constexpr uint32_t kMask = kLeafIds - 1;
    return {TagOf(hash) & kMask, leaf & kMask};
  }
  static std::size_t ShardOf(uint64_t hash) { return (hash >> 16) % kShards; }
  void Resize(Shard& shard, uint32_t capacity);

  Arena& arena_;
  std::array<Shard, kShards> shards_{};
};

}  // namespace ladder::detail
