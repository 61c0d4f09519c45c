#include "features/replication/records.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "board/deadline_queue.h"
#include "format/archive.h"
#include "format/bytes.h"
#include "ladder/limits.h"

namespace ladder::detail {
namespace {

template <typename Archive, typename Record>
void LogFields(Archive& archive, Record& log) {
  archive.Text(log.position.log, kMaxNameBytes);
  archive.Number(log.position.sequence);
  archive.Signed(log.position.time);
  archive.Number(log.fingerprint);
  archive.Number(log.writers);
  archive.Number(log.forgotten);
  archive.Choice(log.position.partial, true);
  if (!log.position.partial) return;
  archive.Number(log.next_fingerprint);
  archive.Number(log.next_writes);
}

}  // namespace

std::string EncodeLogEntry(const LogEntry& entry) {
  std::string payload;
  for (const uint64_t word : {entry.id.writer, entry.id.number, entry.id.seen}) {
    PutWord(payload, word);
  }
  for (const std::string_view write : entry.writes) PutString(payload, write);
  if (payload.size() > UINT32_MAX) Fail(Code::kInvalidArgument, "an entry holds less than 4 GiB");
  return EncodeFrame(FrameKind::kLogEntry, payload);
}

LogEntry DecodeLogEntry(std::string_view frame) {
  constexpr const char* kWhat = "a log's entry";
  ByteReader in(DecodeFrame(FrameKind::kLogEntry, frame, kWhat), kWhat);
  LogEntry entry{{in.Word(), in.Word(), in.Word()}, {}};
  while (!in.done()) entry.writes.push_back(in.String());
  return entry;
}

uint64_t FingerprintOf(std::string_view frame, Time time) {
  return XXH3_64bits_withSeed(frame.data(), frame.size(),
                              static_cast<uint64_t>(time.time_since_epoch().count()));
}

std::string EncodeLog(const LogRecord& log) {
  ArchiveWriter archive;
  LogFields(archive, log);
  return archive.Frame(FrameKind::kLog);
}

LogRecord DecodeLog(std::string_view frame) {
  ArchiveReader archive(FrameKind::kLog, frame, "the position in the log");
  LogRecord log;
  LogFields(archive, log);
  archive.Require(archive.done() && IsCalendarTime(log.position.time));
  return log;
}

std::string WriterKey(uint64_t writer) {
  std::string key = RecordKey(kLogWriterRecord);
  PutWord(key, writer);
  return key;
}

std::string EncodeWriter(const WriterRecord& writer) {
  std::string value;
  PutWord(value, writer.number);
  PutWord(value, writer.sequence);
  return value;
}

WriterRecord DecodeWriter(std::string_view value) {
  ByteReader in(value, "the record of a log's writer");
  const WriterRecord writer{in.Word(), in.Word()};
  in.Require(in.done());
  return writer;
}

}  // namespace ladder::detail
