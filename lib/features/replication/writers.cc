#include "features/replication/writers.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace ladder::detail {
namespace {

KeyRange AllWriters() { return PrefixRange(RecordKey(kLogWriterRecord)); }

void ForgetOlderWriters(StoreTxn& txn, LogRecord& log) {
  std::vector<std::pair<uint64_t, std::string>> by_sequence;
  txn.ScanRecords(AllWriters(), [&](std::string_view key, std::string_view value) {
    by_sequence.emplace_back(DecodeWriter(value).sequence, key);
    return true;
  });
  std::ranges::sort(by_sequence);
  const std::size_t older = by_sequence.size() / 2;
  for (const auto& [sequence, key] : std::span(by_sequence).first(older)) {
    txn.SetRecord(key, std::nullopt);
    log.forgotten = sequence;
  }
  log.writers = by_sequence.size() - older;
}

}  // namespace

bool MayBeRetry(StoreTxn& txn, const LogRecord& log, const EntryId& id) {
  const std::optional<std::string> writer = txn.Record(WriterKey(id.writer));
  // An entry's first copy came after what its writer had seen.
  return writer ? id.number <= DecodeWriter(*writer).number : id.seen < log.forgotten;
}

void RememberWriter(StoreTxn& txn, LogRecord& log, const EntryId& id) {
  const std::string key = WriterKey(id.writer);
  if (!txn.HasRecord(key)) {
    if (log.writers >= kMaxLogWriters) ForgetOlderWriters(txn, log);
    ++log.writers;
  }
  txn.SetRecord(key, EncodeWriter({id.number, log.position.sequence}));
}

void ForgetAllWriters(StoreTxn& txn) {
  std::vector<std::string> keys;
  txn.ScanRecords(AllWriters(), [&](std::string_view key, std::string_view /*value*/) {
    keys.emplace_back(key);
    return true;
  });
  for (const std::string& key : keys) txn.SetRecord(key, std::nullopt);
}

}  // namespace ladder::detail
