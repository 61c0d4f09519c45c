// A log's entries, and the records of a store that follows one. docs/format.md describes each.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "format/keys.h"
#include "ladder/log.h"

namespace ladder::detail {

inline constexpr RecordKind kLogRecord{'f'};
inline constexpr RecordKind kLogWriterRecord{'w'};
// It is there once the log has said that no replica is of version 1.
inline constexpr RecordKind kUpgradedRecord{'u'};

struct LogEntry {
  EntryId id;
  std::vector<std::string_view> writes;
};
std::string EncodeLogEntry(const LogEntry& entry);
// The writes point into `frame`.
LogEntry DecodeLogEntry(std::string_view frame);
// Tells one message of a log from any other.
uint64_t FingerprintOf(std::string_view frame, Time time);

// The value of the kLogRecord record.
struct LogRecord {
  LogPosition position;
  uint64_t fingerprint = 0;  // Of the entry at the position.
  // If the position is partial, the next entry and how many of its writes are done.
  uint64_t next_fingerprint = 0;
  uint64_t next_writes = 0;
  uint64_t writers = 0;    // How many have a record.
  uint64_t forgotten = 0;  // The last sequence of any writer that has lost its record.
};
std::string EncodeLog(const LogRecord& log);
LogRecord DecodeLog(std::string_view frame);

// A writer's last entry that was applied.
struct WriterRecord {
  uint64_t number = 0;
  uint64_t sequence = 0;
};
std::string WriterKey(uint64_t writer);
std::string EncodeWriter(const WriterRecord& writer);
WriterRecord DecodeWriter(std::string_view value);

}  // namespace ladder::detail
