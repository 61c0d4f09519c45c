// The layout of RocksDB's keys. docs/format.md describes each one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "format/entry.h"

namespace ladder::detail {

// One column family each. A checkpoint changes the first three together.
enum class Family : uint8_t { kRecords, kMembers, kOrder, kJournal };
inline constexpr std::size_t kDataFamilies = 3;
inline constexpr std::array<const char*, kDataFamilies + 1> kFamilyNames = {"default", "members",
                                                                            "order", "journal"};

// In each data family. An image that goes through RocksDB's log gives all three the same new value.
inline constexpr std::string_view kStampKey = "";

// The first byte of a key in Family::kRecords.
enum class RecordKind : char {
  kBoard = 'b',
  kCountNode = 'c',
  kRequestExpiry = 'e',
  kLog = 'f',
  kGarbage = 'g',
  kBan = 'h',
  kMemberIndex = 'i',
  kMark = 'k',
  kUnlisted = 'l',
  kMetadata = 'm',
  kOwned = 'o',
  kRequest = 'r',
  kSeries = 's',
  kDeadline = 't',
  kLogWriter = 'w',
  kZone = 'z',
};

// From `begin` up to but not including `end`. An empty `end` is unbounded.
struct KeyRange {
  std::string begin;
  std::string end;
};

KeyRange PrefixRange(std::string prefix);

// A member key is this prefix and the id. An order key is this prefix and the sort key.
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

// Every key that belongs to a tree.
std::array<FamilyRange, 5> RangesOfTree(TreeId tree);

}  // namespace ladder::detail
