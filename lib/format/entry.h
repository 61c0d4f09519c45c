// Entries and their one ordering: sort keys, compared as bytes.
//
// Below the board layer there are no column types, directions or tie rules. score_codec.h folds
// them into words and ids that sort ascending, best first.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "format/bytes.h"
#include "ladder/limits.h"

namespace ladder::detail {

// Names one ranked set of entries, and is never reused. Its low bits give the shape of the set's
// sort keys, so replay and checkpoints need no catalog.
class TreeId {
 public:
  TreeId() = default;
  TreeId(uint64_t serial, std::size_t columns, bool has_tie_word)
      : bits_(serial << 4 | (has_tie_word ? 8 : 0) | columns) {}
  // Fails with kDamaged for a shape that cannot be.
  static TreeId FromBits(uint64_t bits);

  uint64_t bits() const { return bits_; }
  uint64_t serial() const { return bits_ >> 4; }
  explicit operator bool() const { return bits_ != 0; }
  std::size_t columns() const { return bits_ & 7; }
  std::size_t score_bytes() const { return columns() * kWordBytes; }
  // Whether EntryValue::tie breaks ties. Otherwise the id does.
  bool has_tie_word() const { return (bits_ & 8) != 0; }

  friend auto operator<=>(TreeId, TreeId) = default;

 private:
  uint64_t bits_ = 0;
};

// Unused columns are zero.
using ScoreWords = std::array<uint64_t, kMaxColumns>;

// Everything a tree holds about one id.
struct EntryValue {
  static constexpr uint8_t kHasMetadata = 1;
  static constexpr uint8_t kAnonymous = 2;  // The id only holds the place, and is no member.
  static constexpr uint8_t kAllFlags = kHasMetadata | kAnonymous;

  ScoreWords score{};
  uint64_t tie = 0;
  uint8_t flags = 0;

  bool has_metadata() const { return (flags & kHasMetadata) != 0; }
  bool anonymous() const { return (flags & kAnonymous) != 0; }
  friend bool operator==(const EntryValue&, const EntryValue&) = default;
};

struct Entry {
  std::string_view id;
  EntryValue value;
};

// An id that breaks ties can double in length, and an anonymous one adds a word to another.
inline constexpr std::size_t kMaxIdBytes = 2 * kMaxMemberBytes + 3 + kWordBytes;
inline constexpr std::size_t kMaxSortKeyBytes = kMaxColumns * kWordBytes + kMaxIdBytes;

// The score words and then the tie-break, built without allocating.
class SortKey {
 public:
  // Sorts after every better score, and not after any entry with this one.
  SortKey(TreeId tree, const ScoreWords& score) : size_(tree.score_bytes()) {
    for (std::size_t i = 0; i < tree.columns(); ++i) StoreWord(&bytes_[i * kWordBytes], score[i]);
  }
  SortKey(TreeId tree, std::string_view id, const EntryValue& entry_value)
      : SortKey(tree, entry_value.score) {
    if (tree.has_tie_word()) {
      StoreWord(&bytes_[size_], entry_value.tie);
      size_ += kWordBytes;
    } else {
      size_ += id.copy(&bytes_[size_], kMaxIdBytes);
    }
  }
  SortKey(const SortKey&) = delete;
  SortKey& operator=(const SortKey&) = delete;
  ~SortKey() = default;

  operator std::string_view() const { return {bytes_.data(), size_}; }

 private:
  std::size_t size_;
  std::array<char, kMaxSortKeyBytes> bytes_;
};

// As their sort keys compare, without building them.
inline std::strong_ordering CompareEntries(TreeId tree, const Entry& a, const Entry& b) {
  for (std::size_t i = 0; i < tree.columns(); ++i) {
    if (a.value.score[i] != b.value.score[i]) return a.value.score[i] <=> b.value.score[i];
  }
  return tree.has_tie_word() ? a.value.tie <=> b.value.tie : a.id <=> b.id;
}

// Small int64 scores lie on both sides of this word, and tie words on both sides of zero.
inline constexpr uint64_t kMiddleWord = uint64_t{1} << 63;

// The score with which `key` begins.
inline ScoreWords ScoreOfKey(TreeId tree, std::string_view key) {
  ScoreWords score{};
  for (std::size_t i = 0; i < tree.columns(); ++i) score[i] = PaddedWord(key, i * kWordBytes);
  return score;
}

// The next worse score that words can express, if there is one.
std::optional<ScoreWords> NextScore(TreeId tree, ScoreWords score);

// A short key in (left, right] that holds a whole score. Between two scores it holds nothing else.
std::string_view BoundaryBetween(TreeId tree, std::string_view left, std::string_view right);

// Each as in an entry's value.
void PutScoreWords(std::string& out, const ScoreWords& score, std::size_t columns);
ScoreWords ReadScoreWords(ByteReader& in, std::size_t columns);

// The value of a member key, and a part of journal records.
void PutEntryValue(std::string& out, TreeId tree, const EntryValue& entry_value);
EntryValue ReadEntryValue(ByteReader& in, TreeId tree);
EntryValue DecodeEntryValue(TreeId tree, std::string_view value);

// An entry as a pair of its sort key and the rest, which is how version 1 stored the order.
void PutOrderValue(std::string& out, TreeId tree, const Entry& entry);
// The id points into one of the arguments.
Entry DecodeOrderEntry(TreeId tree, std::string_view sort_key, std::string_view value);

// The entry of a hidden member is a record of its board, outside the tree.
struct HiddenEntry {
  EntryValue value;
  std::string metadata;
};
std::string EncodeHidden(TreeId tree, const HiddenEntry& entry);
HiddenEntry DecodeHidden(TreeId tree, std::string_view value);

}  // namespace ladder::detail
