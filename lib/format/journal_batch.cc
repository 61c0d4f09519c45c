#include "format/journal_batch.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ladder::detail {
namespace {

constexpr uint8_t kHasBefore = 1;
constexpr uint8_t kHasAfter = 2;

// The length twice, so that a damaged one cannot pass for a record that a crash cut short.
uint64_t LengthWord(uint64_t length) { return length << 32 | static_cast<uint32_t>(~length); }

void ReadEntryChange(ByteReader& in, EntryChange& change) {
  change.tree = TreeId::FromBits(in.Varint());
  change.id = in.String();
  const uint8_t sides = in.Byte();
  in.Require(change.id.size() <= kMaxIdBytes && sides >= 1 && sides <= (kHasBefore | kHasAfter));
  if ((sides & kHasBefore) != 0) change.before = ReadEntryValue(in, change.tree);
  if ((sides & kHasAfter) != 0) change.after = ReadEntryValue(in, change.tree);
}

void ReadRecordChange(ByteReader& in, RecordChange& change) {
  change.key = in.String();
  const uint8_t sides = in.Byte();
  in.Require(!change.key.empty() && (sides == 0 || sides == kHasAfter));
  if (sides == kHasAfter) change.value = in.String();
}

}  // namespace

void PutJournalBatch(std::string& out, const JournalBatch& record) {
  PutVarint(out, record.previous_commit);
  PutVarint(out, record.counters.commit - record.previous_commit);
  PutVarint(out, record.counters.arrival);
  PutVarint(out, record.counters.serial);
  PutVarint(out, record.entries.size());
  for (const EntryChange& change : record.entries) {
    PutVarint(out, change.tree.bits());
    PutString(out, change.id);
    PutByte(out, (change.before ? kHasBefore : 0) | (change.after ? kHasAfter : 0));
    if (change.before) PutEntryValue(out, change.tree, *change.before);
    if (change.after) PutEntryValue(out, change.tree, *change.after);
  }
  PutVarint(out, record.records.size());
  for (const RecordChange& change : record.records) {
    PutString(out, change.key);
    PutByte(out, change.value ? kHasAfter : 0);
    if (change.value) PutString(out, *change.value);
  }
}

void DecodeJournalBatch(std::string_view bytes, JournalBatch& record) {
  ByteReader in(bytes, "a journal record");
  record.previous_commit = in.Varint();
  record.counters.commit = record.previous_commit + in.Varint();
  in.Require(record.counters.commit > record.previous_commit);
  record.counters.arrival = in.Varint();
  record.counters.serial = in.Varint();
  record.entries.clear();
  for (uint64_t left = in.Varint(); left > 0; --left) {
    ReadEntryChange(in, record.entries.emplace_back());
  }
  record.records.clear();
  for (uint64_t left = in.Varint(); left > 0; --left) {
    ReadRecordChange(in, record.records.emplace_back());
  }
  in.Require(in.done());
}

void FillJournalHeader(std::string& framed) {
  const std::string_view record = std::string_view(framed).substr(kJournalHeaderBytes);
  StoreWord(framed.data(), LengthWord(record.size()));
  StoreWord(framed.data() + kWordBytes, XXH3_64bits(record.data(), record.size()));
}

std::optional<std::size_t> JournalRecordBytes(std::string_view header) {
  const uint64_t word = LoadWord(header.data());
  return word == LengthWord(word >> 32) ? std::optional(word >> 32) : std::nullopt;
}

bool MatchesJournalHeader(std::string_view header, std::string_view record) {
  return LoadWord(header.data() + kWordBytes) == XXH3_64bits(record.data(), record.size());
}

}  // namespace ladder::detail
