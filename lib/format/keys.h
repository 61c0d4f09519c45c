// The layout of RocksDB's keys. docs/format.md describes each one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "format/entry.h"

namespace ladder::detail {

// One column family each. A checkpoint changes the first three together. Only version 1 wrote to
// the last.
enum class Family : uint8_t { kRecords, kMembers, kOrder, kJournal };
inline constexpr std::size_t kDataFamilies = 3;
inline constexpr std::array kEveryDataFamily = {Family::kRecords, Family::kMembers, Family::kOrder};
inline constexpr std::array<const char*, kDataFamilies + 1> kFamilyNames = {"default", "members",
                                                                            "order", "journal"};

// In each data family. An image that goes through RocksDB's log gives all three the same new value.
inline constexpr std::string_view kStampKey = "";

// The first byte of a key in Family::kRecords. These are the core's. Each feature declares kinds of
// its own, and docs/format.md lists them all.
enum class RecordKind : char {
  kBoard = 'b',
  kCountNode = 'c',
  kAlarm = 'd',
  kGarbage = 'g',
  kMemberIndex = 'i',
  kMark = 'k',
  kUnlisted = 'l',
  kMetadata = 'm',
  kOwned = 'o',
  kDeadline = 't',
};

// From `begin` up to but not including `end`. An empty `end` is unbounded.
struct KeyRange {
  std::string begin;
  std::string end;
};

KeyRange PrefixRange(std::string prefix);

// A member key is this prefix and the id.
void PutTreePrefix(std::string& out, TreeId tree);
std::string TreeKey(TreeId tree, std::string_view rest = {});
TreeId ReadTreePrefix(ByteReader& key);

std::string RecordKey(RecordKind kind, std::string_view rest = {});
std::string RecordKey(RecordKind kind, TreeId tree, std::string_view rest = {});
inline bool IsRecordOf(RecordKind kind, std::string_view key) {
  return key.starts_with(static_cast<char>(kind));
}
std::string NodeKey(TreeId tree, uint64_t node);
// Without any tree's id, whose length is each store's own.
std::size_t PortableSize(std::string_view record_key);

std::string JournalKey(uint64_t last_commit);

struct FamilyRange {
  Family family;
  KeyRange range;
};

// The members and records that belong to a tree. SegmentStore knows where its order is.
std::array<FamilyRange, 4> RangesBesideOrder(TreeId tree);

// The kinds of record that a board owns. They outlast its rebuilds, and go when it is dropped.
// Features declare kinds of their own here too.
enum class Owned : char { kHiddenEntry = 'x' };
// An id under which there is no tree, only the board's own records.
inline TreeId OwnerOf(uint64_t board_id) { return {board_id, 1, false}; }
std::string OwnedKey(uint64_t board_id, Owned kind, std::string_view rest = {});

// A key that begins with the name of an id space.
std::string SpaceKey(RecordKind kind, std::string_view space, std::string_view rest = {});

}  // namespace ladder::detail
