#include "board/board_builder.h"

#include <array>
#include <optional>

#include "tree/tree_builder.h"

namespace ladder::detail {
namespace {

// The order keys and count nodes of one tree, from its entries in sort order.
class OrderWriter {
 public:
  OrderWriter(Engine& engine, TreeId tree)
      : database_(engine.database()),
        tree_(tree),
        order_(database_, Family::kOrder),
        nodes_(database_, Family::kRecords),
        builder_(tree, engine.tuning().shape, [this](uint64_t id, const StoredNode& node) {
          nodes_.Add({NodeKey(tree_, id), EncodeNode(node)});
        }) {}

  void Add(std::string_view sort_key, std::string_view order_value) {
    key_.clear();
    PutTreePrefix(key_, tree_);
    order_.Add({key_.append(sort_key), order_value});
    builder_.Add(sort_key);
  }

  void Finish() {
    // The root's key is the first and its value is known last, so it cannot go in the sorted file.
    Image root;
    root[Family::kRecords].Add(NodeKey(tree_, kRootNodeId), EncodeNode(builder_.Finish()));
    database_.Ingest(std::array{&order_, &nodes_});
    database_.WriteImage(root);
  }

 private:
  Database& database_;
  TreeId tree_;
  TableWriter order_;
  TableWriter nodes_;
  TreeBuilder builder_;
  std::string key_;
};

// The tree of distinct scores, whose ids and sort keys come in the same order.
class DistinctWriter {
 public:
  DistinctWriter(Engine& engine, TreeId tree)
      : database_(engine.database()),
        tree_(tree),
        members_(database_, Family::kMembers),
        order_(engine, tree) {}

  void Count(const ScoreWords& score) {
    if (score != run_.score) WriteRun();
    run_.score = score;
    ++run_.tie;
  }

  void Finish() {
    WriteRun();
    database_.Ingest(std::array{&members_});
    order_.Finish();
  }

 private:
  void WriteRun() {
    if (run_.tie == 0) return;
    const SortKey id(tree_, run_.score);
    value_.clear();
    PutEntryValue(value_, tree_, run_);
    members_.Add({TreeKey(tree_, id), value_});
    value_.clear();
    PutOrderValue(value_, tree_, {id, run_});
    order_.Add(SortKey(tree_, id, run_), value_);
    run_.tie = 0;
  }

  Database& database_;
  TreeId tree_;
  TableWriter members_;
  OrderWriter order_;
  EntryValue run_;
  std::string value_;
};

}  // namespace

BoardBuilder::BoardBuilder(Engine& engine, BoardTrees trees)
    : engine_(engine),
      trees_(trees),
      reservation_(engine.cache(), engine.tuning().sort_bytes),
      members_(engine.database(), Family::kMembers),
      metadata_(engine.database(), Family::kRecords),
      by_sort_key_(engine.database().folder(), engine.tuning().sort_bytes) {}

void BoardBuilder::Add(Entry entry, std::string_view metadata) {
  const TreeId tree = trees_.entries;
  entry.value.flags &= ~EntryValue::kHasMetadata;
  if (!metadata.empty()) entry.value.flags |= EntryValue::kHasMetadata;
  key_.clear();
  PutTreePrefix(key_, tree);
  value_.clear();
  PutEntryValue(value_, tree, entry.value);
  members_.Add({key_.append(entry.id), value_});
  if (!metadata.empty())
    metadata_.Add({RecordKey(RecordKind::kMetadata, tree, entry.id), metadata});
  value_.clear();
  PutOrderValue(value_, tree, entry);
  by_sort_key_.Add(SortKey(tree, entry.id, entry.value), value_);
}

void BoardBuilder::Finish(ProgressMeter& progress) {
  engine_.database().Ingest(std::array{&members_, &metadata_});
  progress.Begin("writing the order", size());
  OrderWriter order(engine_, trees_.entries);
  std::optional<DistinctWriter> distinct;
  if (trees_.distinct) distinct.emplace(engine_, trees_.distinct);
  while (const std::optional<ExternalSorter::Pair> entry = by_sort_key_.Next()) {
    order.Add(entry->key, entry->value);
    if (distinct) distinct->Count(ScoreOfKey(trees_.entries, entry->key));
    progress.Step();
  }
  order.Finish();
  if (distinct) distinct->Finish();
}

}  // namespace ladder::detail
