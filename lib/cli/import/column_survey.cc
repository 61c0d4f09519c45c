#include "cli/import/column_survey.h"

namespace ladder::cli {

void ColumnSurvey::Add(std::string_view cell, uint64_t line, bool selected, bool is_exact) {
  const bool point = ReadCell(cell, Mark::kPoint, as_point_);
  const bool is_time = point && IsTime(as_point_.plain);
  const bool comma = !is_time && ReadCell(cell, is_exact ? Mark::kPoint : Mark::kComma, as_comma_);
  const Cell& read = point ? as_point_ : as_comma_;
  if (!point && !comma) {
    for (std::size_t i = 0; i <= (selected ? 1U : 0U); ++i) gaps_[i].AddUnreadable(cell, line);
    return;
  }
  if (read.is_par) return;
  has_sign_ |= read.plain[0] == '+' || read.plain[0] == '-';
  gaps_[0].Add(read.plain, cell, line);
  if (selected) {
    gaps_[1].Add(read.plain, cell, line);
    AddUnit(read, cell, line);
  }
  if (!is_time) return AddReadings(cell, line, selected, point, comma);
  if (!selected || read.may_be_time) return;
  std::string& time = as_point_.plain;
  CutToPlaces(time, 3);
  has_time_ = has_time_ || ParseValue({.type = ColumnType::kTime}, time).ok();
  const std::size_t mark = cell.find_first_of(".,");
  if (mark != std::string_view::npos)
    ++reading(cell[mark] == '.' ? Mark::kPoint : Mark::kComma).proofs;
}

void ColumnSurvey::AddUnit(const Cell& read, std::string_view cell, uint64_t line) {
  const std::string_view unit = IsTime(read.plain) && !read.may_be_time ? ":" : read.unit;
  if (unit.empty()) {
    const bool is_fraction = read.plain.starts_with("0.") || read.plain.starts_with('.');
    if (!bare_share_ && is_fraction && RoughValue(read.plain) > 0)
      bare_share_ = {line, std::string(cell)};
  } else if (!with_unit_) {
    unit_ = unit;
    with_unit_ = {line, std::string(cell)};
  } else if (unit != unit_ && !with_other_unit_) {
    with_other_unit_ = {line, std::string(cell)};
  }
}

std::optional<std::pair<Example, Example>> ColumnSurvey::MixedUnits() const {
  if (with_other_unit_) return std::pair(*with_unit_, *with_other_unit_);
  if (unit_ == "%" && bare_share_) return std::pair(*with_unit_, *bare_share_);
  return std::nullopt;
}

void ColumnSurvey::AddReadings(std::string_view cell, uint64_t line, bool selected, bool point,
                               bool comma) {
  const std::string& as_point = as_point_.plain;
  const std::string& as_comma = as_comma_.plain;
  if (point && comma && as_point == as_comma) {
    const Precision precision = MeasurePrecision(as_point);
    if (!precision.fits() && !FitsDouble(as_point)) return;
    AddNumber(Mark::kPoint, precision, selected);
    AddNumber(Mark::kComma, precision, selected);
    has_short_whole_ = has_short_whole_ || as_point.size() <= 3;
    return;
  }
  if (point) AddText(Mark::kPoint, as_point, selected);
  if (comma) AddText(Mark::kComma, as_comma, selected);
  if (point != comma) ++reading(point ? Mark::kPoint : Mark::kComma).proofs;
  if (point && comma && selected) {
    if (!ambiguous_) ambiguous_ = {line, std::string(cell)};
    (as_point.find('.') == std::string::npos ? ambiguous_comma_ : ambiguous_point_) = true;
  }
}

// A number that no type holds is a bad row, and has no say in the type.
void ColumnSurvey::AddText(Mark mark, std::string_view plain, bool selected) {
  const Precision precision = MeasurePrecision(plain);
  if (precision.fits() || FitsDouble(plain)) AddNumber(mark, precision, selected);
}

void ColumnSurvey::AddNumber(Mark mark, const Precision& precision, bool selected) {
  reading(mark).all.Include(precision);
  if (selected) reading(mark).selected.Include(precision);
}

std::optional<Mark> ColumnSurvey::ProvenMark() const {
  const bool point = reading(Mark::kPoint).proofs > 0;
  const bool comma = reading(Mark::kComma).proofs > 0;
  if (point == comma) return std::nullopt;
  return point ? Mark::kPoint : Mark::kComma;
}

std::optional<Mark> ColumnSurvey::SettleMark(char separator, std::optional<ColumnType> stated,
                                             std::optional<Mark> nearby) const {
  const uint64_t points = reading(Mark::kPoint).proofs;
  const uint64_t commas = reading(Mark::kComma).proofs;
  // Nothing can be misread: cells with the rarer mark become bad rows.
  if (!ambiguous_) return commas > points ? Mark::kComma : Mark::kPoint;
  if (points + commas > 0) return ProvenMark();
  if (nearby) return nearby;

  // Dollars and pounds have commas between thousands. Any other amount could have either mark.
  if (with_unit_ && unit_ != ":" && unit_ != "%" &&
      (ambiguous_point_ || unit_ == "$" || unit_ == "£"))
    return ambiguous_point_ ? std::nullopt : std::optional(Mark::kPoint);
  // Nobody writes seconds with a point between the thousands.
  const bool time = stated ? *stated == ColumnType::kTime : has_time_;
  if (time && !ambiguous_comma_) return Mark::kPoint;
  // Where commas part the fields, 1.234 has a decimal point. But some spreadsheets do quote a
  // decimal comma there, so "1,234" needs a sign that the column holds whole numbers.
  if (separator != ',') return std::nullopt;
  const bool whole = stated ? *stated == ColumnType::kInt64 : has_short_whole_ && !time;
  if (!ambiguous_comma_ || (whole && !ambiguous_point_)) return Mark::kPoint;
  return std::nullopt;
}

void ColumnSurvey::InferType(Mark mark, ScoreSpec& spec) const {
  // Leave room for the rest of the file, which later imports may add, where that costs nothing.
  const Precision& needed = reading(mark).all.fits() ? reading(mark).all : reading(mark).selected;
  if (has_time_) {
    spec.type = ColumnType::kTime;
  } else if (!needed.fits()) {
    spec.type = ColumnType::kDouble;
  } else if (needed.places == 0) {
    spec.type = ColumnType::kInt64;
  } else {
    spec.type = ColumnType::kDecimal;
    spec.decimals =
        needed.written_places <= needed.most_places ? needed.written_places : needed.places;
  }
}

}  // namespace ladder::cli
