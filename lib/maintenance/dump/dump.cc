#include "maintenance/dump/dump.h"

#include <fcntl.h>

#include "maintenance/dump/destination.h"
#include "maintenance/dump/dump_file.h"
#include "maintenance/dump/file.h"
#include "maintenance/dump/reachable_keys.h"

namespace ladder::detail {

void WriteDump(StoreCore& core, const DumpWriter::Sink& sink, const ProgressFunction& report) {
  const Snapshot snapshot = core.TakeSnapshot();
  ProgressMeter progress(core.database(), report);
  ReachableKeys keys(snapshot, progress);
  DumpWriter writer(keys.counters(), sink);
  const auto add = [&](const StoredPair& pair) {
    if (BelongsInDump(pair.family, pair.key)) writer.Add(pair);
  };
  keys.VisitRecords(add);
  keys.VisitMembers(add);
  writer.Finish();
}

void DumpStore(StoreCore& core, const std::filesystem::path& file, const ProgressFunction& report) {
  core.database().RequireOpen();
  Destination destination(file, Destination::Kind::kFile);
  destination.RequireOutside(core.database().folder().path());
  {
    File draft(destination.Begin(), O_WRONLY | O_CREAT | O_EXCL);
    WriteDump(
        core, [&](std::string_view frame) { draft.Write(frame); }, report);
    draft.Sync();
  }
  destination.Publish();
}

}  // namespace ladder::detail
