#include "cli/import/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <system_error>
#include <utility>

#include "cli/text.h"

namespace ladder::cli {
namespace {

bool IsDigit(char character) { return character >= '0' && character <= '9'; }

bool MoveAnyOf(std::string_view& text, std::string_view characters, std::string& plain) {
  if (text.empty() || std::ranges::find(characters, text[0]) == characters.end()) return false;
  plain += text[0];
  text.remove_prefix(1);
  return true;
}

std::size_t MoveDigits(std::string_view& text, std::string& plain) {
  std::size_t count = 0;
  while (count < text.size() && IsDigit(text[count])) plain += text[count++];
  text.remove_prefix(count);
  return count;
}

// The groups after the first: threes, or twos and a last three, as in India's 12,34,567.
bool MoveGroups(std::string_view& text, std::size_t first_digits, std::string& plain) {
  const char separator = text[0];
  std::size_t inner_digits = 0;
  while (true) {
    text.remove_prefix(1);
    const std::size_t digits = MoveDigits(text, plain);
    if (!text.starts_with(separator)) {
      return digits == 3 && first_digits <= (inner_digits == 2 ? 2 : 3);
    }
    if (inner_digits == 0) inner_digits = digits;
    if (digits != inner_digits || (digits != 3 && (digits != 2 || separator != ','))) return false;
  }
}

bool MoveTimeParts(std::string_view text, std::string& plain) {
  while (MoveAnyOf(text, ":", plain)) {
    if (MoveDigits(text, plain) == 0) return false;
  }
  if (MoveAnyOf(text, ".,", plain)) plain.back() = '.';
  MoveDigits(text, plain);
  return text.empty();
}

bool NormalizeAscii(std::string_view text, Mark mark, std::string& plain) {
  plain.clear();
  MoveAnyOf(text, "+-", plain);
  const bool leading_zero = text.starts_with('0');
  std::size_t digits = MoveDigits(text, plain);
  if (text.empty()) return digits > 0;
  if (text[0] == ':') return digits > 0 && MoveTimeParts(text, plain);
  if (digits == 0 && (text[0] == 'i' || text[0] == 'I')) {
    const std::string word = FoldName(text);
    plain += "inf";
    return word == "inf" || word == "infinity";
  }

  const bool point = mark == Mark::kPoint;
  const bool grouped = text[0] == (point ? ',' : '.') || text[0] == ' ' || text[0] == '\'';
  if (grouped && (digits == 0 || leading_zero || !MoveGroups(text, digits, plain))) return false;
  if (MoveAnyOf(text, point ? "." : ",", plain)) {
    plain.back() = '.';
    digits += MoveDigits(text, plain);
  }
  if (!grouped && MoveAnyOf(text, "eE", plain)) {
    plain.back() = 'e';
    MoveAnyOf(text, "+-", plain);
    if (MoveDigits(text, plain) == 0) return false;
  }
  return digits > 0 && text.empty();
}

// A finite number as 0.DIGITS times 10^magnitude, with no zero at either end of the digits.
struct Significand {
  std::string digits;
  int magnitude = 0;
  int written_places = 0;

  bool SameValue(const Significand& other) const {
    return digits == other.digits && magnitude == other.magnitude;
  }
};

Significand SplitNumber(std::string_view plain) {
  Significand number;
  bool in_fraction = false;
  std::size_t at = 0;
  for (; at < plain.size() && plain[at] != 'e'; ++at) {
    in_fraction |= plain[at] == '.';
    if (!IsDigit(plain[at])) continue;
    if (plain[at] != '0' || !number.digits.empty()) number.digits += plain[at];
    if (in_fraction) ++number.written_places;
  }
  number.magnitude = static_cast<int>(number.digits.size()) - number.written_places;
  while (number.digits.ends_with('0')) number.digits.pop_back();
  if (at < plain.size()) {
    constexpr int kBeyondAnyRow = 100'000'000;
    int exponent = 0;
    for (const char digit : plain.substr(at)) {
      if (IsDigit(digit)) exponent = std::min(exponent * 10 + digit - '0', kBeyondAnyRow);
    }
    number.magnitude += plain[at + 1] == '-' ? -exponent : exponent;
    number.written_places = 0;  // The zeros of 1.500000E+03 are only padding.
  }
  return number;
}

}  // namespace

std::string ToAsciiForms(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 11> kForms = {{{"\u2212", '-'},
                                                                         {"\u2013", '-'},
                                                                         {"\u00a0", ' '},
                                                                         {"\u202f", ' '},
                                                                         {"\u2009", ' '},
                                                                         {"\u2007", ' '},
                                                                         {"\u2019", '\''},
                                                                         {"\u02bc", '\''},
                                                                         {"\u2032", '\''},
                                                                         {"\u2033", '"'},
                                                                         {"\u201d", '"'}}};
  constexpr std::string_view kFullWidthLead = "\xef\xbc";  // U+FF00 to U+FF3F: ASCII from space on.
  std::string ascii;
  while (!text.empty()) {
    const auto* form = std::ranges::find_if(
        kForms, [&](const auto& pair) { return text.starts_with(pair.first); });
    if (form != kForms.end()) {
      ascii += form->second;
      text.remove_prefix(form->first.size());
    } else if (text.size() >= 3 && text.starts_with(kFullWidthLead) && (text[2] & 0xc0) == 0x80) {
      ascii += static_cast<char>(' ' + (text[2] & 0x3f));
      text.remove_prefix(3);
    } else {
      ascii += text[0];
      text.remove_prefix(1);
    }
  }
  return ascii;
}

bool NormalizeNumber(std::string_view cell, Mark mark, std::string& plain) {
  if (NormalizeAscii(cell, mark, plain)) return true;
  const std::string_view trimmed = Trim(cell);
  if (trimmed.size() == cell.size() && IsAscii(cell)) return false;
  return NormalizeAscii(ToAsciiForms(trimmed), mark, plain);
}

long double RoughValue(std::string_view plain) {
  const bool negative = plain.starts_with('-');
  if (negative || plain.starts_with('+')) plain.remove_prefix(1);
  long double total = 0;
  while (!plain.empty()) {
    const std::string_view part = plain.substr(0, plain.find(':'));
    uint64_t whole = 0;
    double number = 0;
    const auto [end, error] = std::from_chars(part.begin(), part.end(), whole);
    const bool is_whole = error == std::errc() && end == part.end();
    if (!is_whole) std::from_chars(part.begin(), part.end(), number);
    total = total * 60 + (is_whole ? static_cast<long double>(whole) : number);
    plain.remove_prefix(std::min(part.size() + 1, plain.size()));
  }
  return negative ? -total : total;
}

std::optional<int> CutToPlaces(std::string& plain, int places) {
  const std::size_t point = plain.find('.');
  if (point == std::string::npos || plain.find('e') != std::string::npos) return std::nullopt;
  const std::size_t end = point + 1 + places;
  if (plain.find_first_not_of('0', end) == std::string::npos) return std::nullopt;
  const int away_from_zero = plain[0] == '-' ? -1 : 1;
  const int carry = plain[end] >= '5' ? away_from_zero : 0;
  plain.resize(end);
  if (places == 0) plain += '0';
  return carry;
}

void Precision::Include(const Precision& other) {
  places = std::max(places, other.places);
  written_places = std::max(written_places, other.written_places);
  most_places = std::min(most_places, other.most_places);
}

Precision MeasurePrecision(std::string_view plain) {
  if (plain.ends_with("inf")) return {.most_places = -1};
  const Significand number = SplitNumber(plain);
  if (number.digits.empty()) return {.written_places = number.written_places};
  const std::string_view limit = plain[0] == '-' ? "9223372036854775808" : "9223372036854775807";
  const int most_digits = static_cast<int>(limit.size()) - (number.digits > limit ? 1 : 0);
  const int places = std::max(0, static_cast<int>(number.digits.size()) - number.magnitude);
  return {places, std::max(places, number.written_places),
          std::min(kMaxDecimals, most_digits - number.magnitude)};
}

bool FitsDouble(std::string_view plain) {
  if (plain.ends_with("inf")) return true;
  const Significand written = SplitNumber(plain);
  const auto digits = static_cast<int>(written.digits.size());
  if (digits == 0) return true;
  if (digits <= std::numeric_limits<double>::digits10 && std::abs(written.magnitude) < 300) {
    return true;
  }
  double number = 0;
  if (plain.starts_with('+')) plain.remove_prefix(1);
  if (std::from_chars(plain.data(), plain.data() + plain.size(), number).ec != std::errc()) {
    return false;
  }
  // Programs print a double either in its shortest form or to a chosen number of digits.
  std::string text(written.digits.size() + 32, '\0');
  const auto prints_as_written = [&](auto... precision) {
    const auto [end, error] = std::to_chars(text.data(), text.data() + text.size(), number,
                                            std::chars_format::scientific, precision...);
    return error == std::errc() && SplitNumber({text.data(), end}).SameValue(written);
  };
  return prints_as_written() || prints_as_written(digits - 1);
}

}  // namespace ladder::cli
