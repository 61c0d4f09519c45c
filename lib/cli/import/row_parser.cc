#include "cli/import/row_parser.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cli/command.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

Status RowError(const CsvRow& row, const std::string& reason) {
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

}  // namespace

bool IsAligned(const CsvRow& row, const Layout& layout) {
  return !row.misquoted() && (row.size() <= layout.width || row.FilledSize() <= layout.width);
}

bool IsSelected(const CsvRow& row, const Layout& layout, const std::vector<Filter>& filters) {
  for (std::size_t i = 0; i < filters.size(); ++i) {
    const std::string_view cell = Trim(row[layout.filters[i].index]);
    // A cell in another encoding might match, so it goes on to be reported as a bad row.
    if (DecodeCell(cell) != filters[i].value && (IsAscii(filters[i].value) || IsUtf8(cell))) {
      return false;
    }
  }
  return true;
}

Status CellError(uint64_t line, const SourceColumn& column, std::string_view reason) {
  return Invalid("line " + std::to_string(line) + ", " + column.Label() + ": " +
                 std::string(reason));
}

RowParser::RowParser(const Layout& layout, std::vector<ColumnPlan> plans)
    : layout_(layout), plans_(std::move(plans)) {}

Result<LoadRow> RowParser::Parse(const CsvRow& row) {
  if (Status status = CheckFields(row); !status.ok()) return status;
  member_ = DecodeCell(row[layout_.member.index]);
  LoadRow parsed = {.member = member_, .line = row.line()};
  for (std::size_t i = 0; i < plans_.size(); ++i) {
    const Result<Value> value = ParseCell(row[layout_.scores[i].index], plans_[i]);
    if (!value.ok()) return CellError(row.line(), layout_.scores[i], value.status().message());
    parsed.score.Append(*value);
  }
  if (IsTotal(parsed)) {
    return CellError(row.line(), layout_.member,
                     Quote(member_) + " has the sum of the rows above, so it looks like a totals " +
                         "row; if it is a member, move it to the top");
  }
  return parsed;
}

Status RowParser::CheckFields(const CsvRow& row) const {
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
    return CellError(row.line(), column, "the row ends early, after " + Quote(row[row.size() - 1]));
  }
  for (const SourceColumn& column : layout_.filters) {
    const std::string_view cell = row[column.index];
    if (!IsUtf8(cell)) return CellError(row.line(), column, NotUtf8(cell));
  }
  const std::string_view member = row[layout_.member.index];
  if (member.empty()) return CellError(row.line(), layout_.member, "the member is empty");
  if (!IsAscii(member) && !IsUtf8(member)) {
    return CellError(row.line(), layout_.member, NotUtf8(member));
  }
  return {};
}

Result<Value> RowParser::ParseCell(std::string_view cell, const ColumnPlan& plan) {
  if (!NormalizeNumber(cell, plan.mark, plain_)) return Invalid(WhyNotNumeric(cell, plan));
  Result<Value> value = ParseValue(plan.column, plain_);
  const bool rounded =
      value.ok() && plan.column.type == ColumnType::kDouble && plan.inferred && !FitsDouble(plain_);
  if (rounded) {
    return Invalid(Quote(cell) + " has too many digits for a float, and no int or decimal holds " +
                   "the whole column; add :float to --score to take the nearest float");
  }
  if (value.ok() || plain_ == cell) return value;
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
