// Replaces or creates a board by building it under fresh tree ids and publishing it in one commit.
// This is how an operation too large for a commit stays atomic.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "board/progress_meter.h"
#include "engine/engine.h"

namespace ladder::detail {

// From construction to destruction, other writers of the board wait. Without Publish, the board
// stays as it was and the reaper takes what was built, after a crash too.
class Rebuild {
 public:
  using Step = std::function<void(WriteTxn&)>;
  enum class Members : uint8_t { kSame, kChanged };

  // Fails with kConflict if the board exists with other options. `check` may refuse it too, in the
  // commit from which on the writers wait.
  Rebuild(Engine& engine, std::string_view name, const BoardOptions& options, uint64_t arrivals,
          const Step& check = {});

  // As it was then, but with the new trees.
  const BoardRecord& board() const { return board_; }

  // None if the board is new.
  BoardTrees old_trees() const { return old_trees_; }
  BoardTrees new_trees() const { return board_.trees; }
  // The first of the arrival numbers that were asked for.
  uint64_t first_arrival() const { return first_arrival_; }

  // Builds the new trees from those of the old members that `keep` accepts.
  void CopyMembers(ProgressMeter& progress, const std::function<bool(const Entry&)>& keep);
  // Gives the number of its commit, which `also` ends.
  uint64_t Publish(Members members, const Step& also = {});

 private:
  Engine& engine_;
  const std::string name_;
  BoardRecord board_;
  BoardTrees old_trees_;
  uint64_t first_arrival_ = 0;
  std::optional<KeyLocks::Lock> lock_;
  std::deque<GarbageCollector::Exemption> exemptions_;
};

}  // namespace ladder::detail
