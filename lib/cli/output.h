// Writing results as a table, as CSV, or as one JSON object a line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "service/reply.h"

namespace ladder::cli {

enum class Format : uint8_t { kTable, kCsv, kJson };

// Streams rows in bounded memory. A table takes its column widths from a long run of rows, and
// widens later if it must.
class RowWriter {
 public:
  RowWriter(std::ostream& out, Format format, const std::vector<std::string>& headings);

  // One value for each heading. Returns false once the stream has failed, which its owner reports.
  bool Add(const service::Row& row);
  // Writes what is held back. Without it, a failed command prints no empty table.
  void Finish();

 private:
  struct ColumnLayout {
    std::string json_key;
    std::size_t width = 0;
    bool right_aligned = false;
  };

  void AppendJson(const std::vector<std::string>& cells, std::string& text) const;
  void AppendAligned(const std::vector<std::string>& cells, std::string& text) const;

  std::ostream& out_;
  Format format_;
  std::vector<ColumnLayout> columns_;
  std::vector<std::vector<std::string>> held_;  // Escaped already.
};

// `sentence` for people, if there is one, or else the record as one row.
void WriteOutcome(std::ostream& out, Format format, std::string_view sentence,
                  const service::Datum& record);

}  // namespace ladder::cli
