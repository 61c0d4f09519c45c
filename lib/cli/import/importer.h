// An import reads its file twice: once to settle how to read the numbers, and once to load them.
// Groups and profiles take a third pass.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/import/gaps.h"
#include "cli/import/input.h"
#include "cli/import/layout.h"
#include "cli/import/numbers.h"
#include "cli/import/text_columns.h"
#include "cli/session.h"

namespace ladder::cli {

struct ImportRequest {
  std::string board;
  BoardFlags flags;
  LayoutRequest layout;  // Its scores and texts are filled in later.
  TextColumns texts;
  std::optional<Mark> mark;
  std::optional<Gaps> gaps;
  bool rounds = false;
  bool skip_bad = false;
};

// The report's `skipped` counts every bad row. If the file is refused, the store is as it was.
LoadReport Import(ImportRequest request, Input& input, const Store& store, Session& session);
// Checks the file in the same way, changes nothing, and gives the first rows under their types.
service::Table PreviewImport(ImportRequest request, Input& input, const std::optional<Store>& store,
                             Session& session);

}  // namespace ladder::cli
