// What a board's handle points to, and how a commit reaches every open handle.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/mutex.h"
#include "board/feature.h"
#include "engine/view.h"
#include "format/catalog.h"

namespace ladder::detail {

class BoardRegistry;

// A board without a handle has no cell, and so costs no memory.
struct BoardCell {
  // Requires the cache lock, held since `record` was read, or the writer mutex.
  BoardCell(std::shared_ptr<BoardRegistry> owner, std::string_view board_name,
            const BoardRecord& record);
  ~BoardCell();
  BoardCell(const BoardCell&) = delete;
  BoardCell& operator=(const BoardCell&) = delete;

  // What a record stored under this name makes of this board: dropped, if it is another's.
  BoardState StateIn(const BoardRecord* record) const;
  BoardState StateIn(std::optional<std::string_view> stored) const;
  BoardTrees TreesIn(View& view) const {
    if (!view.MayDiffer(RecordKind::kBoard, name)) return state.trees;
    return StateIn(view.Record(RecordKey(RecordKind::kBoard, name))).trees;
  }
  void Update(const BoardRecord* record);

  const std::shared_ptr<BoardRegistry> registry;  // Also tells whose board this is.
  const std::string name;
  const uint64_t id;
  const uint64_t birth;
  const BoardOptions options;  // As when the cell was made. The cap is in `state`.
  BoardState state;            // As committed. Read it under the cache lock, or within a commit.
  std::atomic<Time> expiry = Time::max();
  std::atomic<Time> alarm = Time::max();  // Never, once its work has begun.

 private:
  friend class BoardRegistry;

  uint64_t updates_ = 0;
  mutable std::shared_ptr<uint64_t> entry_changes_;  // Once its revision has been asked for.
};

class BoardRegistry {
 public:
  explicit BoardRegistry(Features features) : features_(std::move(features)) {}

  const Features& features() const { return features_; }
  // Requires the cache lock to itself.
  void OnRecordChanged(std::string_view name, std::optional<std::string_view> value);

  // These two require the writer mutex. Only boards whose revision someone holds are counted.
  uint64_t RevisionOf(const BoardCell& board);
  void OnEntryChanged(const BoardCell& board) {
    if (!watched_.empty()) CountChange(board.id);
  }

 private:
  friend struct BoardCell;

  void CountChange(uint64_t board_id);

  const Features features_;
  std::map<uint64_t, std::weak_ptr<uint64_t>> watched_;  // By board id.
  std::size_t watched_after_sweep_ = 0;
  Mutex mutex_{LockRank::kLeaf};
  std::map<std::pair<std::string_view, uintptr_t>, BoardCell*> cells_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::detail
