#include "cli/import/cell_forms.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cli/text.h"
#include "service/number.h"

namespace ladder::cli {
namespace {

// Where one ends with another, the longer comes first. There is no k, m or M: those may multiply.
constexpr auto kUnits = std::to_array<std::string_view>(
    {"%",   "US$", "NZ$", "HK$", "AU$", "CA$", "R$",  "A$",  "C$",  "S$",  "$",   "€",
     "£",   "¥",   "￥",  "₩",   "₹",   "₽", "₺",   "₪",   "₫",   "₴",   "₦",   "₱",
     "฿",   "¢",   "円",  "元",  "zł",  "Kč",  "kr.", "kr",  "USD", "EUR", "GBP", "JPY",
     "CHF", "CAD", "AUD", "NZD", "CNY", "KRW", "INR", "BRL", "SEK", "NOK", "DKK", "PLN"});

// Those that decimals hold exactly.
constexpr auto kFractions =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"½", ".5"},
                                                                  {"¼", ".25"},
                                                                  {"¾", ".75"},
                                                                  {"⅛", ".125"},
                                                                  {"⅜", ".375"},
                                                                  {"⅝", ".625"},
                                                                  {"⅞", ".875"},
                                                                  {"⅕", ".2"},
                                                                  {"⅖", ".4"},
                                                                  {"⅗", ".6"},
                                                                  {"⅘", ".8"},
                                                                  {" 1/2", ".5"},
                                                                  {" 1/4", ".25"},
                                                                  {" 3/4", ".75"}});

// In milliseconds.
constexpr auto kTimeUnits =
    std::to_array<std::pair<std::string_view, uint64_t>>({{"d", 86'400'000},
                                                          {"day", 86'400'000},
                                                          {"h", 3'600'000},
                                                          {"hr", 3'600'000},
                                                          {"hour", 3'600'000},
                                                          {"m", 60'000},
                                                          {"mn", 60'000},
                                                          {"min", 60'000},
                                                          {"minute", 60'000},
                                                          {"'", 60'000},
                                                          {"s", 1000},
                                                          {"sec", 1000},
                                                          {"second", 1000},
                                                          {"''", 1000},
                                                          {"\"", 1000},
                                                          {"ms", 1}});

std::string_view TakeRun(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

std::string_view TakeDigits(std::string_view& text) { return TakeRun(text, "0123456789"); }

std::string TakeSign(std::string_view& text) {
  std::string sign(text.substr(0, text.starts_with('+') || text.starts_with('-') ? 1 : 0));
  text = Trim(text.substr(sign.size()));
  return sign;
}

std::string TwoDigits(uint64_t number) { return std::to_string(100 + number).substr(1); }

// Each form gets the cell without spaces at its ends, and after ToAsciiForms.

// + 5.2
bool SpacedSign(std::string_view text, Mark mark, Cell& cell) {
  const std::string sign = TakeSign(text);
  return NormalizeNumber(sign + std::string(text), mark, cell.plain);
}

// 10½, ½, 10 1/2
bool Fraction(std::string_view text, Mark mark, Cell& cell) {
  const auto* fraction = std::ranges::find_if(
      kFractions, [&](const auto& each) { return text.ends_with(each.first); });
  if (fraction == kFractions.end()) return false;
  text.remove_suffix(fraction->first.size());
  const std::string sign = TakeSign(text);
  if (!NormalizeNumber(sign + std::string(text.empty() ? "0" : text), mark, cell.plain) ||
      cell.plain.find_first_of(".:ei") != std::string::npos) {
    return false;
  }
  cell.plain += fraction->second;
  return true;
}

// 61.5%, $1,500,000, -$5, 1.250,50 €
bool WithUnit(std::string_view text, Mark mark, Cell& cell) {
  const std::string sign = TakeSign(text);
  for (const std::string_view unit : kUnits) {
    if (!text.starts_with(unit) && !text.ends_with(unit)) continue;
    const std::string_view rest =
        text.substr(text.starts_with(unit) ? unit.size() : 0, text.size() - unit.size());
    const std::string number = sign + std::string(Trim(rest));
    if (!NormalizeNumber(number, mark, cell.plain) && !Fraction(number, mark, cell)) continue;
    cell.unit = unit;
    return !IsTime(cell.plain);
  }
  return false;
}

// 1:02.0s
bool ClockInSeconds(std::string_view text, Mark mark, Cell& cell) {
  return text.ends_with('s') && SpacedSign(text.substr(0, text.size() - 1), mark, cell) &&
         IsTime(cell.plain);
}

// Zero if it is no unit of time. A part without one has the next smaller after an hour or a minute.
uint64_t SizeOfTimeUnit(std::string_view word, uint64_t last_size) {
  if (word.empty() || word == ":")
    return last_size == 3'600'000 || last_size == 60'000 ? last_size / 60 : 0;
  if (word.size() > 2 && word.ends_with('s')) word.remove_suffix(1);
  const auto* unit =
      std::ranges::find_if(kTimeUnits, [&](const auto& each) { return each.first == word; });
  return unit != kTimeUnits.end() ? unit->second : 0;
}

// 1h 02m 03.5s, 1 hour 2 minutes, 1h02:03, 80h 05' 09'', 1'23"456
bool Duration(std::string_view written, Mark /*mark*/, Cell& cell) {
  const std::string folded = FoldName(written);
  std::string_view text = folded;
  const std::string sign = TakeSign(text);
  uint64_t total = 0;
  uint64_t last_size = 0;
  std::string_view last_word;
  std::string fraction;
  while (!text.empty() && fraction.empty()) {
    const std::string_view digits = TakeDigits(text);
    if (text.empty() && (last_word == "\"" || last_word == "''")) {
      fraction = digits;
      break;
    }
    const bool has_mark = text.starts_with('.') || text.starts_with(',');
    if (has_mark) fraction = TakeDigits(text = text.substr(1));
    const std::string_view word = TakeRun(text = Trim(text), "abcdefghijklmnopqrstuvwxyz'\":");
    const uint64_t size = SizeOfTimeUnit(word, last_size);
    const auto count = service::ParseNumber<uint32_t>(digits);
    if (!count || size == 0 || (last_size > 0 && std::max(*count, 1U) * size >= last_size))
      return false;
    if (has_mark && (size != 1000 || fraction.empty())) return false;
    // 8m95 is a long jump, and 6'2" a height.
    if ((last_word == "m" && word.empty() && !has_mark) || (last_word == "'" && digits.size() != 2))
      return false;
    cell.may_be_time = last_size == 0 && (word == "m" || word == "d" || word == "'");
    total += *count * size;
    last_size = size;
    last_word = word;
    text = Trim(text);
  }
  if (last_size == 1) fraction = std::to_string(1000 + total % 1000).substr(1);
  cell.plain = sign + std::to_string(total / 3'600'000) + ':' + TwoDigits(total / 60'000 % 60) +
               ':' + TwoDigits(total / 1000 % 60) + (fraction.empty() ? "" : '.' + fraction);
  return last_size > 0 && last_word != ":" && text.empty();
}

// E, even
bool Par(std::string_view text, Mark /*mark*/, Cell& cell) {
  const std::string word = FoldName(text);
  cell.plain = "0";
  cell.may_be_time = false;
  cell.is_par = word == "e" || word == "ev" || word == "even" || word == "par";
  return cell.is_par;
}

constexpr std::array kCellForms = {SpacedSign, Fraction, WithUnit, ClockInSeconds, Duration, Par};

}  // namespace

bool ReadCell(std::string_view text, Mark mark, Cell& cell) {
  cell.unit = {};
  cell.is_par = cell.may_be_time = false;
  if (NormalizeNumber(text, mark, cell.plain)) return true;
  const std::string ascii = ToAsciiForms(Trim(text));
  // What is a number under the other mark, such as 1'234.5, has no second meaning under this one.
  if (NormalizeNumber(ascii, mark == Mark::kPoint ? Mark::kComma : Mark::kPoint, cell.plain))
    return false;
  return std::ranges::any_of(kCellForms, [&](auto form) { return form(ascii, mark, cell); });
}

bool IsNumeric(std::string_view text) {
  Cell cell;
  return (ReadCell(text, Mark::kPoint, cell) || ReadCell(text, Mark::kComma, cell)) &&
         !cell.is_par && !cell.may_be_time;
}

}  // namespace ladder::cli
