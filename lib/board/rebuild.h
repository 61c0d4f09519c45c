// Replaces or creates a board by building it under fresh tree ids and publishing it in one commit.
// This is how an operation too large for a commit stays atomic.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "board/progress_meter.h"
#include "board/store_core.h"

namespace ladder::detail {

// From construction to destruction, other writers of the board wait. Without Publish, the board
// stays as it was and the garbage collector takes what was built, after a crash too.
class Rebuild {
 public:
  using Step = std::function<void(StoreTxn&)>;
  // A load changes the members. Other rebuilds only store the same ones anew.
  enum class Members : uint8_t { kSame, kChanged };

  // Fails with kConflict if the board exists with other options. `check` may refuse it too, in the
  // commit from which on the writers wait.
  Rebuild(StoreCore& core, std::string_view name, const BoardOptions& options, Members members,
          uint64_t arrivals, const Step& check);

  // Of a state after the last write to the board.
  const Snapshot& snapshot() const { return *snapshot_; }
  // Call it before BoardBuilder::Finish. RocksDB rewrites files that it took in under a snapshot.
  void ReleaseSnapshot();

  // As it was then, but with the new trees.
  const BoardRecord& board() const { return board_; }

  // None if the board is new.
  const BoardTrees& old_trees() const { return old_trees_; }
  const BoardTrees& new_trees() const { return board_.trees; }
  // The first of the arrival numbers that were asked for.
  uint64_t first_arrival() const { return first_arrival_; }

  // Builds the new trees from the old members.
  void CopyMembers(ProgressMeter& progress);
  // The same for the side trees. It leaves out entries that cannot be read, and counts them.
  uint64_t CopySides(ProgressMeter& progress);
  // One synced commit, in which `also` runs once the board has its new trees.
  void Publish(const Step& also = {});

 private:
  // Tells RunningLoads of the load for as long as it lives.
  class Registration {
   public:
    Registration(RunningLoads& loads, const std::string& board, std::string_view space)
        : loads_(loads), board_(board) {
      loads.Add(board, space);
    }
    ~Registration() { loads_.Remove(board_); }
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;

   private:
    RunningLoads& loads_;
    const std::string& board_;
  };

  StoreCore& core_;
  const std::string name_;
  const Members members_;
  BoardRecord board_;
  BoardTrees old_trees_;
  uint64_t first_arrival_ = 0;
  std::optional<KeyLocks::Lock> lock_;
  std::optional<Registration> registration_;
  std::deque<GarbageCollector::Exemption> exemptions_;
  std::optional<Snapshot> snapshot_;
  // For the ids that changed sides before the snapshot was released, whether it had them hidden.
  std::map<std::string, bool> hidden_then_;
};

}  // namespace ladder::detail
