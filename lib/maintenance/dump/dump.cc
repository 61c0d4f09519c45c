#include "maintenance/dump/dump.h"

#include <fcntl.h>

#include "maintenance/dump/destination.h"
#include "maintenance/dump/dump_file.h"
#include "maintenance/dump/file.h"
#include "maintenance/dump/reachable_keys.h"

namespace ladder::detail {
namespace {

void WriteDump(Engine& engine, File& file, const ProgressFunction& report) {
  const Snapshot snapshot = engine.TakeSnapshot();
  ProgressMeter progress(engine.database(), report);
  ReachableKeys keys(snapshot, progress);
  DumpWriter writer(keys.counters(), [&](std::string_view frame) { file.Write(frame); });
  const auto add = [&](const StoredPair& pair) {
    if (BelongsInDump(pair.family, pair.key)) writer.Add(pair);
  };
  keys.VisitRecords(add);
  keys.VisitEntries(Family::kMembers, add);
  writer.Finish();
}

}  // namespace

void DumpStore(Engine& engine, const std::filesystem::path& file, const ProgressFunction& report) {
  engine.database().RequireOpen();
  Destination destination(file, Destination::Kind::kFile);
  destination.RequireOutside(engine.database().folder().path());
  {
    File draft(destination.Begin(), O_WRONLY | O_CREAT | O_EXCL);
    WriteDump(engine, draft, report);
    draft.Sync();
  }
  destination.Publish();
}

}  // namespace ladder::detail
