#include "resp/numbers.h"

#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <new>
#include <string>

#include "service/number.h"

namespace ladder::resp {
namespace {

template <typename Number>
struct Scanned {
  Number value = 0;
  bool out_of_range = false;
};

// All that strtod takes, such as "+inf" and "0x10", because that is what Redis calls.
template <typename Number>
std::optional<Scanned<Number>> ScanNumber(std::string_view text) {
  Scanned<Number> scanned;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, scanned.value);
  if (error != std::errc() || stop != end) {
    const std::string terminated(text);
    char* rest = nullptr;
    errno = 0;
    if constexpr (std::same_as<Number, double>) {
      scanned.value = strtod_l(terminated.c_str(), &rest, PlainLocale());
    } else {
      scanned.value = strtold_l(terminated.c_str(), &rest, PlainLocale());
    }
    scanned.out_of_range = errno == ERANGE && (scanned.value == 0 || std::isinf(scanned.value));
    if (rest != terminated.c_str() + terminated.size()) return std::nullopt;
  }
  if (std::isnan(scanned.value)) return std::nullopt;
  return scanned;
}

template <typename Number>
std::optional<Number> ParseInRange(std::string_view text) {
  if (text.empty() || text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return std::nullopt;
  const auto scanned = ScanNumber<Number>(text);
  if (!scanned || scanned->out_of_range) return std::nullopt;
  return scanned->value;
}

}  // namespace

locale_t PlainLocale() {
  static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
  if (kPlain == nullptr) throw std::bad_alloc();
  return kPlain;
}

std::optional<int64_t> ParseInteger(std::string_view text) {
  if ((text.starts_with('0') && text.size() > 1) || text.starts_with("-0")) return std::nullopt;
  return service::ParseNumber<int64_t>(text);
}

std::optional<double> ParseDouble(std::string_view text) { return ParseInRange<double>(text); }

std::optional<long double> ParseLongDouble(std::string_view text) {
  return ParseInRange<long double>(text);
}

std::optional<Bound> ParseBound(std::string_view text) {
  const bool exclusive = text.starts_with('(');
  const auto scanned = ScanNumber<double>(text.substr(exclusive ? 1 : 0));
  if (!scanned) return std::nullopt;
  return Bound{scanned->value, exclusive};
}

DoubleText::DoubleText(double number) {
  if (std::signbit(number)) Append("-");
  number = std::fabs(number);
  if (number <= 0x1p62 && number == static_cast<double>(static_cast<int64_t>(number))) {
    AppendInteger(static_cast<int64_t>(number));
  } else if (std::isfinite(number)) {
    AppendPositive(number);
  } else {
    Append("inf");
  }
}

void DoubleText::AppendZeros(int count) {
  for (; count > 0; --count) Append("0");
}

void DoubleText::AppendInteger(int64_t number) {
  size_ =
      std::to_chars(text_.data() + size_, text_.data() + text_.size(), number).ptr - text_.data();
}

// Redis's choice between the plain and the scientific form is neither printf's nor to_chars's.
void DoubleText::AppendPositive(double number) {
  std::array<char, 32> buffer{};
  char* const start = buffer.data();
  const char* end =
      std::to_chars(start, start + buffer.size(), number, std::chars_format::scientific).ptr;
  const std::string_view scientific(start, end - start);
  const std::size_t e = scientific.find('e');
  int exponent = 0;
  std::from_chars(start + e + (scientific[e + 1] == '+' ? 2 : 1), end, exponent);
  const std::string_view first = scientific.substr(0, 1);
  const std::string_view others = e > 1 ? scientific.substr(2, e - 2) : "";
  const int last_place = exponent - static_cast<int>(others.size());

  if (last_place >= 0 && last_place <= 7) {
    Append(first);
    Append(others);
    AppendZeros(last_place);
  } else if (last_place >= 0 || (last_place <= -7 && std::abs(exponent) >= 4)) {
    Append(scientific.substr(0, e + 2));
    AppendInteger(std::abs(exponent));
  } else if (exponent < 0) {
    Append("0.");
    AppendZeros(-exponent - 1);
    Append(first);
    Append(others);
  } else {
    Append(first);
    Append(others.substr(0, exponent));
    Append(".");
    Append(others.substr(exponent));
  }
}

}  // namespace ladder::resp
