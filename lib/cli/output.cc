#include "cli/output.h"

#include <algorithm>
#include <utility>

#include "cli/text.h"

namespace ladder::cli {
namespace {

std::string EncodeText(Format format, std::string_view bytes) {
  if (format == Format::kJson) return JsonString(bytes);
  return format == Format::kCsv ? CsvCell(bytes) : Escape(bytes);
}

}  // namespace

RowWriter::RowWriter(std::ostream& out, Format format, std::vector<Field> fields)
    : out_(out), format_(format), fields_(std::move(fields)), widths_(fields_.size()) {
  std::vector<std::string> names;
  names.reserve(fields_.size());
  for (const Field& field : fields_) names.push_back(EncodeText(format_, field.name));
  if (format_ == Format::kJson) {
    json_keys_ = std::move(names);
  } else {
    held_.push_back(std::move(names));
  }
}

bool RowWriter::Add(std::vector<std::string> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (fields_[i].optional && cells[i].empty()) continue;
    if (fields_[i].kind == Field::kText) cells[i] = EncodeText(format_, cells[i]);
  }
  held_.push_back(std::move(cells));
  const std::size_t most_held = format_ == Format::kTable ? 10'000 : 64;
  if (held_.size() > most_held) WriteHeldRows();
  return out_.good();
}

void RowWriter::Finish() { WriteHeldRows(); }

void RowWriter::AppendJson(const std::vector<std::string>& cells, std::string& text) const {
  text += '{';
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].empty()) continue;
    text.append(text.back() == '{' ? "" : ",").append(json_keys_[i]).append(":").append(cells[i]);
  }
  text += '}';
}

void RowWriter::AppendAligned(const std::vector<std::string>& cells, std::string& text) const {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t padding = widths_[i] - DisplayWidth(cells[i]);
    if (i > 0) text += "  ";
    if (fields_[i].kind == Field::kLiteral) text.append(padding, ' ');
    text += cells[i];
    if (fields_[i].kind == Field::kText && i + 1 < cells.size()) text.append(padding, ' ');
  }
  text.erase(text.find_last_not_of(' ') + 1);
}

void RowWriter::WriteHeldRows() {
  if (format_ == Format::kTable) {
    for (const std::vector<std::string>& cells : held_) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        widths_[i] = std::max(widths_[i], DisplayWidth(cells[i]));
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
                  std::vector<Field> fields, std::vector<std::string> cells) {
  if (format == Format::kTable) {
    out << Printable(sentence) << '\n';
    return;
  }
  RowWriter writer(out, format, std::move(fields));
  writer.Add(std::move(cells));
  writer.Finish();
}

std::string Join(const std::vector<std::string>& parts, std::string_view between) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) text += between;
    text += parts[i];
  }
  return text;
}

}  // namespace ladder::cli
