// What is behind a Loader. loader.h gives the contract.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "board/board_builder.h"
#include "board/rebuild.h"
#include "board/store_core.h"
#include "ladder/loader.h"
#include "storage/external_sorter.h"

namespace ladder::detail {

// Sorts the rows by member, so that each member's rows meet, in the order they were added.
class BulkLoad {
 public:
  BulkLoad(StoreCore& core, std::string_view name, BoardOptions board, LoadOptions options,
           const std::atomic<bool>& cancelled);

  // Fails with kInvalidArgument, and then nothing has changed. After any other failure the load
  // must be given up.
  void Add(const LoadRow& row);
  // Runs ApplyLoadCommand with `prepare` in its first commit. Gives the rows that it refused.
  using ApplyStaged = std::function<uint64_t(const std::string& board, std::optional<Op> op,
                                             const Rebuild::Step& prepare)>;
  // Once.
  LoadReport Finish(const ApplyStaged& apply_staged);

 private:
  // Its bytes last until the next row is read.
  struct Row {
    std::string_view id;
    uint64_t sequence = 0;
    uint64_t line = 0;
    ScoreWords score{};
    std::optional<std::string_view> metadata;
  };

  using Sink = std::function<void(const Entry&, std::string_view metadata)>;

  // The next row by member that is not a rejected repeat.
  std::optional<Row> NextRow();
  void Reject(const Row& row, std::optional<uint64_t> first_line, const Status& reason);

  bool FitsOneCommit();
  void CommitRows();
  bool NeedsEveryEvent();
  void StageRows(const ApplyStaged& apply);
  uint64_t SizeOfBoard();
  void RebuildBoard();
  void RequireLoadable(StoreTxn& txn) const;
  void MergeRows(const Rebuild& rebuild, const Sink& keep);
  void MergeBestRows(const Rebuild& rebuild, const Sink& keep);
  void ApplyRow(const Row& row, uint64_t arrival, std::optional<EntryValue>& entry_value,
                std::string& metadata);

  StoreCore& core_;
  const std::string name_;
  const BoardOptions board_;
  const LoadOptions options_;
  Cache::BudgetReservation reservation_;
  ProgressMeter progress_;
  ExternalSorter by_member_;
  std::size_t commit_bytes_ = 0;
  std::string encoded_;

  std::string previous_id_;
  std::optional<uint64_t> previous_first_line_;
  std::map<std::string, std::string> hidden_;  // The records of hidden members that have rows.
  LoadReport report_;
};

}  // namespace ladder::detail
