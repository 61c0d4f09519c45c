// Finding the table in a file: its separator, its header, and the columns that the flags name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "cli/import/csv_reader.h"
#include "ladder/status.h"

namespace ladder::cli {

// The header must be among the first rows, unless its line is stated.
inline constexpr std::size_t kHeaderSearchRows = 100;

struct Filter {
  std::string column;
  std::string value;
};

// A column is given by its heading, or else by its number from 1.
struct LayoutRequest {
  std::string member;
  std::vector<std::string> scores;
  std::vector<Filter> filters;
  std::optional<char> separator;
  std::optional<uint64_t> header_line;  // Zero for none.
};

struct SourceColumn {
  std::size_t index = 0;
  std::string heading;  // Empty if there is none.
  bool by_number = false;

  // Such as `column "points"` or `column 2`.
  std::string Label() const;
};

struct Layout {
  char separator = ',';
  uint64_t header_line = 0;
  uint64_t first_line = 1;  // Of the data.
  std::size_t width = 0;    // A row with more fields than this has lost its alignment.
  bool exported = false;    // It has the headings of `ladder export`.
  SourceColumn member;
  std::vector<SourceColumn> scores;
  std::vector<SourceColumn> filters;
};

Result<Layout> FindLayout(std::istream& stream, const LayoutRequest& request);

}  // namespace ladder::cli
