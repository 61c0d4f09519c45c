// Rows from CSV text, with the file's own line numbers. The only code that names libcsv.
#pragma once

#include <csv.h>

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

#include "cli/import/source_row.h"
#include "ladder/status.h"

namespace ladder::cli {

// Takes a byte-order mark, any line ends, and quotes in the middle of an unquoted field.
class CsvReader {
 public:
  // Reads from the start of `stream`.
  CsvReader(std::istream& stream, char separator);
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;
  ~CsvReader() { csv_free(&parser_); }

  // The next row that is not empty, valid until the next call. Null at the end, or on a failure
  // after which rows cannot be told apart: see status().
  const SourceRow* Next();
  const Status& status() const { return status_; }
  uint64_t bytes_read() const { return bytes_read_; }

 private:
  static void OnField(void* bytes, std::size_t size, void* reader) noexcept;
  static void OnRowEnd(int terminator, void* reader) noexcept;

  bool ReadRow();
  bool FinishLastRow();
  std::string_view NextPiece();
  void Parse(std::string_view piece);
  void AbandonMisquotedRow();
  void Fail(const std::string& reason);

  std::istream& stream_;
  csv_parser parser_{};
  std::string buffer_;
  std::string_view unread_;
  uint64_t bytes_read_ = 0;
  uint64_t line_ = 1;  // Of the next piece.
  char last_byte_ = 0;
  SourceRow row_;
  bool in_quoted_field_ = false;
  bool row_ended_ = false;
  Status status_;
};

}  // namespace ladder::cli
