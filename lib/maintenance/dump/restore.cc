// A restore derives the order and the counts from the members, in one sort across all trees.
#include <fcntl.h>

#include <optional>
#include <string>

#include "board/progress_meter.h"
#include "maintenance/dump/destination.h"
#include "maintenance/dump/dump.h"
#include "maintenance/dump/dump_file.h"
#include "maintenance/dump/file.h"
#include "maintenance/dump/new_store.h"
#include "storage/segment_store.h"
#include "storage/table_writer.h"

namespace ladder::detail {
namespace {

DumpReader::Source SourceOf(File& file) {
  return [&file](char* buffer, std::size_t bytes) { return file.Read(buffer, bytes); };
}

// Finds damage at the speed of the disk, before anything is built. Gives the number of pairs.
uint64_t CheckFrames(const std::filesystem::path& path, const ProgressFunction& report) {
  File file(path, O_RDONLY);
  DumpReader reader(SourceOf(file));
  Progress progress{"checking the dump", 0, std::filesystem::file_size(path)};
  while (reader.SkipChunk()) {
    progress.done = reader.bytes_read();
    ReportProgress(report, progress);
  }
  return reader.total_pairs();
}

// Stores the pairs as they are, and gives each member to the sorter.
void StorePairs(DumpReader& reader, NewStore& store, SegmentStore::Sorter& order,
                ProgressMeter& progress) {
  TableWriter records(store.database(), Family::kRecords);
  TableWriter members(store.database(), Family::kMembers);

  for (; const StoredPair* pair = reader.Next(); progress.Step()) {
    (pair->family == Family::kRecords ? records : members).Add({pair->key, pair->value});
    if (pair->family == Family::kRecords) continue;
    ByteReader key(pair->key, "a member key");
    const TreeId tree = ReadTreePrefix(key);
    order.Add(tree, {key.Rest(), DecodeEntryValue(tree, pair->value)});
  }
  store.Ingest(records);
  store.Ingest(members);
}

void FillStore(DumpReader& reader, uint64_t pairs, NewStore& store, const Tuning& tuning,
               const ProgressFunction& report) {
  ProgressMeter progress(store.database(), report);
  // There is no cache, so the sort and the table writers have its share.
  SegmentStore::Sorter order(store.database().folder(), tuning.cache_bytes / 3);
  progress.Begin("writing members", pairs);
  StorePairs(reader, store, order, progress);

  progress.Begin("writing the order", order.size());
  SegmentStore::Writer writer(store.database(), tuning.shape);
  order.WriteTo(writer, [&](std::string_view /*sort_key*/) { progress.Step(); });
  writer.Finish();
}

}  // namespace

void RestoreStore(const std::filesystem::path& file, const std::filesystem::path& folder,
                  const Tuning& tuning, const ProgressFunction& report) {
  ValidatePath(file);
  std::error_code unknown;  // Opening the file reports it.
  const std::filesystem::file_status status = std::filesystem::status(file, unknown);
  if (is_directory(status)) {
    Fail(Code::kInvalidArgument, Quote(file.string()) + " is a folder, and a dump is a file");
  }
  Destination destination(folder, Destination::Kind::kFolder);
  // A pipe can be read only once, and has the same checks on the way.
  const uint64_t pairs = is_regular_file(status) ? CheckFrames(file, report) : 0;
  File input(file, O_RDONLY);
  DumpReader reader(SourceOf(input));
  NewStore store(destination.Begin(), tuning);
  FillStore(reader, pairs, store, tuning, report);
  store.Finish(reader.counters());
  destination.Publish();
}

}  // namespace ladder::detail
