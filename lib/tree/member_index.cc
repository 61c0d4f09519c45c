#include "tree/member_index.h"

#include <algorithm>

#include "base/error.h"

namespace ladder::detail {
namespace {

constexpr uint32_t kSmallestShard = 8;

// Seven tenths full. A shard grows at seven eighths and shrinks at a third.
uint32_t ShardCapacityFor(uint32_t size) { return kSmallestShard + size + size / 7 * 3; }

}  // namespace

uint32_t MemberIndex::Shard::Locate(Slot slot) const {
  uint32_t i = Home(slot.tag);
  while (slots[i].tag != slot.tag || slots[i].leaf != slot.leaf) i = After(i);
  return i;
}

void MemberIndex::Shard::Put(Slot slot) {
  uint32_t i = Home(slot.tag);
  while (slots[i].leaf != 0) i = After(i);
  slots[i] = slot;
  ++size;
}

void MemberIndex::Insert(uint64_t hash, uint32_t leaf) {
  Shard& shard = shards_[ShardOf(hash)];
  if (shard.size >= shard.capacity - shard.capacity / 8)
    Resize(shard, ShardCapacityFor(shard.size));
  shard.Put(SlotOf(hash, leaf));
}

void MemberIndex::Erase(uint64_t hash, uint32_t leaf) {
  Shard& shard = shards_[ShardOf(hash)];
  uint32_t hole = shard.Locate(SlotOf(hash, leaf));
  // Pulls back each later slot that a probe could no longer reach past the hole.
  for (uint32_t i = shard.After(hole); shard.slots[i].leaf != 0; i = shard.After(i)) {
    const uint32_t home = shard.Home(shard.slots[i].tag);
    if (hole < i ? (home <= hole || home > i) : (home <= hole && home > i)) {
      shard.slots[hole] = shard.slots[i];
      hole = i;
    }
  }
  shard.slots[hole] = {};
  --shard.size;
  if (shard.capacity > 4 * kSmallestShard && shard.size < shard.capacity / 3) {
    // Eviction must not fail, and the shard works at its old size.
    (void)Guard([&] { Resize(shard, ShardCapacityFor(shard.size)); });
  }
}

void MemberIndex::Move(uint64_t hash, uint32_t from_leaf, uint32_t to_leaf) {
  Shard& shard = shards_[ShardOf(hash)];
  shard.slots[shard.Locate(SlotOf(hash, from_leaf))] = SlotOf(hash, to_leaf);
}

void MemberIndex::Resize(Shard& shard, uint32_t capacity) {
  Shard resized{static_cast<Slot*>(arena_.Allocate(capacity * sizeof(Slot))), capacity, 0};
  std::fill_n(resized.slots, capacity, Slot{});
  for (uint32_t i = 0; i < shard.capacity; ++i) {
    if (shard.slots[i].leaf != 0) resized.Put(shard.slots[i]);
  }
  if (shard.slots != nullptr) arena_.Free(shard.slots);
  shard = resized;
}

}  // namespace ladder::detail
