#include "cli/standings.h"

#include <algorithm>

#include "cli/text.h"

namespace ladder::cli {
namespace {

// Indexes of LiveFieldNames.
std::vector<std::size_t> LiveColumns(const service::Standings& standings, Format format) {
  using Of = service::Standings::Of;
  const bool json = format == Format::kJson;
  const bool is_whole = standings.of == Of::kBoard;
  const bool has_seats = standings.of == Of::kCohort ||
                         (is_whole && !standings.board.options().league.divisions.empty());
  std::vector<std::size_t> columns;
  const auto add = [&](const char* name, bool is_there) {
    const std::vector<std::string>& names = service::LiveFieldNames();
    if (json || is_there) columns.push_back(std::ranges::find(names, name) - names.begin());
  };
  add("division", has_seats);
  add("cohort", has_seats);
  add("place", has_seats && is_whole);
  add("zone", has_seats);
  const Result<BoardSummary> summary =
      is_whole && !json ? standings.board.Summary() : BoardSummary();
  add("previous_rank", summary.ok() && summary->marked);
  add("profile", standings.with_profiles);
  return columns;
}

}  // namespace

void PrintStandings(std::ostream& out, Format format, const service::Standings& standings) {
  using service::Datum;
  const BoardOptions& board = standings.board.options();
  const bool json = format == Format::kJson;
  const bool with_total = standings.single && format == Format::kTable;
  const bool with_dense = board.dense && standings.of <= service::Standings::Of::kBoard;
  std::vector<std::string> headings = standings.extra_names;
  const std::size_t extras = std::min(headings.size(), json ? SIZE_MAX : standings.extra_columns);
  headings.resize(extras);
  headings.emplace_back("rank");
  if (with_total) headings.emplace_back("of");
  headings.emplace_back("position");
  if (with_dense) headings.emplace_back("dense");
  headings.emplace_back("member");
  if (json) {
    headings.insert(headings.end(), {"score", "metadata", "anonymous"});
  } else {
    for (const Column& column : board.columns) headings.push_back(ScoreHeading(column.name));
  }
  const std::vector<std::size_t> live_columns = LiveColumns(standings, format);
  for (const std::size_t column : live_columns)
    headings.push_back(service::LiveFieldNames()[column]);

  RowWriter writer(out, format, headings);
  service::Row cells;
  standings.for_each([&](const Standing& row, const service::Row& extra) {
    cells = extra;
    cells.resize(extras);
    cells.emplace_back(row.rank);
    if (with_total) cells.emplace_back(row.total);
    cells.emplace_back(row.position);
    if (with_dense) cells.emplace_back(row.dense.value_or(0));
    cells.emplace_back(row.anonymous && format == Format::kTable ? "(erased)" : row.member);
    if (json) {
      cells.push_back(service::ScoreDatum(board.columns, row.score));
      cells.push_back(service::UnlessEmpty(row.metadata));
      cells.push_back(row.anonymous ? true : Datum());
    }
    for (std::size_t i = 0; !json && i < board.columns.size(); ++i) {
      cells.emplace_back(Datum::kNumber, FormatValue(board.columns[i], row.score[i]));
    }
    const service::Row live = service::LiveFields(board, row);
    for (const std::size_t column : live_columns)
      cells.push_back(live.empty() ? Datum() : live[column]);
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
