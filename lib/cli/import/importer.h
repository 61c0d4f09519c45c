// An import reads its file twice: once to settle how to read the numbers, and once to load them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/import/input.h"
#include "cli/import/layout.h"
#include "cli/import/numbers.h"
#include "cli/session.h"

namespace ladder::cli {

struct ImportRequest {
  std::string board;
  BoardFlags flags;
  LayoutRequest layout;  // Its scores are filled in from the flags or from the board.
  std::optional<Mark> mark;
  bool skip_bad = false;
};

// The report's `skipped` counts every bad row. On failure the store is as it was.
LoadReport Import(ImportRequest request, Input& input, const Store& store, Session& session);

}  // namespace ladder::cli
