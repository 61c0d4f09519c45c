// Turning a row of the file into a member and a score, or into the reason why it is a bad row.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/import/cell_forms.h"
#include "cli/import/gaps.h"
#include "cli/import/layout.h"
#include "ladder/loader.h"

namespace ladder::cli {

// How to read one score column.
struct ColumnPlan {
  Column column;
  Mark mark = Mark::kPoint;
  bool inferred = false;  // Nobody asked for this type, so even a float must keep every digit.
  bool rounds = false;
  bool takes_par = false;
  Gaps gaps = Gaps::kNone;
  bool gaps_span_all_rows = false;  // Even those that --where leaves out.
  std::string leader{};             // The cell for a gap that comes before any other.
};

// Whether the fields of a row are under their headings.
bool IsAligned(const SourceRow& row, const Layout& layout);
// Whether a row passes every --where.
bool IsSelected(const SourceRow& row, const Layout& layout, const std::vector<Filter>& filters);

// Such as `line 7, column "points": REASON`.
Status CellError(const Layout& layout, uint64_t line, const SourceColumn& column,
                 std::string_view reason);

// Takes the rows in file order.
class RowParser {
 public:
  RowParser(const Layout& layout, std::vector<ColumnPlan> plans);

  // The member's bytes last until the next call.
  Result<LoadRow> Parse(const SourceRow& row);
  // For a row that --where leaves out, from which a later gap may still count.
  void Pass(const SourceRow& row);

 private:
  Status CheckFields(const SourceRow& row) const;
  Result<Value> ParseScore(const SourceRow& row, std::size_t column);
  Result<Value> ParseCell(std::string_view cell, Mark mark, const ColumnPlan& plan);
  bool IsTotal(const LoadRow& row);

  const Layout& layout_;
  std::vector<ColumnPlan> plans_;
  std::string member_;
  Cell cell_;
  std::vector<std::optional<Value>> gap_bases_;
  uint64_t rows_ = 0;
  double sum_ = 0;  // Of the first score column.
};

}  // namespace ladder::cli
