// The columns that are no score: metadata, a profile and groups.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/import/layout.h"
#include "ladder/write.h"

namespace ladder::cli {

// Each column is a heading or a number.
struct TextColumns {
  // For LayoutRequest::texts.
  std::vector<std::string> References() const;
  bool describe_players() const { return profile || !groups.empty(); }

  // The rest take the layout that was found for those.
  // A grouping that is named only by its column takes the heading, as the board spells it.
  void NameGroupings(const Layout& layout, const BoardOptions& board);
  Status Check(const SourceRow& row, const Layout& layout) const;
  std::optional<std::string> MetadataOf(const SourceRow& row, const Layout& layout) const;
  // An empty cell leaves the player's profile or group as it is.
  void AddToBatch(const SourceRow& row, const Layout& layout, std::string_view id_space,
                  Batch& batch) const;

  std::optional<std::string> metadata{};
  std::optional<std::string> profile{};
  std::vector<std::pair<std::string, std::string>> groups{};  // A grouping and its column.
};

}  // namespace ladder::cli
