#include "features/replication/replication.h"

#include "board/record_audit.h"

namespace ladder::detail {

std::vector<RecordType> Replication::RecordTypes() const {
  return {{.kind = kLogRecord, .role = RecordType::Role::kLocal, .is_single = true},
          {.kind = kLogWriterRecord, .role = RecordType::Role::kLocal},
          {.kind = kUpgradedRecord, .role = RecordType::Role::kContent, .is_single = true}};
}

void Replication::Open(StoreCore& core) {
  const auto read = [](View& view) {
    return std::optional<std::string>(view.Record(RecordKey(kLogRecord)));
  };
  const Result<std::optional<std::string>> log = Guard([&] { return core.reader().Read(read); });
  if (!log.ok() && core.passive()) return;
  Check(log.status());
  if (!*log) return;
  // A store with a damaged position can still be read, checked and detached.
  const Result<LogRecord> record = Guard([&] { return DecodeLog(**log); });
  core.timekeeper().SetLogTime(record.ok() ? record->position.time : Time());
}

void Replication::VerifyRecords(RecordAudit& audit) const {
  const Status status = Guard([&] {
    const std::optional<std::string> record = audit.Get(RecordKey(kLogRecord));
    const LogRecord log = record ? DecodeLog(*record) : LogRecord();
    uint64_t writers = 0;
    bool fit = true;
    for (PrefixScan scan(audit.snapshot(), RecordKey(kLogWriterRecord)); scan.Valid();
         scan.Next()) {
      audit.progress().Tick();
      fit &= DecodeWriter(scan.value()).sequence <= log.position.sequence;
      ++writers;
    }
    if (!fit || writers != log.writers) audit.Report({"the log's writers do not fit its position"});
  });
  if (status.code() != Code::kDamaged) return Check(status);
  audit.Report({status.message()});
}

}  // namespace ladder::detail
