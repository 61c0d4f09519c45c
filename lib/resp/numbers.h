// Numbers as Redis 7.2 reads and writes them. The process's locale plays no part.
#pragma once

#include <array>
#include <clocale>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ladder::resp {

// The locale "C".
locale_t PlainLocale();

// Only the canonical spelling: no plus sign, leading zero or "-0".
std::optional<int64_t> ParseInteger(std::string_view text);

// A score or a weight. Never NaN, and never a number that is too large or too small for a double.
std::optional<double> ParseDouble(std::string_view text);
std::optional<long double> ParseLongDouble(std::string_view text);

// One end of a range of scores: "1.5", or "(1.5" to leave it out.
struct Bound {
  double value = 0;
  bool exclusive = false;
};
std::optional<Bound> ParseBound(std::string_view text);

// The shortest text that reads back as the same double.
class DoubleText {
 public:
  explicit DoubleText(double number);
  std::string_view view() const { return {text_.data(), size_}; }

 private:
  void Append(std::string_view part) { size_ += part.copy(text_.data() + size_, part.size()); }
  void AppendZeros(int count);
  void AppendInteger(int64_t number);
  void AppendPositive(double number);

  std::array<char, 40> text_;
  std::size_t size_ = 0;
};

}  // namespace ladder::resp
