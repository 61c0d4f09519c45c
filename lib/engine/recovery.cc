#include "engine/recovery.h"

#include <string>

#include "format/catalog.h"
#include "storage/journal_scan.h"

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
  {
    JournalScan scan(database, mark.commit);
    for (; scan.Follows(); scan.Next()) {
      checkpointer.Throttle();
      const Cache::Pin pin(cache);
      applier.Prepare(scan.record());
      applier.Apply(scan.record(), scan.encoded());
      counters = scan.record().counters;
    }
    Check(scan.damage());
  }

  const uint64_t synced = database.folder().head().synced_commit;
  if (counters.commit < synced) {
    Fail(Code::kDamaged, "the journal ends at commit " + std::to_string(counters.commit) +
                             ", but commit " + std::to_string(synced) + " had been synced");
  }
  // A power cut can keep the start of one file and lose the end of the one before it. Nothing past
  // that gap was promised.
  if (!database.read_only()) database.journal().ResumeAfter(counters.commit);
  return counters;
}

}  // namespace ladder::detail
