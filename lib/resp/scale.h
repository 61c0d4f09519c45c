// A board's scores as a Redis client sees them: doubles in displayed units, such as 12.5 for a
// decimal or seconds for a time, that ascend whichever way the board is ordered.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ladder/score.h"
#include "resp/numbers.h"

namespace ladder::resp {

struct Interval {
  Bound min;
  Bound max;

  bool Contains(double number) const;
};

// Members between two ends, each "-", "+", "[member" or "(member".
struct NameInterval {
  std::string_view min;
  std::string_view max;

  bool Precedes(std::string_view member) const {
    return max == "-" ||
           (max != "+" && (max[0] == '(' ? member >= max.substr(1) : member > max.substr(1)));
  }
  bool Follows(std::string_view member) const {
    return min == "+" ||
           (min != "-" && (min[0] == '(' ? member <= min.substr(1) : member < min.substr(1)));
  }
};

// Nothing is ever rounded: what would be is a Refusal.
class Scale {
 public:
  Scale() = default;
  // Refuses a board with several columns.
  explicit Scale(const BoardOptions& board);

  bool high_first() const { return high_first_; }
  bool is_double() const { return !places_; }

  double ToDouble(const Score& score) const;
  // `number` is what ParseDouble made of `text`.
  Score FromText(std::string_view text, double number) const;
  // Exact, even where a double is not.
  std::string ToText(const Score& score) const;
  // Nullopt if no score can lie in it.
  std::optional<ScoreRange> RangeOf(const Interval& interval) const;

 private:
  Column AsDecimal() const;
  double Nearest(int64_t raw) const;
  bool Fits(int64_t raw) const;
  // The lowest raw value that is above the number, or also equal to it.
  std::optional<int64_t> FirstAbove(double number, bool or_equal) const;

  bool high_first_ = true;
  std::optional<int> places_;  // Decimal places of an int64 column.
  double unit_ = 1;            // Ten to that power.
};

}  // namespace ladder::resp
