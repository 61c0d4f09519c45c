// What a command is given while it is applied.
#pragma once

#include <any>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "board/store_txn.h"
#include "command/operation.h"

namespace ladder::detail {

// Fails with kInvalidArgument for a handle of another store.
void RequireOwnHandle(StoreCore& core, const std::shared_ptr<BoardRegistry>& registry,
                      std::string_view name);

class CommandContext {
 public:
  explicit CommandContext(StoreTxn& commit) : txn(commit) {}

  // The board that an operation on entries goes to, which lasts until the next call. For an unknown
  // name the first gives null, and the second fails with kNotFound.
  const BoardCell* FindTarget(const Operation& operation);
  const BoardCell& Target(const Operation& operation);

  StoreTxn& txn;
  // The operation may take many commits, so the limits of one commit do not apply to it.
  bool unlimited = false;
  // By board id: the hidden members that a precondition of this batch has taken for absent.
  std::set<std::pair<uint64_t, std::string>> overlooked;
  // A command's own, for as long as the operations of one batch have that command.
  std::any memo;

 private:
  std::shared_ptr<BoardCell> Resolve(const NamedTarget& target);

  std::map<std::string, std::shared_ptr<BoardCell>, std::less<>> by_name_;
};

}  // namespace ladder::detail
