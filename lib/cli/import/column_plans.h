// From what a file's score columns hold to how each is read.
#pragma once

#include <optional>
#include <vector>

#include "cli/import/column_survey.h"
#include "cli/import/importer.h"
#include "cli/import/row_parser.h"

namespace ladder::cli {

class ColumnPlanner {
 public:
  // The arguments must outlive it.
  ColumnPlanner(const ImportRequest& request, const Layout& layout)
      : request_(request),
        layout_(layout),
        surveys_(layout.scores.size()),
        shown_(surveys_.size()) {}

  void Add(const SourceRow& row);

  // Gives a type to each spec that has none, and from a JSON export also a direction. Throws
  // Failure for a column that could be misread.
  void CompleteSpecs(std::vector<ScoreSpec>& specs) const;
  // For the board that has those columns. `specs` are as they were before.
  std::vector<ColumnPlan> Plans(const std::vector<ScoreSpec>& specs,
                                const std::vector<Column>& columns) const;

 private:
  void NoteOrder(const SourceRow& row);
  Mark MarkOf(std::size_t column, const ScoreSpec& spec) const;
  void SettleGaps(std::size_t column, ColumnPlan& plan) const;

  const ImportRequest& request_;
  const Layout& layout_;
  std::vector<ColumnSurvey> surveys_;
  // An export is sorted, so the first column in which two neighbours differ shows its direction.
  // It writes times as strings.
  std::vector<ScoreSpec> shown_;
  std::vector<long double> last_scores_;
};

}  // namespace ladder::cli
