#include "cli/import/json_rows.h"

#include <algorithm>
#include <cstdio>
#include <streambuf>

#include "cli/command.h"
#include "cli/standings.h"
#include "cli/text.h"
#include "service/number.h"

namespace ladder::cli {
namespace {

using service::JsonField, service::JsonObject;
using Kind = SourceRow::Kind;

// Reads a stream from its start, counts lines, and bounds what the parser can be made to hold.
class JsonInput : public std::streambuf {
 public:
  explicit JsonInput(std::istream& source) : source_(source), buffer_(64 << 10, '\0') {
    source.clear();
    source.seekg(0);
    if (sgetc() != traits_type::eof() && unread().starts_with("\xef\xbb\xbf")) gbump(3);
  }

  uint64_t bytes() const { return bytes_; }
  uint64_t line() {
    line_ += std::count(counted_, gptr(), '\n');
    counted_ = gptr();
    return line_;
  }
  // The next character that is not a space, or eof.
  int PeekPastSpaces() {
    for (; sgetc() == ' ' || sgetc() == '\t' || sgetc() == '\r' || sgetc() == '\n'; sbumpc())
      BeginObject();
    return sgetc();
  }
  void BeginObject() { object_start_ = bytes_ - unread().size(); }

 protected:
  int_type underflow() override {
    if (bytes_ - object_start_ > kMaxRowBytes)
      FailInvalid("an object is longer than " + std::to_string(kMaxRowBytes >> 20) +
                  " MiB; the file must be an array of rows, or a row on each line");
    line();
    const std::streamsize count = source_.read(buffer_.data(), std::ssize(buffer_)).gcount();
    if (source_.bad()) throw Failure{SystemError("cannot read the input")};
    bytes_ += count;
    setg(counted_ = buffer_.data(), buffer_.data(), buffer_.data() + count);
    return count > 0 ? traits_type::to_int_type(buffer_[0]) : traits_type::eof();
  }

 private:
  std::string_view unread() const { return {gptr(), egptr()}; }

  std::istream& source_;
  std::string buffer_;
  uint64_t bytes_ = 0;
  uint64_t object_start_ = 0;
  uint64_t line_ = 1;
  char* counted_ = nullptr;
};

// `visit` gets each object with its SourceRow::line. What it throws passes through unchanged.
void ForEachObject(JsonInput& input, Layout::Format format,
                   const std::function<void(JsonObject&, uint64_t)>& visit) {
  std::istream stream(&input);
  uint64_t count = 0;
  bool visiting = false;
  try {
    while (input.PeekPastSpaces() != std::char_traits<char>::eof()) {
      const uint64_t line = input.line();
      service::ReadJsonObjects(stream, [&](JsonObject& object) {
        visiting = true;
        visit(object, format == Layout::Format::kJsonArray ? ++count : line);
        visiting = false;
        input.BeginObject();
      });
    }
  } catch (const Failure& failure) {
    if (visiting || failure.status.code() != Code::kInvalidArgument) throw;
    FailInvalid("line " + std::to_string(input.line()) + ": " + failure.status.message());
  }
}

// An exact spelling wins over a loose one.
const JsonField* FieldNamed(const JsonObject& object, std::string_view name) {
  auto found = std::ranges::find(object, name, &JsonField::name);
  if (found != object.end()) return &*found;
  const std::string folded = FoldName(name);
  found = std::ranges::find(object, folded,
                            [](const JsonField& field) { return FoldName(field.name); });
  return found != object.end() ? &*found : nullptr;
}

std::vector<const SourceColumn*> ColumnsOf(const Layout& layout) {
  std::vector<const SourceColumn*> columns = {&layout.member};
  for (const auto* group : {&layout.scores, &layout.filters, &layout.texts}) {
    for (const SourceColumn& column : *group) columns.push_back(&column);
  }
  return columns;
}

void AddCell(const JsonField* field, const SourceColumn& column, const Layout& layout,
             SourceRow& row) {
  const bool takes_item = layout.exported && column.heading == "score";
  if (field == nullptr || (field->values.size() <= column.item && (takes_item || !field->is_list)))
    return row.Add("", Kind::kText);
  if (field->is_nested || (field->is_list && !takes_item))
    return row.Add(field->source, Kind::kNested);
  const service::JsonValue& value = field->values[column.item];
  // Only an export means the empty id by it.
  const bool is_empty_id = layout.exported && &column == &layout.member && value.text.empty();
  row.Add(is_empty_id ? Escape("") : value.text, value.is_number ? Kind::kNumber : Kind::kText);
}

}  // namespace

bool JsonStart::is_export() const {
  std::vector<std::string> names;
  for (const JsonField& field : first) names.push_back(field.name);
  return IsExportHeader(names) && std::ranges::count(names, "score") > 0 &&
         first[1].values.size() == 1 && first[1].values[0].is_number;
}

const JsonField* JsonStart::Find(std::string_view name) const { return FieldNamed(first, name); }

std::optional<JsonStart> ReadJsonStart(std::istream& stream) {
  std::string opening;
  for (JsonInput input(stream); opening.size() < 3 && input.PeekPastSpaces() != EOF;)
    opening += static_cast<char>(input.sbumpc());
  if (opening != "[{\"" && opening != "[]" && opening != "[[\"" && !opening.starts_with("{\""))
    return std::nullopt;
  JsonStart start{opening[0] == '[' ? Layout::Format::kJsonArray : Layout::Format::kJsonLines, {}};
  struct Enough {};
  try {
    JsonInput input(stream);
    ForEachObject(input, start.format, [&](JsonObject& object, uint64_t /*line*/) {
      start.first = std::move(object);
      throw Enough();
    });
  } catch (const Enough&) {
  }
  return start;
}

Layout JsonLayout(const JsonStart& start, const LayoutRequest& request) {
  Layout layout;
  layout.format = start.format;
  layout.exported = start.is_export();
  const auto column_of = [&](const std::string& reference) {
    const std::size_t number = service::ParseNumber<std::size_t>(reference).value_or(0);
    const JsonField* field = start.Find(reference);
    const bool by_number = field == nullptr && number >= 1 && number <= start.first.size();
    if (by_number) field = &start.first[number - 1];
    return SourceColumn{layout.width++, field != nullptr ? field->name : reference, by_number};
  };
  layout.member = column_of(request.member);
  // An export's columns have no names, so they pair with the flags in order.
  const bool in_order =
      layout.exported && request.scores.size() == start.Find("score")->values.size();
  for (const std::string& name : request.scores) {
    const bool pairs = in_order && (request.scores.size() > 1 || start.Find(name) == nullptr);
    layout.scores.push_back(column_of(pairs ? "score" : name));
    if (pairs) layout.scores.back().item = layout.scores.size() - 1;
    if (!layout.exported || in_order || layout.scores.back().heading != "score") continue;
    FailInvalid("the export's scores have " +
                Counted(start.Find("score")->values.size(), "column") +
                ", so it needs as many --score flags, or none");
  }
  for (const Filter& filter : request.filters) layout.filters.push_back(column_of(filter.column));
  for (const std::string& name : request.texts) layout.texts.push_back(column_of(name));
  return layout;
}

void ForEachJsonRow(std::istream& stream, const Layout& layout,
                    const std::function<void(const SourceRow&, uint64_t bytes)>& visit) {
  const std::vector<const SourceColumn*> columns = ColumnsOf(layout);
  std::vector<bool> seen(columns.size());
  std::optional<std::string> first_names;
  bool is_wrapped = false;
  SourceRow row;
  JsonInput input(stream);
  ForEachObject(input, layout.format, [&](const JsonObject& object, uint64_t line) {
    constexpr std::size_t kNamesShown = 30;
    if (!first_names) {
      std::vector<std::string> names;
      for (std::size_t i = 0; i < std::min(object.size(), kNamesShown); ++i)
        names.push_back(Quote(object[i].name));
      first_names = Join(names, ", ");
      is_wrapped = std::ranges::any_of(object, &JsonField::is_nested);
    }
    row.Start(line);
    const bool is_erased =
        layout.exported && std::ranges::count(object, "anonymous", &JsonField::name) > 0;
    for (const SourceColumn* column : columns) {
      const JsonField* field = FieldNamed(object, column->heading);
      // An export has metadata only where there is some.
      if (field != nullptr || (layout.exported && column->heading == "metadata"))
        seen[column->index] = true;
      AddCell(is_erased && column == &layout.member ? nullptr : field, *column, layout, row);
    }
    visit(row, input.bytes());
  });
  const auto missing = std::find(seen.begin(), seen.end(), false);
  if (!first_names || missing == seen.end()) return;
  FailInvalid(
      "there is no field " + Quote(columns[missing - seen.begin()]->heading) +
      ": the first object has " + *first_names +
      (is_wrapped ? ". If the rows are inside it, take them out, as `jq .NAME FILE` does" : ""));
}

}  // namespace ladder::cli
