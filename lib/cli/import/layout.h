// Finding the table in a file: its separator, its header, and the columns that the flags name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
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
  std::vector<std::string> texts;  // Metadata, a profile and groups.
  std::optional<char> separator;
  std::optional<uint64_t> header_line;  // Zero for none.
};

struct SourceColumn {
  std::size_t index = 0;
  std::string heading;  // Empty if there is none.
  bool by_number = false;
  std::size_t item = 0;  // Of the list that is the score in a JSON export.

  // Such as `column "points"` or `column 2`.
  std::string Label() const;
};

struct Layout {
  enum class Format : uint8_t { kCsv, kJsonLines, kJsonArray };

  bool is_json() const { return format != Format::kCsv; }
  // Such as "line 7", from SourceRow::line.
  std::string Place(uint64_t line) const {
    return (format == Format::kJsonArray ? "object " : "line ") + std::to_string(line);
  }
  // The bytes that a cell stands for.
  std::string Decode(std::string_view cell) const;

  Format format = Format::kCsv;
  char separator = ',';
  uint64_t header_line = 0;
  uint64_t first_line = 1;  // Of the data.
  std::size_t width = 0;    // A row with more fields than this has lost its alignment.
  bool exported = false;    // It has the headings of `ladder export`.
  SourceColumn member;
  std::vector<SourceColumn> scores;
  std::vector<SourceColumn> filters;
  std::vector<SourceColumn> texts;
};

// Of a CSV file.
Result<Layout> FindLayout(std::istream& stream, const LayoutRequest& request);

}  // namespace ladder::cli
