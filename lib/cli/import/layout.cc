#include "cli/import/layout.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "cli/command.h"
#include "cli/import/cell_forms.h"
#include "cli/standings.h"
#include "cli/text.h"
#include "service/number.h"

namespace ladder::cli {
namespace {

// The first rows of the file, as one separator splits them.
struct Sample {
  char separator = ',';
  std::vector<SourceRow> rows;
  Status status;
};

Sample ReadSample(std::istream& stream, char separator, uint64_t from_line) {
  Sample sample = {.separator = separator};
  CsvReader reader(stream, separator);
  uint64_t start = 0;
  while (sample.rows.size() < kHeaderSearchRows && reader.bytes_read() - start <= kMaxRowBytes) {
    const SourceRow* row = reader.Next();
    if (row == nullptr) break;
    if (row->line() < from_line) start = reader.bytes_read();
    if (row->line() >= from_line) sample.rows.push_back(*row);
  }
  sample.status = reader.status();
  return sample;
}

std::optional<std::size_t> IndexOfNumber(std::string_view reference) {
  const std::size_t number = service::ParseNumber<std::size_t>(reference).value_or(0);
  if (number == 0) return std::nullopt;
  return number - 1;
}

// The member's column, then the scores', the filters' and the texts'.
std::vector<std::string> References(const LayoutRequest& request) {
  std::vector<std::string> references = {request.member};
  references.insert(references.end(), request.scores.begin(), request.scores.end());
  for (const Filter& filter : request.filters) references.push_back(filter.column);
  references.insert(references.end(), request.texts.begin(), request.texts.end());
  return references;
}

// A row, read as the names of the columns.
class Header {
 public:
  Header() = default;
  explicit Header(const SourceRow& row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      headings_.push_back(DecodeCell(row[i]));
      folded_.push_back(FoldName(headings_.back()));
    }
  }

  const std::vector<std::string>& headings() const { return headings_; }

  // The columns that `name` could mean. An exact spelling wins over a loose one.
  std::vector<std::size_t> Named(const std::string& name, bool score) const {
    std::vector<std::size_t> found;
    if (score) found = Matches(headings_, ScoreHeading(name));
    if (found.empty()) found = Matches(headings_, name);
    if (found.empty()) found = Matches(folded_, FoldName(name));
    // As in JSON, "score" is an export's only score column under any name.
    if (found.empty() && name == "score" && IsExportHeader(headings_) &&
        headings_[headings_.size() - 2] == "member") {
      found = {headings_.size() - 1};
    }
    return found;
  }

 private:
  static std::vector<std::size_t> Matches(const std::vector<std::string>& all,
                                          const std::string& wanted) {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i] == wanted) found.push_back(i);
    }
    return found;
  }

  std::vector<std::string> headings_;
  std::vector<std::string> folded_;
};

// One reading of the file, and how far it got. The furthest gives the layout or the message.
struct Attempt {
  Result<Layout> layout;
  std::size_t columns_found = 0;
  std::size_t support = 0;  // Rows with numbers for scores, or else the fields of the header.

  bool Beats(const Attempt& other) const {
    return std::tuple(layout.ok(), columns_found, support) >
           std::tuple(other.layout.ok(), other.columns_found, other.support);
  }
};

class LayoutFinder {
 public:
  LayoutFinder(const Sample& sample, const LayoutRequest& request)
      : sample_(sample), request_(request), references_(References(request)) {}

  // The sample must have a row.
  Attempt Find() const {
    const SourceRow& first = sample_.rows.front();
    if (request_.header_line == 0) return WithoutHeader(first);
    if (request_.header_line) return WithHeader(first);
    const auto is_number = [](const std::string& text) { return IndexOfNumber(text).has_value(); };
    return std::ranges::all_of(references_, is_number) ? FindByNumbers() : FindByNames();
  }

 private:
  Attempt FindByNames() const {
    std::optional<Attempt> best;
    for (const SourceRow& row : sample_.rows) {
      Attempt attempt = WithHeader(row);
      if (attempt.columns_found == references_.size()) return attempt;
      if (!best || attempt.Beats(*best)) best = std::move(attempt);
    }
    return *best;
  }

  // The first row that has a member and its scores is the header if words stand for the scores.
  Attempt FindByNumbers() const {
    const auto has_fields = [](const SourceRow& row) { return row.size() > 1 || row.misquoted(); };
    const auto start = std::ranges::find_if(sample_.rows, has_fields);
    for (const SourceRow& row : sample_.rows) {
      bool filled = !row[*IndexOfNumber(request_.member)].empty();
      bool words = true;
      for (const std::string& reference : request_.scores) {
        const std::string_view cell = row[*IndexOfNumber(reference)];
        filled = filled && !cell.empty();
        words = words && ResemblesHeading(cell);
      }
      if (filled && words) return WithHeader(row, /*by_number=*/true);
      if (filled) break;
    }
    return WithoutHeader(start == sample_.rows.end() ? sample_.rows.front() : *start);
  }

  // As opposed to a score, a misspelt score, or a word for a missing one.
  static bool ResemblesHeading(std::string_view cell) {
    if (cell.empty() || IsNumeric(cell) || cell.find_first_of("0123456789+-#\\") == 0) return false;
    const std::string word = FoldName(cell);
    return std::ranges::none_of(
        std::initializer_list<std::string_view>{"na", "n/a", "nan", "null", "none", "dnf", "dns",
                                                "e", "even"},
        [&](std::string_view missing) { return word == missing; });
  }

  Attempt WithHeader(const SourceRow& row, bool by_number = false) const {
    const Header header(row);
    return Resolve({.separator = sample_.separator,
                    .header_line = row.line(),
                    .first_line = row.line() + 1,
                    .width = row.size(),
                    .exported = IsExportHeader(header.headings())},
                   header, by_number);
  }

  Attempt WithoutHeader(const SourceRow& first) const {
    std::map<std::size_t, std::size_t> rows_of_width;
    for (const SourceRow& row : sample_.rows) {
      if (row.line() >= first.line() && row.size() > 1) ++rows_of_width[row.size()];
    }
    const auto usual = std::ranges::max_element(
        rows_of_width, [](const auto& a, const auto& b) { return a.second < b.second; });
    return Resolve({.separator = sample_.separator,
                    .first_line = request_.header_line ? 1 : first.line(),
                    .width = usual == rows_of_width.end() ? 1 : usual->first},
                   Header(), /*by_number=*/true);
  }

  Attempt Resolve(Layout layout, const Header& header, bool by_number) const {
    Status failure;
    std::size_t found = 0;
    for (std::size_t i = 0; i < references_.size(); ++i) {
      const bool score = i >= 1 && i <= request_.scores.size();
      const std::string& reference = references_[i];
      std::vector<std::size_t> named;
      if (!by_number) named = header.Named(reference, score);
      if (score) named = PairedInOrder(std::move(named), i - 1);
      const std::size_t index =
          named.empty() ? IndexOfNumber(reference).value_or(layout.width) : named.front();
      if (index >= layout.width) {
        if (failure.ok()) failure = NoSuchColumn(reference, layout, header);
        continue;
      }
      ++found;
      if (named.size() > 1) failure = RepeatedHeading(reference, layout, named);
      SourceColumn column = {index, layout.header_line != 0 ? header.headings()[index] : "",
                             named.empty()};
      if (i == 0) layout.member = column;
      const bool filter = i <= request_.scores.size() + request_.filters.size();
      if (i > 0)
        (score ? layout.scores : (filter ? layout.filters : layout.texts))
            .push_back(std::move(column));
    }
    if (!failure.ok()) return {failure, found, layout.width};
    const auto has_scores = [&](const SourceRow& row) {
      return std::ranges::all_of(
          layout.scores, [&](const SourceColumn& column) { return IsNumeric(row[column.index]); });
    };
    return {layout, found,
            static_cast<std::size_t>(std::ranges::count_if(sample_.rows, has_scores))};
  }

  // A board's columns may share a name. As many --score flags as such headings take one each.
  std::vector<std::size_t> PairedInOrder(std::vector<std::size_t> named, std::size_t score) const {
    const std::vector<std::string>& scores = request_.scores;
    if (std::ssize(named) != std::ranges::count(scores, scores[score])) return named;
    return {named[std::count(scores.data(), &scores[score], scores[score])]};
  }

  static Status RepeatedHeading(const std::string& name, const Layout& layout,
                                const std::vector<std::size_t>& named) {
    return Invalid("line " + std::to_string(layout.header_line) + ": columns " +
                   std::to_string(named[0] + 1) + " and " + std::to_string(named[1] + 1) +
                   " are both named " + Quote(name) + "; give the one you mean by its number");
  }

  Status NoSuchColumn(const std::string& name, const Layout& layout, const Header& header) const {
    if (!sample_.status.ok() && layout.width == 1) return sample_.status;
    const std::string start = "there is no column " + Quote(name) + ": ";
    constexpr std::size_t kShown = 30;
    std::vector<std::string> shown;
    for (const std::string& heading : header.headings()) {
      if (shown.size() < kShown) shown.push_back(Quote(heading));
    }
    if (header.headings().size() > kShown) shown.emplace_back("...");
    const auto garbled = [](const SourceRow& row) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (!IsUtf8(row[i]) || row[i].find('\0') != std::string_view::npos) return true;
      }
      return false;
    };
    if (std::ranges::any_of(sample_.rows, garbled)) {
      return Invalid(start + "the file is not UTF-8 text. Save it as CSV, or name its encoding, " +
                     "as in --encoding UTF-16 or --encoding WINDOWS-1252");
    }
    if (layout.header_line == 0) {
      return Invalid(start + "the rows have " + Counted(layout.width, "field") +
                     ", numbered from 1");
    }
    return Invalid(start + "line " + std::to_string(layout.header_line) + " has " +
                   Join(shown, ", ") + ". If the file has no header, give columns by number");
  }

  const Sample& sample_;
  const LayoutRequest& request_;
  std::vector<std::string> references_;
};

}  // namespace

std::string SourceColumn::Label() const {
  return "column " + (heading.empty() ? std::to_string(index + 1) : Quote(heading));
}

std::string Layout::Decode(std::string_view cell) const {
  return is_json() ? Unescape(cell) : DecodeCell(cell);
}

Result<Layout> FindLayout(std::istream& stream, const LayoutRequest& request) {
  // On a tie the earlier wins: `ana;12,5` has a decimal comma, not a semicolon in a name.
  const std::string separators = request.separator ? std::string(1, *request.separator) : "\t;,";
  const uint64_t header_line = request.header_line.value_or(0);
  Attempt best = {Invalid(header_line == 0
                              ? "the file is empty"
                              : "no row starts on --header-line " + std::to_string(header_line))};
  for (const char separator : separators) {
    const Sample sample = ReadSample(stream, separator, header_line);
    if (sample.status.code() == Code::kIoError) return sample.status;
    if (sample.rows.empty() || (header_line != 0 && sample.rows.front().line() != header_line)) {
      if (!sample.status.ok() && best.support <= 1 && !best.layout.ok()) best = {sample.status};
      continue;
    }
    Attempt attempt = LayoutFinder(sample, request).Find();
    if (attempt.Beats(best)) best = std::move(attempt);
  }
  return best.layout;
}

}  // namespace ladder::cli
