// What a request returns. Nothing here is escaped or laid out: that is each front's job.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "ladder/board.h"

namespace ladder::service {

struct Datum {
  enum Kind : uint8_t {
    kAbsent,  // A front leaves such a field out.
    kNull,
    kFlag,
    kInteger,
    kNumber,  // `text` has its exact digits, which a double may not keep.
    kText,    // Any bytes.
    kScore,   // `text` is as FormatScore gives it, and each column is an item.
    kList,
    kRecord,  // Each item has one of the `names`.
  };

  Datum() = default;
  Datum(Kind of, std::string content = {}) : kind(of), text(std::move(content)) {}
  Datum(std::string bytes) : Datum(kText, std::move(bytes)) {}
  Datum(const char* bytes) : Datum(kText, bytes) {}
  template <std::integral T>
  Datum(T number)
      : kind(std::same_as<T, bool> ? kFlag : kInteger), integer(static_cast<int64_t>(number)) {}

  // A record's field, which is absent if there is none.
  const Datum& operator[](std::string_view name) const;
  // As people read it. A list has spaces between its items.
  std::string ToText() const;

  Kind kind = kAbsent;
  bool is_tally = false;  // An integer that is a score, and so may have any size.
  int64_t integer = 0;
  std::string text;
  std::vector<Datum> items;
  std::vector<std::string> names;
};

using Row = std::vector<Datum>;

Datum Record(std::vector<std::string> names, Row values);
Datum Record(std::initializer_list<std::pair<std::string, Datum>> fields);
// Null for a score with no columns.
Datum ScoreDatum(const std::vector<Column>& columns, const Score& score);
inline Datum UnlessEmpty(std::string text) { return text.empty() ? Datum() : std::move(text); }

template <typename Item, typename Convert = std::identity>
Datum List(const std::vector<Item>& items, const Convert& convert = {}) {
  Datum list(Datum::kList);
  for (const Item& item : items) list.items.emplace_back(convert(item));
  return list;
}

// These two give their rows one at a time until `visit` returns false, so they may have any size.
// `for_each` may read the store and throw Failure, but only in a request with Access::kRead.
struct Table {
  using Visit = std::function<bool(const Row&)>;

  std::vector<std::string> headings;
  std::function<void(const Visit& visit)> for_each;
};

struct Standings {
  // `extra` has a value for each of `extra_names`.
  using Visit = std::function<bool(const Standing& row, const Row& extra)>;

  BoardView board;
  std::function<void(const Visit& visit)> for_each;
  std::vector<std::string> extra_names{};
  // How many of those a format with fixed columns shows, so that its readers get no new column.
  std::size_t extra_columns = SIZE_MAX;
  bool single = false;  // It is one standing, and not a list.
  // For a format with fixed columns, which of the LiveFields its rows can have.
  enum class Of : uint8_t { kScan, kBoard, kCohort, kGroup } of = Of::kScan;
  bool with_profiles = false;
};

// What only some boards' rows have. Each is absent where a row lacks it, and there are none at all
// for a row that lacks every one.
const std::vector<std::string>& LiveFieldNames();
Row LiveFields(const BoardOptions& board, const Standing& row);

// For a standing that is a part of a record.
Datum StandingRecord(const BoardOptions& board, const Standing& row);

Table TableOf(std::vector<std::string> headings, std::vector<Row> rows);

// The values are the command line's exit statuses.
enum class Verdict : uint8_t {
  kDone = 0,
  kNo = 1,  // The request worked and the answer is no: the member isn't ranked, say.
  kFailed = 2,
};

struct Reply {
  std::variant<Datum, Table, Standings> value{};
  std::string summary{};  // A sentence that people get in place of a record.
  Verdict verdict = Verdict::kDone;
  std::vector<std::string> notes{};  // Remarks for people.
  // What a format with fixed columns shows in place of a record that holds lists of standings.
  std::optional<Standings> flat{};
};

// The answer "no", with its reason.
inline Reply No(std::string note) { return {.verdict = Verdict::kNo, .notes = {std::move(note)}}; }

}  // namespace ladder::service
