// A journal record: the resolved changes of one or more consecutive commits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/entry.h"

namespace ladder::detail {

// The store's three sequences, each at the last number it gave out.
struct Counters {
  uint64_t commit = 0;
  uint64_t arrival = 0;  // Orders ties.
  uint64_t serial = 0;   // Names boards and trees.

  friend bool operator==(const Counters&, const Counters&) = default;
};

// It holds the old value too, so that replay and checkpoints read no members.
struct EntryChange {
  TreeId tree;
  std::string_view id;
  std::optional<EntryValue> before;
  std::optional<EntryValue> after;
};

struct RecordChange {
  std::string_view key;
  std::optional<std::string_view> value;
};

// Names each entry and each record at most once. It owns none of the bytes it points to.
struct JournalBatch {
  uint64_t previous_commit = 0;  // Where the record before this one ends.
  Counters counters;             // After the last commit.
  std::vector<EntryChange> entries;
  std::vector<RecordChange> records;
};

void PutJournalBatch(std::string& out, const JournalBatch& record);
// Reuses the capacity of `record`.
void DecodeJournalBatch(std::string_view bytes, JournalBatch& record);

// In a journal file, a record follows a header with its length and its checksum.
inline constexpr std::size_t kJournalHeaderBytes = 16;
// `framed` is room for the header, and then the record.
void FillJournalHeader(std::string& framed);
// Nullopt if the header is damaged.
std::optional<std::size_t> JournalRecordBytes(std::string_view header);
bool MatchesJournalHeader(std::string_view header, std::string_view record);

}  // namespace ladder::detail
