#include "cli/import/gaps.h"

#include "cli/import/numbers.h"

namespace ladder::cli {

void GapSurvey::Add(std::string_view plain, std::string_view cell, uint64_t line) {
  if (plain.starts_with('-')) {
    has_minus_ = true;
  } else if (plain.starts_with('+')) {
    const long double gap = RoughValue(plain);
    if (!first_gap_) first_gap_ = {line, std::string(cell)};
    is_one_race_ = is_one_race_ && leader_ && gap >= last_gap_;
    has_gap_below_leader_ |= gap < leader_value_;
    last_gap_ = gap;
  } else if (plain.find_first_not_of("0:.") == std::string_view::npos) {
    // Zero needs no sign, even in a column of signed values.
  } else if (leader_) {
    is_one_race_ = false;
  } else {
    leader_ = {line, std::string(cell)};
    leader_value_ = RoughValue(plain);
    leader_has_colon_ = IsTime(plain);
  }
}

void GapSurvey::AddUnreadable(std::string_view cell, uint64_t line) {
  if (!leader_ && !first_gap_ && StartsWithDigit(cell)) leader_ = {line, std::string(cell)};
}

std::optional<Gaps> GapSurvey::Settle(const Column& column) const {
  if (!leader_ || !first_gap_) return Gaps::kNone;
  // Read as they stand, such values would put the winner behind the others.
  const bool may_be_gaps =
      column.type == ColumnType::kTime
          ? !has_minus_ || leader_has_colon_
          : !has_minus_ && has_gap_below_leader_ && column.order == Order::kLowFirst;
  if (!may_be_gaps) return Gaps::kNone;
  // Whole numbers may be golf's.
  const bool is_sure = is_one_race_ && !has_minus_ && column.type != ColumnType::kInt64 &&
                       (column.type == ColumnType::kTime || last_gap_ < leader_value_);
  return is_sure ? std::optional(Gaps::kLeader) : std::nullopt;
}

}  // namespace ladder::cli
