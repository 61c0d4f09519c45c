#include "board/board_builder.h"

#include <array>
#include <optional>

namespace ladder::detail {
namespace {

// The tree of distinct scores, whose ids and sort keys come in the same order.
class DistinctWriter {
 public:
  DistinctWriter(StoreCore& core, TreeId tree)
      : database_(core.database()),
        tree_(tree),
        members_(database_, Family::kMembers),
        order_(database_, core.tuning().shape) {}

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
    order_.Add(tree_, {id, run_});
    run_.tie = 0;
  }

  Database& database_;
  TreeId tree_;
  TableWriter members_;
  SegmentStore::Writer order_;
  EntryValue run_;
  std::string value_;
};

}  // namespace

BoardBuilder::BoardBuilder(StoreCore& core, const BoardTrees& trees)
    : core_(core),
      trees_(trees),
      reservation_(core.engine().cache()),
      members_(core.database(), Family::kMembers),
      metadata_(core.database(), Family::kRecords),
      by_sort_key_(core.database().folder(), core.tuning().sort_bytes) {}

void BoardBuilder::Add(Entry entry, std::string_view metadata) {
  entry.value.flags &= ~EntryValue::kHasMetadata;
  if (!metadata.empty()) {
    entry.value.flags |= EntryValue::kHasMetadata;
    metadata_.Add({RecordKey(RecordKind::kMetadata, trees_.entries, entry.id), metadata});
  }
  AddAsItIs(entry);
}

void BoardBuilder::AddAsItIs(const Entry& entry) {
  const TreeId tree = trees_.entries;
  key_.clear();
  PutTreePrefix(key_, tree);
  value_.clear();
  PutEntryValue(value_, tree, entry.value);
  members_.Add({key_.append(entry.id), value_});
  by_sort_key_.Add(tree, entry);
  reservation_.GrowTo(by_sort_key_.peak_bytes());
}

void BoardBuilder::Finish(ProgressMeter& progress) {
  core_.database().Ingest(std::array{&members_, &metadata_});
  progress.Begin("writing the order", size());
  SegmentStore::Writer order(core_.database(), core_.tuning().shape);
  std::optional<DistinctWriter> distinct;
  if (trees_.distinct) distinct.emplace(core_, trees_.distinct);
  by_sort_key_.WriteTo(order, [&](std::string_view sort_key) {
    if (distinct) distinct->Count(ScoreOfKey(trees_.entries, sort_key));
    progress.Step();
  });
  order.Finish();
  if (distinct) distinct->Finish();
}

}  // namespace ladder::detail
