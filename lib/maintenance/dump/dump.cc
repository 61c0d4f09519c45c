#include "maintenance/dump/dump.h"

#include <fcntl.h>

#include "maintenance/dump/destination.h"
#include "maintenance/dump/dump_file.h"
#include "maintenance/dump/file.h"
#include "maintenance/dump/reachable_keys.h"

namespace ladder::detail {
namespace {

void WriteDump(StoreCore& core, File& file, const ProgressFunction& report) {
  const Snapshot snapshot = core.TakeSnapshot();
  ProgressMeter progress(core.database(), report);
  ReachableKeys keys(snapshot, progress);
  DumpWriter writer(keys.counters(), [&](std::string_view frame) { file.Write(frame); });
  const auto add = [&](const StoredPair& pair) {
    if (BelongsInDump(pair.family, pair.key)) writer.Add(pair);
  };
  keys.VisitRecords(add);
  keys.VisitMembers(add);
  writer.Finish();
}

}  // namespace

void DumpStore(StoreCore& core, const std::filesystem::path& file, const ProgressFunction& report) {
  core.database().RequireOpen();
  Destination destination(file, Destination::Kind::kFile);
  destination.RequireOutside(core.database().folder().path());
  {
    File draft(destination.Begin(), O_WRONLY | O_CREAT | O_EXCL);
    WriteDump(core, draft, report);
    draft.Sync();
  }
  destination.Publish();
}

}  // namespace ladder::detail
