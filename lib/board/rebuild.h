// Replaces or creates a board by building it under fresh tree ids and publishing it in one commit.
// This is how an operation too large for a commit stays atomic.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "engine/engine.h"

namespace ladder::detail {

// From construction to destruction, other writers of the board wait. Without Publish, the board
// stays as it was and the reaper takes what was built, after a crash too.
class Rebuild {
 public:
  // Fails with kConflict if the board exists with other options.
  Rebuild(Engine& engine, std::string_view name, const BoardOptions& options, uint64_t arrivals);

  // None if the board is new.
  BoardTrees old_trees() const { return old_trees_; }
  BoardTrees new_trees() const { return board_.trees; }
  // The first of the arrival numbers that were asked for.
  uint64_t first_arrival() const { return first_arrival_; }

  void Publish();

 private:
  Engine& engine_;
  const std::string name_;
  BoardRecord board_;
  BoardTrees old_trees_;
  uint64_t first_arrival_ = 0;
  std::optional<RebuildLocks::Lock> lock_;
  std::deque<Reaper::Reprieve> reprieves_;
};

}  // namespace ladder::detail
