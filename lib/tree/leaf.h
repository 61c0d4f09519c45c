// The entries of one segment that are in memory: all of them, or any subset.
#pragma once

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "base/prefetch.h"
#include "format/entry.h"
#include "tree/cache_clock.h"
#include "tree/search.h"

namespace ladder::detail {

struct Node;

// An entry on its way into a leaf.
struct LeafEntry : Entry {
  uint16_t fingerprint = 0;  // Zero unless the member index has the entry.
  uint8_t mark = 0;          // Zero unless a commit put it here.
};

// One block of memory: this header, then three arrays.
//   slots   in sort order: where each entry's tail is, and its fingerprint
//   scores  in sort order: the first column, as an offset in as few bytes as the leaf needs
//   tails   in any order: flags and mark, the id after the leaf's prefix, other columns, tie word
// A search by id reads the slots and one tail. A search by key reads tails only among ties, and not
// even then for a newcomer, whose tie word is outside all that the leaf has held.
class Leaf {
 public:
  // Entries remember their generation modulo this. A false match only delays an eviction.
  static constexpr uint8_t kMarks = 63;
  static uint8_t MarkOf(uint64_t generation) {
    return static_cast<uint8_t>(generation % kMarks + 1);
  }
  static uint16_t FingerprintOf(uint64_t hash) {
    return static_cast<uint16_t>(std::max<uint64_t>(1, hash & kFingerprintMask));
  }
  using IdBuffer = std::array<char, kMaxIdBytes>;

  // The shape of a leaf for some entries, with room for a few more like them.
  struct Plan {
    // At least one, in sort order.
    Plan(TreeId tree, std::span<const LeafEntry> entries);
    std::size_t bytes() const;

    std::size_t capacity;
    std::size_t tail_bytes = 0;
    std::string_view prefix;
    uint64_t score_base;
    uint8_t score_width;
  };

  // Placed at the start of plan.bytes() bytes.
  Leaf(TreeId tree, uint32_t id, const Plan& plan, std::span<const LeafEntry> entries);

  TreeId tree() const { return tree_; }
  uint32_t id() const { return id_; }
  std::size_t size() const { return size_; }
  std::size_t indexed() const { return indexed_; }
  bool Fits(const Entry& entry) const;
  bool IsRoomy() const { return capacity_ > size_ + size_ / 2 + 8; }

  // What the ids of `count` entries from `first` on take.
  std::size_t IdBytes(std::size_t first, std::size_t count) const;
  // Into an entry that is all zeros. It puts the id at `ids`, and gives the id's end.
  char* Copy(std::size_t i, Entry& entry, char* ids) const {
    const std::string_view suffix = Suffix(i);
    CopyValue(i, suffix, entry.value);
    entry.id = {ids, prefix_bytes_ + suffix.size()};
    return CopyShort(suffix, CopyShort(Prefix(), ids));
  }
  std::string_view Id(std::size_t i, IdBuffer& buffer) const {
    return {buffer.data(), CopyShort(Suffix(i), CopyShort(Prefix(), buffer.data()))};
  }
  bool HasId(std::size_t i, std::string_view id) const {
    return id.starts_with(Prefix()) && id.substr(prefix_bytes_) == Suffix(i);
  }
  EntryValue ValueAt(std::size_t i) const {
    EntryValue value;
    CopyValue(i, Suffix(i), value);
    return value;
  }
  uint8_t Mark(std::size_t i) const { return static_cast<uint8_t>(*Tail(i)) >> kFlagBits; }
  uint16_t Fingerprint(std::size_t i) const { return Slots()[i] & kFingerprintMask; }

  // The first entry from `begin` on that has this hash's fingerprint, or size().
  std::size_t NextMatch(uint64_t hash, std::size_t begin) const;
  // The first finds only indexed entries.
  std::optional<std::size_t> Find(uint64_t hash, std::string_view id) const;
  std::optional<std::size_t> Find(const Entry& entry) const;
  // The entries that sort before `key`, which holds at least a whole score.
  std::size_t CountBefore(std::string_view key) const;
  // The run of entries that share the score of entry i.
  std::size_t RunBegin(std::size_t i) const;
  std::size_t RunEnd(std::size_t i) const;

  // Requires Fits(entry).
  void Insert(std::size_t i, const LeafEntry& entry);
  void Erase(std::size_t i);
  // For an entry that had none.
  void SetFingerprint(std::size_t i, uint64_t hash) {
    Slots()[i] |= FingerprintOf(hash);
    ++indexed_;
  }

  // The header and the slots of a typical leaf. It reads nothing, so it does not wait.
  void PrefetchSlots() const { Prefetch(this, 11 * kCacheLineBytes); }
  // The same with typical scores, for a leaf of about this many entries.
  void PrefetchKeys(std::size_t entries) const {
    Prefetch(this, sizeof(Leaf) + (entries + entries / 8) * (sizeof(uint32_t) + 2));
  }
  void PrefetchScores() const { Prefetch(Scores(), std::size_t{size_} * score_width_); }
  void PrefetchEntry(std::size_t i) const {
    Prefetch(Scores() + i * score_width_);
    Prefetch(Tail(i));
    Prefetch(Tail(i) + 15);
  }
  void PrefetchFreeTail() const {
    Prefetch(Tails() + (hole_ != 0 ? hole_ >> kFingerprintBits : tails_end_));
  }

  Node* parent = nullptr;
  UseStamp used;
  uint64_t dirty_generation = 0;  // The latest in which an entry was put here.
  uint16_t index = 0;             // Among the parent's children.

 private:
  static constexpr int kFingerprintBits = 12;
  static constexpr uint32_t kFingerprintMask = (1U << kFingerprintBits) - 1;
  static constexpr std::size_t kLongestPrefix = 22;
  static constexpr int kFlagBits = 2;
  static constexpr uint8_t kFlagMask = (1U << kFlagBits) - 1;
  static_assert(EntryValue::kAllFlags <= kFlagMask);

  // The arrays are not part of the object, so its constness does not reach them.
  uint32_t* Slots() const { return reinterpret_cast<uint32_t*>(const_cast<Leaf*>(this) + 1); }
  char* Scores() const { return reinterpret_cast<char*>(Slots() + capacity_); }
  char* Tails() const { return Scores() + std::size_t{capacity_} * score_width_; }
  char* Tail(std::size_t i) const { return Tails() + (Slots()[i] >> kFingerprintBits); }

  std::string_view Prefix() const { return {prefix_.data(), prefix_bytes_}; }
  std::string_view Suffix(std::size_t i) const {
    const char* at = Tail(i) + 1;
    const std::size_t size = LoadVarint(at);
    return {at, size};
  }
  uint64_t GreatestOffset() const { return (uint64_t{2} << (8 * score_width_ - 1)) - 1; }
  // It reads a whole word, for which the block has room even after the last score.
  uint64_t ScoreOffset(std::size_t i) const {
    uint64_t word = 0;
    std::memcpy(&word, Scores() + i * score_width_, sizeof(word));
    return boost::endian::little_to_native(word) & GreatestOffset();
  }
  // Gives the end of the tail.
  const char* CopyValue(std::size_t i, std::string_view suffix, EntryValue& value) const {
    value.flags = static_cast<uint8_t>(*Tail(i)) & kFlagMask;
    value.score[0] = score_base_ + ScoreOffset(i);
    const char* at = suffix.data() + suffix.size();
    for (std::size_t column = 1; column < kMaxColumns && column < tree_.columns(); ++column) {
      value.score[column] = UnZigZag(LoadVarint(at)) ^ kMiddleWord;
    }
    if (tree_.has_tie_word()) value.tie = UnZigZag(LoadVarint(at));
    return at;
  }
  static std::size_t TailBytes(TreeId tree, const Entry& entry, std::size_t prefix_bytes);
  uint32_t TakeTail(std::size_t bytes);
  void Put(std::size_t i, const LeafEntry& entry, uint32_t tail);

  uint16_t size_ = 0;
  uint16_t capacity_;
  uint16_t indexed_ = 0;
  TreeId tree_;
  uint64_t score_base_;
  uint8_t score_width_;
  uint8_t prefix_bytes_;
  std::array<char, kLongestPrefix> prefix_{};
  uint32_t id_;
  uint32_t tails_capacity_;
  uint32_t tails_end_ = 0;
  // The last erased tail, packed as a slot with its size for a fingerprint. Its first bytes hold
  // the one before it in the same way. Zero ends the list.
  uint32_t hole_ = 0;
  // Every tie word here is within these.
  uint64_t least_tie_ = UINT64_MAX;
  uint64_t greatest_tie_ = 0;
};

}  // namespace ladder::detail
