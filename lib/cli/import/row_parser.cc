#include "cli/import/row_parser.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cli/command.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

Status RowError(const SourceRow& row, const std::string& reason) {
  return Invalid("line " + std::to_string(row.line()) + ", " + reason);
}

std::string NotUtf8(std::string_view cell) {
  return Quote(cell) + " is not UTF-8; name the file's encoding, as in --encoding WINDOWS-1252";
}

std::string WhyNotNumeric(std::string_view cell, const ColumnPlan& plan) {
  if (Trim(cell).empty()) return "the score is empty";
  if (!IsUtf8(cell)) return NotUtf8(cell);
  if (IsNumeric(cell)) {
    return Quote(cell) + " does not fit the column's decimal " +
           (plan.mark == Mark::kPoint ? "point (see --decimal-comma)"
                                      : "comma (see --decimal-point)");
  }
  const bool time = plan.column.type == ColumnType::kTime;
  return Quote(cell) + (time ? " is not a time such as 1:27.452" : " is not a number");
}

// Nullopt if it overflows.
std::optional<Value> SumOf(Value a, Value b) {
  if (a.is_double()) return Value(a.AsDouble() + b.AsDouble());
  int64_t sum = 0;
  if (__builtin_add_overflow(a.AsInt(), b.AsInt(), &sum)) return std::nullopt;
  return Value(sum);
}

}  // namespace

bool IsAligned(const SourceRow& row, const Layout& layout) {
  return !row.misquoted() && (row.size() <= layout.width || row.FilledSize() <= layout.width);
}

bool IsSelected(const SourceRow& row, const Layout& layout, const std::vector<Filter>& filters) {
  for (std::size_t i = 0; i < filters.size(); ++i) {
    const std::string_view cell = Trim(row[layout.filters[i].index]);
    // A cell in another encoding might match, so it goes on to be reported as a bad row.
    if (layout.Decode(cell) != filters[i].value && (IsAscii(filters[i].value) || IsUtf8(cell))) {
      return false;
    }
  }
  return true;
}

Status CellError(const Layout& layout, uint64_t line, const SourceColumn& column,
                 std::string_view reason) {
  return Invalid(layout.Place(line) + ", " + column.Label() + ": " + std::string(reason));
}

RowParser::RowParser(const Layout& layout, std::vector<ColumnPlan> plans)
    : layout_(layout), plans_(std::move(plans)) {
  for (const ColumnPlan& plan : plans_) {
    const Result<Value> leader = ParseCell(plan.leader, plan.mark, plan);
    gap_bases_.push_back(leader.ok() ? std::optional(*leader) : std::nullopt);
  }
}

void RowParser::Pass(const SourceRow& row) {
  for (std::size_t i = 0; i < plans_.size(); ++i) {
    if (plans_[i].gaps_span_all_rows) static_cast<void>(ParseScore(row, i));
  }
}

Result<LoadRow> RowParser::Parse(const SourceRow& row) {
  LoadRow parsed = {.line = row.line()};
  // All the scores come first, because later gaps count from a row that is bad in another way too.
  Status fault;
  for (std::size_t i = 0; i < plans_.size() && IsAligned(row, layout_); ++i) {
    const Result<Value> value = ParseScore(row, i);
    if (value.ok()) parsed.score.Append(*value);
    if (value.ok() || !fault.ok()) continue;
    fault = CellError(layout_, row.line(), layout_.scores[i], value.status().message());
  }
  if (Status status = CheckFields(row); !status.ok()) return status;
  if (!fault.ok()) return fault;
  member_ = layout_.Decode(row[layout_.member.index]);
  parsed.member = member_;
  if (member_.size() > kMaxMemberBytes) {
    return CellError(layout_, row.line(), layout_.member,
                     Quote(member_) + ": an id of " + std::to_string(member_.size()) +
                         " bytes is past the limit of " + std::to_string(kMaxMemberBytes));
  }
  if (IsTotal(parsed)) {
    return CellError(layout_, row.line(), layout_.member,
                     Quote(member_) + " has the sum of the rows above, so it looks like a totals " +
                         "row; if it is a member, move it to the top");
  }
  return parsed;
}

Status RowParser::CheckFields(const SourceRow& row) const {
  if (row.misquoted()) {
    return RowError(row, "column " + std::to_string(row.size() + 1) +
                             ": text follows a closing quote; quote the whole field, and double " +
                             "the quotes inside it");
  }
  if (!IsAligned(row, layout_)) {
    const std::size_t last = row.FilledSize();
    return RowError(row, "column " + std::to_string(last) + ": " + Quote(row[last - 1]) +
                             " is beyond the table's " + Counted(layout_.width, "column") +
                             "; a field that holds the separator needs quotes");
  }
  for (const SourceColumn& column : layout_.scores) {
    if (column.index < row.size()) continue;
    return CellError(layout_, row.line(), column,
                     "the row ends early, after " + Quote(row[row.size() - 1]));
  }
  for (const auto* columns : {&layout_.filters, &layout_.texts}) {
    for (const SourceColumn& column : *columns) {
      const std::string_view cell = row[column.index];
      if (!IsUtf8(cell)) return CellError(layout_, row.line(), column, NotUtf8(cell));
    }
  }
  const std::string_view member = row[layout_.member.index];
  if (member.empty()) return CellError(layout_, row.line(), layout_.member, "the member is empty");
  if (row.KindOf(layout_.member.index) == SourceRow::Kind::kNested)
    return CellError(layout_, row.line(), layout_.member, Quote(member) + " is not one value");
  if (!IsAscii(member) && !IsUtf8(member)) {
    return CellError(layout_, row.line(), layout_.member, NotUtf8(member));
  }
  return {};
}

Result<Value> RowParser::ParseScore(const SourceRow& row, std::size_t column) {
  const ColumnPlan& plan = plans_[column];
  const std::size_t field = layout_.scores[column].index;
  const bool is_exact = row.KindOf(field) == SourceRow::Kind::kNumber;
  Result<Value> value = ParseCell(row[field], is_exact ? Mark::kPoint : plan.mark, plan);
  if (plan.gaps == Gaps::kNone) return value;
  std::optional<Value>& base = gap_bases_[column];
  const bool is_gap = cell_.plain.starts_with('+');
  if (!value.ok()) {
    // A time that cannot be read must not leave its gaps to an earlier one.
    if (StartsWithDigit(row[field]) ||
        (row[field].starts_with('+') && plan.gaps == Gaps::kPrevious))
      base.reset();
    return value;
  }
  // Timing systems write it for those who did not finish.
  if (!is_gap && *value == Value(0))
    return Invalid(Quote(row[field]) + " is neither a result nor a gap; a tie is +0");
  if (!is_gap) return *(base = *value);
  const std::optional<Value> sum = base ? SumOf(*base, *value) : std::nullopt;
  if (!sum) {
    return Invalid(Quote(row[field]) +
                   (base ? " is too large a gap" : " is a gap, with no value to add it to"));
  }
  if (plan.gaps == Gaps::kPrevious) base = sum;
  return *sum;
}

Result<Value> RowParser::ParseCell(std::string_view cell, Mark mark, const ColumnPlan& plan) {
  if (!ReadCell(cell, mark, cell_)) return Invalid(WhyNotNumeric(cell, plan));
  if (cell_.is_par && !plan.takes_par)
    return Invalid(Quote(cell) +
                   " is not a number; it stands for 0 only among signed whole numbers");
  std::string& plain = cell_.plain;
  const bool is_time = plan.column.type == ColumnType::kTime;
  if (cell_.may_be_time && !is_time) return Invalid(WhyNotNumeric(cell, plan));
  if (!cell_.unit.empty() && is_time)
    return Invalid(Quote(cell) + " is not a time such as 1:27.452");
  std::optional<int> carry;
  if (is_time || (plan.rounds && plan.column.type != ColumnType::kDouble))
    carry = CutToPlaces(plain, is_time ? 3 : plan.column.decimals);
  Result<Value> value = ParseValue(plan.column, plain);
  if (value.ok() && carry && !plan.rounds)
    return Invalid(Quote(cell) +
                   " is too exact: times are kept to the millisecond. --round accepts it");
  if (value.ok() && carry) {
    const std::optional<Value> sum = SumOf(*value, *carry);
    return sum ? Result<Value>(*sum) : Invalid(Quote(cell) + " is too large once it is rounded");
  }
  const bool rounded = value.ok() && plan.column.type == ColumnType::kDouble && plan.inferred &&
                       !plan.rounds && !FitsDouble(plain);
  if (rounded) {
    return Invalid(Quote(cell) + " has too many digits for a float, and no int or decimal holds " +
                   "the whole column; add :float to --score to take the nearest float");
  }
  if (std::string cut = plain;
      !value.ok() && CutToPlaces(cut, plan.column.decimals) && ParseValue(plan.column, cut).ok())
    return Invalid((plain == cell ? "" : Quote(cell) + " is read as a number, but ") +
                   value.status().message() + ". --round accepts it");
  if (value.ok() || plain == cell) return value;
  return Invalid(Quote(cell) + " is read as a number, but " + value.status().message());
}

// A spreadsheet's totals row would otherwise win the board.
bool RowParser::IsTotal(const LoadRow& row) {
  constexpr std::array<std::string_view, 14> kWords = {
      "total",  "totals", "grand total", "subtotal", "sum",  "summe", "gesamt",
      "totale", "totaal", "итого",       "合计",     "总计", "合計",  "합계"};
  const double score = row.score[0].AsDouble();
  if (!layout_.exported && rows_ >= 2 && std::abs(score - sum_) < 1e-6 * std::abs(sum_)) {
    std::string word = FoldName(row.member);
    if (word.ends_with(':')) word.pop_back();
    if (std::ranges::find(kWords, word) != kWords.end()) return true;
  }
  ++rows_;
  sum_ += score;
  return false;
}

}  // namespace ladder::cli
