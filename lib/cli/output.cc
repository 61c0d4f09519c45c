#include "cli/output.h"

#include <algorithm>
#include <utility>

#include "cli/text.h"
#include "service/json.h"

namespace ladder::cli {
namespace {

using service::Datum, service::Json, service::JsonString;

bool IsText(const Datum& datum) { return datum.kind == Datum::kText || datum.kind == Datum::kList; }

// Empty for an absent value.
std::string Encode(Format format, const Datum& datum) {
  if (format == Format::kJson) return Json(datum);
  if (!IsText(datum) && datum.items.size() <= 1) return datum.ToText();
  return format == Format::kCsv ? CsvCell(datum.ToText()) : Escape(datum.ToText());
}

}  // namespace

RowWriter::RowWriter(std::ostream& out, Format format, const std::vector<std::string>& headings)
    : out_(out), format_(format) {
  for (const std::string& heading : headings) columns_.push_back({JsonString(heading)});
  if (format_ != Format::kJson) Add({headings.begin(), headings.end()});
}

bool RowWriter::Add(const service::Row& row) {
  std::vector<std::string>& cells = held_.emplace_back(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    cells[i] = Encode(format_, row[i]);
    if (!cells[i].empty() && !IsText(row[i])) columns_[i].right_aligned = true;
  }
  const std::size_t most_held = format_ == Format::kTable ? 10'000 : 64;
  if (held_.size() > most_held) Finish();
  return out_.good();
}

void RowWriter::AppendJson(const std::vector<std::string>& cells, std::string& text) const {
  text += '{';
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].empty()) continue;
    text.append(text.back() == '{' ? "" : ",")
        .append(columns_[i].json_key)
        .append(":")
        .append(cells[i]);
  }
  text += '}';
}

void RowWriter::AppendAligned(const std::vector<std::string>& cells, std::string& text) const {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t padding = columns_[i].width - DisplayWidth(cells[i]);
    if (i > 0) text += "  ";
    if (columns_[i].right_aligned) text.append(padding, ' ');
    text += cells[i];
    if (!columns_[i].right_aligned) text.append(padding, ' ');
  }
  text.erase(text.find_last_not_of(' ') + 1);
}

void RowWriter::Finish() {
  if (format_ == Format::kTable) {
    for (const std::vector<std::string>& cells : held_) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        columns_[i].width = std::max(columns_[i].width, DisplayWidth(cells[i]));
      }
    }
  }
  std::string text;
  for (const std::vector<std::string>& cells : held_) {
    if (format_ == Format::kJson) AppendJson(cells, text);
    if (format_ == Format::kTable) AppendAligned(cells, text);
    if (format_ == Format::kCsv) text += Join(cells, ",");
    text += '\n';
  }
  out_ << text;
  held_.clear();
}

void WriteOutcome(std::ostream& out, Format format, std::string_view sentence,
                  const Datum& record) {
  if (format == Format::kTable && !sentence.empty()) {
    out << Printable(sentence) << '\n';
    return;
  }
  RowWriter writer(out, format, record.names);
  writer.Add(record.items);
  writer.Finish();
}

}  // namespace ladder::cli
