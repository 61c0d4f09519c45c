#include "cli/standings.h"

#include <algorithm>

#include "cli/text.h"

namespace ladder::cli {

void PrintStandings(std::ostream& out, Format format, const service::Standings& standings) {
  using service::Datum;
  const BoardOptions& board = standings.board.options();
  const bool json = format == Format::kJson;
  const bool with_total = standings.single && format == Format::kTable;
  std::vector<std::string> headings = standings.extra_names;
  const std::size_t extras = std::min(headings.size(), json ? SIZE_MAX : standings.extra_columns);
  headings.resize(extras);
  headings.emplace_back("rank");
  if (with_total) headings.emplace_back("of");
  headings.emplace_back("position");
  if (board.dense) headings.emplace_back("dense");
  headings.emplace_back("member");
  if (json) {
    headings.insert(headings.end(), {"score", "metadata", "anonymous"});
  } else {
    for (const Column& column : board.columns) headings.push_back(ScoreHeading(column.name));
  }

  RowWriter writer(out, format, headings);
  service::Row cells;
  standings.for_each([&](const Standing& row, const service::Row& extra) {
    cells = extra;
    cells.resize(extras);
    cells.emplace_back(row.rank);
    if (with_total) cells.emplace_back(row.total);
    cells.emplace_back(row.position);
    if (board.dense) cells.emplace_back(row.dense.value_or(0));
    cells.emplace_back(row.anonymous && format == Format::kTable ? "(erased)" : row.member);
    if (json) {
      cells.push_back(service::ScoreDatum(board.columns, row.score));
      cells.push_back(service::UnlessEmpty(row.metadata));
      cells.push_back(row.anonymous ? true : Datum());
    }
    for (std::size_t i = 0; !json && i < board.columns.size(); ++i) {
      cells.emplace_back(Datum::kNumber, FormatValue(board.columns[i], row.score[i]));
    }
    return writer.Add(cells);
  });
  writer.Finish();
}

std::string ScoreHeading(std::string_view name) {
  constexpr std::string_view kSuffix = " (score)";
  const std::string folded = FoldName(name);
  const bool taken = folded == "local_rank" || folded == "rank" || folded == "position" ||
                     folded == "dense" || folded == "member" || folded.ends_with(kSuffix);
  return std::string(name).append(taken ? kSuffix : "");
}

bool IsExportHeader(const std::vector<std::string>& headings) {
  return headings.size() > 3 && headings[0] == "rank" && headings[1] == "position" &&
         headings[headings[2] == "dense" ? 3 : 2] == "member";
}

}  // namespace ladder::cli
