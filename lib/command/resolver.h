// Turns the operations of batches into the changes of one commit.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "board/timekeeper.h"
#include "command/command.h"

namespace ladder::detail {

// Fails with kInvalidArgument for a handle of another store.
void RequireOwnHandle(const Engine& engine, const std::shared_ptr<BoardRegistry>& registry,
                      std::string_view name);

class Resolver {
 public:
  explicit Resolver(TimedCommit& commit) : commit_(commit), txn_(commit.txn()) {}

  // A failure names the operation, and may leave changes in the draft.
  std::vector<Change> Resolve(const std::vector<Operation>& operations, const WriteOptions& write);

 private:
  std::vector<Change> ResolveEach(const std::vector<Operation>& operations);
  void Warm(std::span<const Operation> operations);
  void ResolveOnBoard(const Operation& operation, std::vector<Change>& changes);
  Change ResolveByName(const Operation& operation);

  // Null for a name that is unknown. It lasts until the next call.
  const BoardCell* TargetOf(const Operation& operation);
  std::shared_ptr<BoardCell> OpenSeasonOf(std::string_view name, const SeriesRecord& series);

  TimedCommit& commit_;
  WriteTxn& txn_;
  std::map<std::string, std::shared_ptr<BoardCell>, std::less<>> by_name_;
  // By board id: the hidden members that this batch has taken for absent.
  std::set<std::pair<uint64_t, std::string>> overlooked_;
};

}  // namespace ladder::detail
