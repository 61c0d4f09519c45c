// What a board's handle points to, and how a commit reaches every open handle.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "format/catalog.h"

namespace ladder::detail {

class BoardRegistry;

// A board without a handle has no cell, and so costs no memory.
struct BoardCell {
  // Requires the cache's latch, held since `record` was read.
  BoardCell(std::shared_ptr<BoardRegistry> owner, std::string_view board_name, BoardRecord record);
  ~BoardCell();
  BoardCell(const BoardCell&) = delete;
  BoardCell& operator=(const BoardCell&) = delete;

  // The trees that a record stored under this name gives this board: none if it is another's.
  BoardTrees TreesIn(const std::optional<BoardRecord>& record) const {
    return record && record->id == id ? record->trees : BoardTrees{};
  }

  const std::shared_ptr<BoardRegistry> registry;  // Also tells whose board this is.
  const std::string name;
  const uint64_t id;
  const BoardOptions options;
  // None once the board is dropped. Read it under the cache's latch, or within a commit.
  BoardTrees trees;
};

class BoardRegistry {
 public:
  // Requires the cache's latch to itself.
  void OnRecordChanged(std::string_view name, std::optional<std::string_view> value);

 private:
  friend struct BoardCell;

  std::mutex mutex_;
  std::map<std::pair<std::string_view, uintptr_t>, BoardCell*> cells_;
};

}  // namespace ladder::detail
