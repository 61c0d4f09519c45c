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
#include "storage/external_sorter.h"
#include "storage/table_writer.h"
#include "tree/tree_builder.h"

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

// Stores the pairs as they are, and gives the sorter each member's order key and value.
void StorePairs(DumpReader& reader, NewStore& store, ExternalSorter& order,
                ProgressMeter& progress) {
  TableWriter records(store.database(), Family::kRecords);
  TableWriter members(store.database(), Family::kMembers);
  std::string order_key;
  std::string order_value;
  for (; const StoredPair* pair = reader.Next(); progress.Step()) {
    (pair->family == Family::kRecords ? records : members).Add({pair->key, pair->value});
    if (pair->family == Family::kRecords) continue;
    ByteReader key(pair->key, "a member key");
    const TreeId tree = ReadTreePrefix(key);
    const Entry entry{key.Rest(), DecodeEntryValue(tree, pair->value)};
    order_key.clear();
    PutTreePrefix(order_key, tree);
    order_value.clear();
    PutOrderValue(order_value, tree, entry);
    order.Add(order_key.append(SortKey(tree, entry.id, entry.value)), order_value);
  }
  store.Ingest(records);
  store.Ingest(members);
}

// The order keys and count nodes of one tree after another.
class ForestWriter {
 public:
  ForestWriter(NewStore& store, TreeShape shape)
      : store_(store),
        shape_(shape),
        order_(store.database(), Family::kOrder),
        roots_(store.database(), Family::kRecords),
        nodes_(store.database(), Family::kRecords) {}

  void Add(std::string_view order_key, std::string_view order_value) {
    if (order_key == previous_key_) Fail(Code::kDamaged, "two members have the same position");
    previous_key_ = order_key;
    ByteReader key(order_key, "an order key");
    const TreeId tree = ReadTreePrefix(key);
    if (tree != tree_) BeginTree(tree);
    builder_->Add(key.Rest());
    order_.Add({order_key, order_value});
  }

  void Finish() {
    EndTree();
    for (TableWriter* table : {&order_, &roots_, &nodes_}) store_.Ingest(*table);
  }

 private:
  void BeginTree(TreeId tree) {
    EndTree();
    tree_ = tree;
    builder_.emplace(tree, shape_, [this](uint64_t id, const StoredNode& node) {
      nodes_.Add({NodeKey(tree_, id), EncodeNode(node)});
    });
  }
  void EndTree() {
    if (builder_) roots_.Add({NodeKey(tree_, kRootNodeId), EncodeNode(builder_->Finish())});
  }

  NewStore& store_;
  const TreeShape shape_;
  TableWriter order_;
  TableWriter roots_;  // Apart, because a root's key is its tree's first and its value comes last.
  TableWriter nodes_;
  TreeId tree_;
  std::optional<TreeBuilder> builder_;
  std::string previous_key_;
};

void FillStore(DumpReader& reader, uint64_t pairs, NewStore& store, const Tuning& tuning,
               const ProgressFunction& report) {
  ProgressMeter progress(store.database(), report);
  // There is no cache, so the sort and the table writers have its share.
  ExternalSorter order(store.database().folder(), tuning.cache_bytes / 3);
  progress.Begin("writing members", pairs);
  StorePairs(reader, store, order, progress);

  progress.Begin("writing the order", order.size());
  ForestWriter forest(store, tuning.shape);
  for (; const std::optional<ExternalSorter::Pair> entry = order.Next(); progress.Step()) {
    forest.Add(entry->key, entry->value);
  }
  forest.Finish();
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
