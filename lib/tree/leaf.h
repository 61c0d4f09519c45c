// The entries of one segment that are in memory: all of them, or any subset.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "format/entry.h"
#include "tree/cache_clock.h"
#include "tree/search.h"

namespace ladder::detail {

struct Node;

// One block of memory: this header, then three arrays.
//   slots   in sort order: where each entry's tail is, and 12 bits of its id's hash
//   scores  in sort order
//   tails   in any order: id length, flags and generation mark, tie word, id
// A search by id reads the slots and one tail. A search by key reads tails only among ties, and not
// even then for a newcomer, whose tie word is outside all that the leaf has held.
class Leaf {
 public:
  // Entries remember their generation modulo this. A false match only delays an eviction.
  static constexpr uint8_t kMarks = 63;
  static constexpr uint8_t kCleanMark = 0;
  static uint8_t MarkOf(uint64_t generation) {
    return static_cast<uint8_t>(generation % kMarks + 1);
  }

  struct Room {
    std::size_t entries = 0;
    std::size_t tail_bytes = 0;
  };
  static std::size_t BytesFor(TreeId tree, Room room);
  static std::size_t TailBytes(TreeId tree, std::string_view id) {
    return kTailHeaderBytes + (tree.has_tie_word() ? kWordBytes : 0) + id.size();
  }

  // Placed at the start of BytesFor(tree, room) bytes.
  Leaf(TreeId tree, uint32_t id, Room room);

  TreeId tree() const { return tree_; }
  uint32_t id() const { return id_; }
  std::size_t size() const { return size_; }
  Room Occupied() const { return {size_, tails_end_ - garbage_bytes_}; }
  bool Fits(std::string_view id) const {
    return size_ < capacity_ && tails_end_ + TailBytes(tree_, id) <= tails_capacity_;
  }
  bool IsRoomy() const { return capacity_ > size_ + size_ / 2 + 4; }

  std::string_view Id(std::size_t i) const {
    const char* tail = Tail(i);
    uint16_t length = 0;
    std::memcpy(&length, tail, sizeof(length));
    return {tail + TailBytes(tree_, {}), length};
  }
  EntryValue ValueAt(std::size_t i) const {
    EntryValue value;
    CopyValue(i, value);
    return value;
  }
  // Into a place that is all zeros.
  void CopyValue(std::size_t i, EntryValue& value) const {
    const uint64_t* score = Score(i);
    for (std::size_t column = 0; column < kMaxColumns && column < tree_.columns(); ++column) {
      value.score[column] = score[column];
    }
    value.flags = static_cast<uint8_t>(Tail(i)[kFlagsOffset]) & kFlagMask;
    if (tree_.has_tie_word()) value.tie = LoadWord(Tail(i) + kTailHeaderBytes);
  }
  uint8_t Mark(std::size_t i) const {
    return static_cast<uint8_t>(Tail(i)[kFlagsOffset]) >> kFlagBits;
  }

  // The first entry from `begin` on that has this hash's fingerprint, or size().
  std::size_t NextMatch(uint64_t hash, std::size_t begin) const;
  std::optional<std::size_t> Find(uint64_t hash, std::string_view id) const;
  // The entries that sort before `key`, which holds at least a whole score.
  std::size_t CountBefore(std::string_view key) const;
  // The run of entries that share the score of entry i.
  std::size_t RunBegin(std::size_t i) const;
  std::size_t RunEnd(std::size_t i) const;

  // Requires Fits(entry.id).
  void Insert(std::size_t i, const Entry& entry, uint64_t hash, uint8_t mark);
  // Copies an entry that sorts after all of this leaf's.
  void Append(const Leaf& source, std::size_t i);
  void Erase(std::size_t i);

  // The header and the slots of a typical leaf. It reads nothing, so it does not wait.
  void PrefetchSlots() const { Prefetch(this, 10 * kCacheLineBytes); }
  // The same with the scores, for a leaf of about this many entries.
  void PrefetchKeys(TreeId tree, std::size_t entries) const {
    Prefetch(this,
             sizeof(Leaf) + (entries + entries / 8) * (sizeof(uint32_t) + tree.score_bytes()));
  }
  void PrefetchScores() const { Prefetch(Score(0), size_ * tree_.score_bytes()); }
  void PrefetchEntry(std::size_t i) const {
    __builtin_prefetch(Score(i));
    __builtin_prefetch(Tail(i));
    __builtin_prefetch(Tail(i) + 24);
  }
  void PrefetchFreeTail() const { __builtin_prefetch(Tails() + tails_end_); }

  Node* parent = nullptr;
  UseStamp used;
  uint64_t dirty_generation = 0;  // The latest in which an entry was put here.
  uint16_t index = 0;             // Among the parent's children.

 private:
  static constexpr int kFingerprintBits = 12;
  static constexpr uint32_t kFingerprintMask = (1U << kFingerprintBits) - 1;
  static constexpr std::size_t kFlagsOffset = 2;
  static constexpr std::size_t kTailHeaderBytes = 3;
  static constexpr int kFlagBits = 2;
  static constexpr uint8_t kFlagMask = (1U << kFlagBits) - 1;
  static_assert(EntryValue::kAllFlags <= kFlagMask);

  // The arrays are not part of the object, so its constness does not reach them.
  uint32_t* Slots() const { return reinterpret_cast<uint32_t*>(const_cast<Leaf*>(this) + 1); }
  uint64_t* Score(std::size_t i) const {
    return reinterpret_cast<uint64_t*>(Slots() + capacity_) + i * tree_.columns();
  }
  char* Tails() const { return reinterpret_cast<char*>(Score(capacity_)); }
  char* Tail(std::size_t i) const { return Tails() + (Slots()[i] >> kFingerprintBits); }
  int CompareScore(std::size_t i, const uint64_t* score) const;
  char* Open(std::size_t i, uint32_t fingerprint, const uint64_t* score, std::size_t tail_bytes);

  uint16_t size_ = 0;
  uint16_t capacity_;
  TreeId tree_;
  uint32_t id_;
  uint32_t tails_capacity_;
  uint32_t tails_end_ = 0;
  uint32_t garbage_bytes_ = 0;
  // Every tie word here is within these.
  uint64_t least_tie_ = UINT64_MAX;
  uint64_t greatest_tie_ = 0;
};

}  // namespace ladder::detail
