// Turning a row of the file into a member and a score, or into the reason why it is a bad row.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/import/csv_reader.h"
#include "cli/import/layout.h"
#include "cli/import/numbers.h"
#include "ladder/loader.h"

namespace ladder::cli {

// How to read one score column.
struct ColumnPlan {
  Column column;
  Mark mark = Mark::kPoint;
  bool inferred = false;  // Nobody asked for this type, so even a float must keep every digit.
};

// Whether the fields of a row are under their headings.
bool IsAligned(const CsvRow& row, const Layout& layout);
// Whether a row passes every --where.
bool IsSelected(const CsvRow& row, const Layout& layout, const std::vector<Filter>& filters);

// Such as `line 7, column "points": REASON`.
Status CellError(uint64_t line, const SourceColumn& column, std::string_view reason);

// Takes the rows in file order.
class RowParser {
 public:
  RowParser(const Layout& layout, std::vector<ColumnPlan> plans);

  // The member's bytes last until the next call.
  Result<LoadRow> Parse(const CsvRow& row);

 private:
  Status CheckFields(const CsvRow& row) const;
  Result<Value> ParseCell(std::string_view cell, const ColumnPlan& plan);
  bool IsTotal(const LoadRow& row);

  const Layout& layout_;
  std::vector<ColumnPlan> plans_;
  std::string member_;
  std::string plain_;
  uint64_t rows_ = 0;
  double sum_ = 0;  // Of the first score column.
};

}  // namespace ladder::cli
