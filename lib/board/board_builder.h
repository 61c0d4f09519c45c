// Writes a whole board into fresh trees as sorted files, past the journal and the cache.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "board/progress_meter.h"
#include "board/store_core.h"
#include "storage/external_sorter.h"
#include "storage/segment_store.h"
#include "storage/table_writer.h"

namespace ladder::detail {

// It derives the order, the counts and the distinct scores from the members. Nothing refers to the
// trees until the caller publishes them, in a synced commit.
class BoardBuilder {
 public:
  BoardBuilder(StoreCore& core, const BoardTrees& trees);

  // In ascending order of ids. The entry's flag for metadata follows from the metadata.
  void Add(Entry entry, std::string_view metadata);
  // The same for a side tree, whose flags may speak of the metadata of another.
  void AddAsItIs(const Entry& entry);
  uint64_t size() const { return by_sort_key_.size(); }
  void Finish(ProgressMeter& progress);

 private:
  StoreCore& core_;
  const BoardTrees trees_;
  Cache::BudgetReservation reservation_;
  TableWriter members_;
  TableWriter metadata_;
  SegmentStore::Sorter by_sort_key_;
  std::string key_;
  std::string value_;
};

}  // namespace ladder::detail
