// The rows of a large load on their way into a board whose features must hear of each one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "board/progress_meter.h"
#include "board/store_core.h"
#include "storage/external_sorter.h"

namespace ladder::detail {

struct StagedRow {
  std::string_view member;
  ScoreWords score{};
  std::optional<std::string_view> metadata;
};
std::string StagedRowKey(TreeId staged, uint64_t sequence);
StagedRow DecodeStagedRow(const BoardOptions& board, std::string_view value);

// Writes them as records, in the order in which they were added. They are garbage until AttachTo.
class StagedRows {
 public:
  StagedRows(StoreCore& core, const BoardOptions& board);

  void Add(uint64_t sequence, const StagedRow& row);
  void Finish(ProgressMeter& progress);
  uint64_t size() const { return by_sequence_.size(); }
  // In the commit that starts the job which applies them.
  void AttachTo(StoreTxn& txn, std::string_view name) const;

 private:
  StoreCore& core_;
  const std::size_t columns_;
  TreeId tree_;
  std::optional<GarbageCollector::Exemption> exemption_;
  Cache::BudgetReservation reservation_;
  ExternalSorter by_sequence_;
};

}  // namespace ladder::detail
