// Score values as text. Integer columns never pass through a double, so they are exact.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "ladder/score.h"

namespace ladder {
namespace {

constexpr int kTimePlaces = 3;
constexpr uint64_t kSecond = 1000;
constexpr uint64_t kMinute = 60 * kSecond;
constexpr uint64_t kHour = 60 * kMinute;

enum class Fault : uint8_t { kNone, kSyntax, kTooPrecise, kOutOfRange };

// The size of an integer value, apart from its sign.
struct Magnitude {
  uint64_t units = 0;
  Fault fault = Fault::kNone;

  void MultiplyAdd(uint64_t factor, uint64_t addend) {
    if (__builtin_mul_overflow(units, factor, &units) ||
        __builtin_add_overflow(units, addend, &units)) {
      fault = Fault::kOutOfRange;
    }
  }
};

// Removes a leading sign, and tells whether it was a minus.
bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

bool TakeAnyOf(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view TakeDigits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

std::optional<int64_t> TakeExponent(std::string_view& text) {
  if (!TakeAnyOf(text, "eE")) return 0;
  const bool negative = TakeSign(text);
  const std::string_view digits = TakeDigits(text);
  if (digits.empty()) return std::nullopt;
  constexpr int64_t kBeyondAnyText = int64_t{1} << 56;
  int64_t exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + digit - '0', kBeyondAnyText);
  return negative ? -exponent : exponent;
}

// Unsigned decimal text, in units of 10^-places.
Magnitude ParseFixed(std::string_view text, int places) {
  const std::string_view whole = TakeDigits(text);
  const std::string_view fraction = TakeAnyOf(text, ".") ? TakeDigits(text) : std::string_view();
  const std::optional<int64_t> exponent = TakeExponent(text);
  if ((whole.empty() && fraction.empty()) || !exponent || !text.empty()) {
    return {.fault = Fault::kSyntax};
  }
  Magnitude result;
  int64_t digits_to_unit = static_cast<int64_t>(whole.size()) + *exponent + places;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (digits_to_unit-- > 0) {
        result.MultiplyAdd(10, static_cast<uint64_t>(digit - '0'));
      } else if (digit != '0') {
        result.fault = Fault::kTooPrecise;
      }
      if (result.fault != Fault::kNone) return result;
    }
  }
  while (digits_to_unit-- > 0 && result.units != 0 && result.fault == Fault::kNone) {
    result.MultiplyAdd(10, 0);
  }
  return result;
}

// Unsigned [[h:]m:]s[.fff], in milliseconds. Only the first part may reach 60.
Magnitude ParseTime(std::string_view text) {
  const auto colons = std::ranges::count(text, ':');
  if (colons > 2 || text.find_first_not_of("0123456789:.") != std::string_view::npos) {
    return {.fault = Fault::kSyntax};
  }
  if (colons == 0) return ParseFixed(text, kTimePlaces);

  Magnitude total;
  for (int part = 0; part < colons; ++part) {
    const Magnitude count = ParseFixed(TakeDigits(text), 0);
    if (count.fault != Fault::kNone) return count;
    if (!TakeAnyOf(text, ":") || (part > 0 && count.units >= 60)) return {.fault = Fault::kSyntax};
    total.MultiplyAdd(60, count.units);
  }
  const Magnitude seconds = ParseFixed(text, kTimePlaces);
  if (seconds.fault != Fault::kNone) return seconds;
  if (text.starts_with('.') || seconds.units >= kMinute) return {.fault = Fault::kSyntax};
  total.MultiplyAdd(kMinute, seconds.units);
  return total;
}

// Quotes the start of the text, in printable ASCII.
Status Refuse(std::string_view text, std::string_view reason) {
  constexpr std::size_t kShown = 64;
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string message = "\"";
  for (const char character : text.substr(0, kShown)) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte >= ' ' && byte <= '~') {
      message += character;
    } else {
      message += {'\\', 'x', kHex[byte / 16], kHex[byte % 16]};
    }
  }
  message += text.size() > kShown ? "...\" " : "\" ";
  return {Code::kInvalidArgument, message.append(reason)};
}

int Places(const Column& column) {
  return column.type == ColumnType::kDecimal ? std::clamp(column.decimals, 0, kMaxDecimals) : 0;
}

std::string Explain(Fault fault, const Column& column) {
  const bool time = column.type == ColumnType::kTime;
  if (fault == Fault::kSyntax) return time ? "is not a time such as 1:27.452" : "is not a number";
  if (fault == Fault::kOutOfRange) return "is out of the column's range";
  if (time) return "is finer than a millisecond";
  if (Places(column) == 0) return "is not a whole number";
  return "has more decimal places than the column's " + std::to_string(Places(column));
}

Result<Value> ParseInteger(const Column& column, std::string_view text) {
  std::string_view rest = text;
  const bool negative = TakeSign(rest);
  Magnitude size =
      column.type == ColumnType::kTime ? ParseTime(rest) : ParseFixed(rest, Places(column));
  const uint64_t largest = uint64_t{std::numeric_limits<int64_t>::max()} + (negative ? 1 : 0);
  if (size.fault == Fault::kNone && size.units > largest) size.fault = Fault::kOutOfRange;
  if (size.fault != Fault::kNone) return Refuse(text, Explain(size.fault, column));
  return Value(static_cast<int64_t>(negative ? 0 - size.units : size.units));
}

// A board refuses an int64 that a double column would round, and so its text is refused too.
bool IsRoundedInteger(std::string_view digits, double number) {
  constexpr double kAllExactBelow = 0x1p53;
  if (number < kAllExactBelow || number > 0x1p63) return false;
  uint64_t integer = 0;
  const char* end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, integer).ptr == end &&
         integer != static_cast<uint64_t>(number);
}

Result<Value> ParseDouble(std::string_view text) {
  std::string_view rest = text;
  const bool negative = TakeSign(rest);
  double number = 0;
  const char* end = rest.data() + rest.size();
  const auto [stop, error] = std::from_chars(rest.data(), end, number);
  if (error == std::errc::invalid_argument || stop != end || rest.starts_with('-') ||
      std::isnan(number)) {
    return Refuse(text, "is not a number");
  }
  if (error != std::errc()) return Refuse(text, "is out of the column's range");
  if (IsRoundedInteger(rest, number)) return Refuse(text, "would be rounded in a float column");
  return Value(negative && number != 0 ? -number : number);
}

std::string Padded(uint64_t number, int width) {
  const std::string digits = std::to_string(number);
  const auto size = static_cast<std::size_t>(width);
  return std::string(size - std::min(size, digits.size()), '0') + digits;
}

std::string FormatFixed(uint64_t units, int places) {
  std::string text = Padded(units, places + 1);
  if (places > 0) text.insert(text.end() - places, '.');
  return text;
}

std::string FormatTime(uint64_t milliseconds) {
  if (milliseconds < kMinute) return FormatFixed(milliseconds, kTimePlaces);
  const uint64_t minutes = milliseconds % kHour / kMinute;
  const std::string lead = milliseconds < kHour
                               ? std::to_string(minutes)
                               : std::to_string(milliseconds / kHour) + ':' + Padded(minutes, 2);
  return lead + ':' + Padded(milliseconds % kMinute / kSecond, 2) + '.' +
         Padded(milliseconds % kSecond, kTimePlaces);
}

std::string FormatDouble(double number) {
  if (number == 0) return "0";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace

Result<Value> ParseValue(const Column& column, std::string_view text) {
  return column.type == ColumnType::kDouble ? ParseDouble(text) : ParseInteger(column, text);
}

std::string FormatValue(const Column& column, Value value) {
  if (column.type == ColumnType::kDouble) return FormatDouble(value.AsDouble());
  const int64_t raw = value.AsInt();
  const uint64_t units = raw < 0 ? 0 - static_cast<uint64_t>(raw) : static_cast<uint64_t>(raw);
  std::string text =
      column.type == ColumnType::kTime ? FormatTime(units) : FormatFixed(units, Places(column));
  if (raw < 0) text.insert(text.begin(), '-');
  return text;
}

}  // namespace ladder
