#include "cli/import/column_plans.h"

#include "cli/text.h"

namespace ladder::cli {
namespace {

std::optional<Mark> CommonMark(const std::vector<ColumnSurvey>& surveys) {
  std::optional<Mark> common;
  for (const ColumnSurvey& survey : surveys) {
    const std::optional<Mark> proven = survey.MarkProvenForOthers();
    if (proven && common && proven != common) return std::nullopt;
    if (proven) common = proven;
  }
  return common;
}

std::string WhyAmbiguous(const std::string& cell) {
  Cell as_point;
  Cell as_comma;
  ReadCell(cell, Mark::kPoint, as_point);
  ReadCell(cell, Mark::kComma, as_comma);
  return Quote(cell) + " is ambiguous: add --decimal-point to read it as " + as_point.plain +
         ", or --decimal-comma to read it as " + as_comma.plain;
}

}  // namespace

void ColumnPlanner::Add(const SourceRow& row) {
  if (!IsAligned(row, layout_)) return;
  const bool selected = IsSelected(row, layout_, request_.layout.filters);
  for (std::size_t i = 0; i < surveys_.size(); ++i) {
    const std::size_t field = layout_.scores[i].index;
    surveys_[i].Add(row[field], row.line(), selected,
                    row.KindOf(field) == SourceRow::Kind::kNumber);
  }
  if (layout_.exported && layout_.is_json()) NoteOrder(row);
}

void ColumnPlanner::NoteOrder(const SourceRow& row) {
  bool is_tied = !last_scores_.empty();
  last_scores_.resize(shown_.size());
  for (std::size_t i = 0; i < shown_.size(); ++i) {
    const std::size_t field = layout_.scores[i].index;
    const long double score = RoughValue(row[field]);
    if (row.KindOf(field) == SourceRow::Kind::kText && !row[field].ends_with("inf"))
      shown_[i].type = ColumnType::kTime;
    if (is_tied && score != last_scores_[i] && !shown_[i].order)
      shown_[i].order = score < last_scores_[i] ? Order::kHighFirst : Order::kLowFirst;
    is_tied = is_tied && score == last_scores_[i];
    last_scores_[i] = score;
  }
}

Mark ColumnPlanner::MarkOf(std::size_t column, const ScoreSpec& spec) const {
  const ColumnSurvey& survey = surveys_[column];
  const std::optional<Mark> mark =
      request_.mark ? request_.mark
                    : survey.SettleMark(layout_.separator, spec.type, CommonMark(surveys_));
  if (mark) return *mark;
  const Example& example = *survey.ambiguous();
  throw Failure{
      CellError(layout_, example.line, layout_.scores[column], WhyAmbiguous(example.cell))};
}

void ColumnPlanner::CompleteSpecs(std::vector<ScoreSpec>& specs) const {
  for (std::size_t i = 0; i < specs.size(); ++i) {
    if (const auto mixed = surveys_[i].MixedUnits()) {
      const auto& [first, other] = *mixed;
      throw Failure{CellError(layout_, other.line, layout_.scores[i],
                              Quote(other.cell) + " has another unit than " + Quote(first.cell) +
                                  " on " + layout_.Place(first.line) +
                                  ". Convert the column to one unit, or choose rows with --where")};
    }
    const Mark mark = MarkOf(i, specs[i]);
    if (!specs[i].type) specs[i].type = shown_[i].type;
    if (!specs[i].type) surveys_[i].InferType(mark, specs[i]);
    if (!specs[i].order) specs[i].order = shown_[i].order;
  }
}

std::vector<ColumnPlan> ColumnPlanner::Plans(const std::vector<ScoreSpec>& specs,
                                             const std::vector<Column>& columns) const {
  std::vector<ColumnPlan> plans(specs.size());
  for (std::size_t i = 0; i < plans.size(); ++i) {
    ColumnPlan& plan = plans[i];
    plan.column = columns[i];
    plan.mark = MarkOf(i, specs[i]);
    plan.inferred = !specs[i].type;
    plan.rounds = request_.rounds;
    plan.takes_par =
        plan.column.type != ColumnType::kTime && surveys_[i].has_signed_whole_numbers(plan.mark);
    SettleGaps(i, plan);
  }
  return plans;
}

void ColumnPlanner::SettleGaps(std::size_t column, ColumnPlan& plan) const {
  // --where may choose one race of many, or a few drivers of one.
  const GapSurvey& chosen = surveys_[column].gaps(true);
  if (!chosen.first_gap()) return;
  const auto leads = [&](const GapSurvey& rows) {
    return rows.leader() && rows.leader()->line < chosen.first_gap()->line;
  };
  plan.gaps_span_all_rows = !chosen.leader() || request_.gaps == Gaps::kPrevious ||
                            (!leads(chosen) && leads(surveys_[column].gaps(false)));
  const GapSurvey& survey = surveys_[column].gaps(!plan.gaps_span_all_rows);
  const std::optional<Gaps> gaps = request_.gaps ? request_.gaps : survey.Settle(plan.column);
  if (!gaps) {
    throw Failure{CellError(
        layout_, survey.first_gap()->line, layout_.scores[column],
        Quote(survey.first_gap()->cell) + " may be a gap behind " + Quote(survey.leader()->cell) +
            " on " + layout_.Place(survey.leader()->line) +
            ". Add --gaps leader to count each gap from the last value without a sign, --gaps "
            "previous to count it from the row above, or --gaps none to take it as it stands")};
  }
  plan.gaps = *gaps;
  if (plan.gaps == Gaps::kLeader && survey.leader()) plan.leader = survey.leader()->cell;
}

}  // namespace ladder::cli
