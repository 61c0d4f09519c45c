#include "cli/import/text_columns.h"

#include <algorithm>

#include "cli/import/row_parser.h"
#include "cli/text.h"

namespace ladder::cli {

// The groups come first, and the metadata last.
std::vector<std::string> TextColumns::References() const {
  std::vector<std::string> references;
  references.reserve(groups.size() + 2);
  for (const auto& [grouping, column] : groups) references.push_back(column);
  if (profile) references.push_back(*profile);
  if (metadata) references.push_back(*metadata);
  return references;
}

void TextColumns::NameGroupings(const Layout& layout, const BoardOptions& board) {
  std::vector<std::string> known = board.split_by;
  for (const Rollup& rollup : board.rollups) known.push_back(rollup.grouping);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    auto& [grouping, column] = groups[i];
    if (grouping != column) continue;
    if (layout.texts[i].by_number) grouping = layout.texts[i].heading;
    if (grouping.empty())
      FailInvalid("--group " + Quote(column) + " has no heading; write GROUPING=COLUMN");
    const auto same = std::ranges::find(known, FoldName(grouping), FoldName);
    if (same != known.end()) grouping = *same;
  }
}

Status TextColumns::Check(const SourceRow& row, const Layout& layout) const {
  for (std::size_t i = 0; i < layout.texts.size(); ++i) {
    const SourceColumn& column = layout.texts[i];
    const bool is_profile = profile && i == groups.size();
    const std::size_t most =
        i < groups.size() ? kMaxNameBytes : (is_profile ? kMaxProfileBytes : kMaxMetadataBytes);
    if (row[column.index].size() <= most || layout.Decode(row[column.index]).size() <= most)
      continue;
    return CellError(layout, row.line(), column,
                     "it is past the limit of " + std::to_string(most) + " bytes");
  }
  return {};
}

std::optional<std::string> TextColumns::MetadataOf(const SourceRow& row,
                                                   const Layout& layout) const {
  if (!metadata) return std::nullopt;
  return layout.Decode(row[layout.texts.back().index]);
}

void TextColumns::AddToBatch(const SourceRow& row, const Layout& layout, std::string_view id_space,
                             Batch& batch) const {
  const std::string member = layout.Decode(row[layout.member.index]);
  for (std::size_t i = 0; i < groups.size() + (profile ? 1 : 0); ++i) {
    const std::string text = layout.Decode(row[layout.texts[i].index]);
    if (text.empty()) continue;
    i < groups.size() ? batch.SetGroup(member, groups[i].first, text, id_space)
                      : batch.SetProfile(member, text, id_space);
  }
}

}  // namespace ladder::cli
