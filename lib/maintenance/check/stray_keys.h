// Finds the keys that belong to no board and that the garbage collector will never take.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/feature.h"
#include "board/progress_meter.h"
#include "storage/snapshot.h"

namespace ladder::detail {

// All the keys of one kind under one tree id, or a single key that makes no sense.
struct StrayKeys {
  FamilyRange keys;
  TreeId tree;           // If they have one.
  bool derived = false;  // Order keys and count nodes, which hold nothing that a user wrote.
  std::string description;
};

// The tree that a garbage record names, if its key is well formed.
std::optional<TreeId> TreeOfGarbageKey(std::string_view key);

// `owned` is sorted, and holds the trees of boards and those marked as garbage. It seeks past them.
void FindStrayKeys(const Features& features, const Snapshot& snapshot, Family family,
                   const std::vector<TreeId>& owned, ProgressMeter& progress,
                   const std::function<void(const StrayKeys&)>& visit);

}  // namespace ladder::detail
