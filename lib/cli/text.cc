#include "cli/text.h"

namespace ladder::cli {
namespace {

// Apostrophes that are there already are passed over, so that adding one can be undone.
bool ResemblesFormula(std::string_view text) {
  const std::size_t start = text.find_first_not_of('\'');
  return start != std::string_view::npos &&
         std::string_view("=+-@").find(text[start]) != std::string_view::npos;
}

}  // namespace

std::string CsvCell(std::string_view bytes) {
  std::string text = Escape(bytes);
  if (ResemblesFormula(text)) text.insert(text.begin(), '\'');
  // Some spreadsheets split at semicolons, which would start a new cell, and perhaps a formula.
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string DecodeCell(std::string_view cell) {
  if (cell.starts_with('\'') && ResemblesFormula(cell)) cell.remove_prefix(1);
  return Unescape(cell);
}

}  // namespace ladder::cli
