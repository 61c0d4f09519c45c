// Writing results as a table, as CSV, or as one JSON object a line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::cli {

enum class Format : uint8_t { kTable, kCsv, kJson };

struct Field {
  enum Kind : uint8_t {
    kText,     // Any bytes, which the writer escapes.
    kLiteral,  // A number or the like, made by the program and written as it is.
  };

  std::string name;
  Kind kind = kText;
  bool optional = false;  // An empty cell means no value: it stays blank, and JSON leaves it out.
};

// Streams rows in bounded memory. A table takes its column widths from a long run of rows, and
// widens later if it must.
class RowWriter {
 public:
  RowWriter(std::ostream& out, Format format, std::vector<Field> fields);

  // One cell for each field. JSON leaves out fields at the end that have no cell. Returns false
  // once the stream has failed, which its owner reports.
  bool Add(std::vector<std::string> cells);
  // Writes what is held back. Without it, a failed command prints no empty table.
  void Finish();

 private:
  void AppendJson(const std::vector<std::string>& cells, std::string& text) const;
  void AppendAligned(const std::vector<std::string>& cells, std::string& text) const;
  void WriteHeldRows();

  std::ostream& out_;
  Format format_;
  std::vector<Field> fields_;
  std::vector<std::string> json_keys_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> held_;  // Escaped already.
};

// The result of a command that changes something: `sentence` for people, or one row for programs.
void WriteOutcome(std::ostream& out, Format format, std::string_view sentence,
                  std::vector<Field> fields, std::vector<std::string> cells);

std::string Join(const std::vector<std::string>& parts, std::string_view between);

}  // namespace ladder::cli
