#include "resp/scale.h"

#include <limits>
#include <numeric>

#include "resp/errors.h"

namespace ladder::resp {
namespace {

std::size_t SignificantDigits(std::string_view text) {
  text = text.substr(0, text.find_first_of("eE"));
  const std::size_t first = text.find_first_of("123456789");
  if (first == text.npos) return 0;
  text = text.substr(first, text.find_last_of("123456789") + 1 - first);
  return text.size() - (text.find('.') != text.npos ? 1 : 0);
}

}  // namespace

bool Interval::Contains(double number) const {
  return (min.exclusive ? number > min.value : number >= min.value) &&
         (max.exclusive ? number < max.value : number <= max.value);
}

Scale::Scale(const BoardOptions& board) {
  if (board.columns.size() != 1) {
    throw Refusal{"WRONGTYPE this board has " + std::to_string(board.columns.size()) +
                  " score columns and a sorted set has one; the LADDER.* commands can read it"};
  }
  const Column& column = board.columns.front();
  high_first_ = column.order == Order::kHighFirst;
  if (column.type == ColumnType::kDouble) return;
  places_ = column.type == ColumnType::kTime ? 3 : column.decimals;
  for (int place = 0; place < *places_; ++place) unit_ *= 10;
}

Column Scale::AsDecimal() const {
  return {.type = *places_ > 0 ? ColumnType::kDecimal : ColumnType::kInt64, .decimals = *places_};
}

double Scale::Nearest(int64_t raw) const { return static_cast<double>(raw) / unit_; }

bool Scale::Fits(int64_t raw) const {
  constexpr int64_t kFifteenDigits = 1'000'000'000'000'000;
  if (raw > -kFifteenDigits && raw < kFifteenDigits) return true;
  const Result<Value> back = ParseValue(AsDecimal(), DoubleText(Nearest(raw)).view());
  return back.ok() && back->AsInt() == raw;
}

double Scale::ToDouble(const Score& score) const {
  if (is_double()) return score[0].AsDouble();
  if (!Fits(score[0].AsInt())) {
    Refuse("the score " + FormatValue(AsDecimal(), score[0]) +
           " has more digits than a double keeps; LADDER.FIND gives it exactly");
  }
  return Nearest(score[0].AsInt());
}

Score Scale::FromText(std::string_view text, double number) const {
  if (is_double()) return number;
  const Result<Value> exact = ParseValue(AsDecimal(), text);
  if (exact.ok()) {
    if (Fits(exact->AsInt())) return *exact;
    Refuse("the score " + FormatValue(AsDecimal(), *exact) +
           " has more digits than a double keeps");
  }
  // Some clients print a double with 17 digits, so that 0.1 comes as 0.10000000000000001.
  const Result<Value> shortest = ParseValue(AsDecimal(), DoubleText(number).view());
  if (!shortest.ok() || *places_ == 0 ||
      SignificantDigits(text) > std::numeric_limits<double>::max_digits10) {
    Refuse("this board cannot hold the score: " + exact.status().message());
  }
  return *shortest;
}

std::string Scale::ToText(const Score& score) const {
  if (!is_double() && !Fits(score[0].AsInt())) return FormatValue(AsDecimal(), score[0]);
  return std::string(DoubleText(ToDouble(score)).view());
}

std::optional<int64_t> Scale::FirstAbove(double number, bool or_equal) const {
  const auto above = [&](int64_t raw) {
    return or_equal ? Nearest(raw) >= number : Nearest(raw) > number;
  };
  int64_t low = std::numeric_limits<int64_t>::min();
  int64_t high = std::numeric_limits<int64_t>::max();
  if (!above(high)) return std::nullopt;
  while (low < high) {
    const int64_t middle = std::midpoint(low, high);
    if (above(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

std::optional<ScoreRange> Scale::RangeOf(const Interval& interval) const {
  const auto& [min, max] = interval;
  if (min.value > max.value) return std::nullopt;
  if (is_double()) {
    return high_first_ ? ScoreRange{max.value, min.value, max.exclusive, min.exclusive}
                       : ScoreRange{min.value, max.value, min.exclusive, max.exclusive};
  }
  const std::optional<int64_t> first = FirstAbove(min.value, !min.exclusive);
  const std::optional<int64_t> past = FirstAbove(max.value, max.exclusive);
  if (!first || (past && *past <= *first)) return std::nullopt;
  const int64_t last = past ? *past - 1 : std::numeric_limits<int64_t>::max();
  return high_first_ ? ScoreRange{last, *first} : ScoreRange{*first, last};
}

}  // namespace ladder::resp
