#include "engine/recovery.h"

#include <string>

#include "format/catalog.h"
#include "storage/scanner.h"

namespace ladder::detail {

Counters ReadMark(Database& database) {
  database.RequireWholeImages();
  const auto mark = database.Get(Family::kRecords, RecordKey(RecordKind::kMark));
  if (!mark) Fail(Code::kDamaged, "the checkpoint mark is missing");
  return DecodeMark(*mark);
}

Counters ReplayJournal(Database& database, Cache& cache, Applier& applier,
                       Checkpointer& checkpointer, const Counters& mark) {
  Counters counters = mark;
  JournalBatch record;
  Scanner scan(database, Family::kJournal, {JournalKey(mark.commit + 1), {}}, {.bulk = true});
  for (; scan.Valid(); scan.Next()) {
    DecodeJournalBatch(scan.value(), record);
    if (record.previous_commit != counters.commit) break;
    checkpointer.Throttle();
    const Cache::Pin pin(cache);
    applier.Prepare(record);
    applier.Apply(record, scan.value());
    counters = record.counters;
  }

  const uint64_t synced = database.folder().head().synced_commit;
  if (counters.commit < synced) {
    Fail(Code::kDamaged, "the journal ends at commit " + std::to_string(counters.commit) +
                             ", but commit " + std::to_string(synced) + " had been synced");
  }
  // A power cut can keep the start of one WAL file and lose the end of the one before it. Nothing
  // past that gap was promised, and its numbers are about to be used again.
  if (scan.Valid() && !database.read_only()) {
    database.EraseJournal(counters.commit + 1, UINT64_MAX);
    database.SyncWal();
  }
  database.ResumeJournalAt(counters.commit);
  return counters;
}

}  // namespace ladder::detail
