// What a board's handle points to, and how a commit reaches every open handle.
#pragma once

#include <atomic>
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

// What of a board's record can change, and every write has to know.
struct BoardState {
  BoardTrees trees;  // None once the board is dropped.
  bool listed = false;
  std::optional<SeasonState> season;
};

// A board without a handle has no cell, and so costs no memory.
struct BoardCell {
  // Requires the cache's latch, held since `record` was read, or a commit's turn.
  BoardCell(std::shared_ptr<BoardRegistry> owner, std::string_view board_name,
            const BoardRecord& record);
  ~BoardCell();
  BoardCell(const BoardCell&) = delete;
  BoardCell& operator=(const BoardCell&) = delete;

  // What a record stored under this name makes of this board: dropped, if it is another's.
  BoardState StateIn(const BoardRecord* record) const;
  void Update(const BoardRecord* record);

  const std::shared_ptr<BoardRegistry> registry;  // Also tells whose board this is.
  const std::string name;
  const uint64_t id;
  const uint64_t birth;
  const BoardOptions options;
  BoardState state;  // As committed. Read it under the cache's latch, or within a commit.
  std::atomic<Time> expiry = Time::max();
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
