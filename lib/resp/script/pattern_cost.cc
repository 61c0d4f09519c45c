#include "resp/script/pattern_cost.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <locale>
#include <numeric>
#include <utility>
#include <vector>

namespace ladder::resp {
namespace {

using ByteSet = std::bitset<256>;

// What "%" and this byte stand for.
ByteSet EscapedBytes(unsigned char name) {
  using Kind = std::ctype_base;
  constexpr std::string_view kLetters = "acdlpsuwx";
  const std::array<Kind::mask, kLetters.size()> kinds = {Kind::alpha, Kind::cntrl, Kind::digit,
                                                         Kind::lower, Kind::punct, Kind::space,
                                                         Kind::upper, Kind::alnum, Kind::xdigit};
  const bool is_capital = name >= 'A' && name <= 'Z';
  const auto letter = static_cast<char>(is_capital ? name - 'A' + 'a' : name);
  const std::size_t kind = kLetters.find(letter);
  ByteSet bytes;
  if (kind == std::string_view::npos && letter != 'z') return bytes.set(name);
  for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
    bytes[byte] =
        letter == 'z' ? byte == 0 : (std::ctype<char>::classic_table()[byte] & kinds[kind]) != 0;
  }
  return is_capital ? ~bytes : bytes;
}

unsigned char TakeByte(std::string_view& text) {
  if (text.empty()) return 0;
  return std::exchange(text, text.substr(1))[0];
}

// Takes one byte, class or set off the pattern.
ByteSet TakeBytes(std::string_view& pattern) {
  const unsigned char first = TakeByte(pattern);
  if (first == '.') return ~ByteSet();
  if (first == '%') return EscapedBytes(TakeByte(pattern));
  if (first != '[') return ByteSet().set(first);
  const bool inverted = pattern.starts_with('^');
  if (inverted) TakeByte(pattern);
  ByteSet bytes;
  bool is_unclear = false;
  do {
    const unsigned char low = TakeByte(pattern);
    if (low == '%') {
      bytes |= EscapedBytes(TakeByte(pattern));
    } else if (pattern.starts_with("-%")) {
      // Lua takes the "%" for the end of a range, and also for an escape. All bytes covers both.
      is_unclear = true;
    } else if (pattern.size() > 1 && pattern[0] == '-' && pattern[1] != ']') {
      TakeByte(pattern);
      for (std::size_t byte = low, high = TakeByte(pattern); byte <= high; ++byte) bytes.set(byte);
    } else {
      bytes.set(low);
    }
  } while (!pattern.empty() && pattern[0] != ']');
  TakeByte(pattern);
  if (is_unclear) return ~ByteSet();
  return inverted ? ~bytes : bytes;
}

// In how many ways the matcher can arrive at each place of the subject, with the items so far.
class Ways {
 public:
  Ways(std::string_view subject, bool anchored)
      : subject_(subject), at_(subject.size() + 1, anchored ? 0 : 1) {
    at_[0] = 1;
  }

  double total() const { return std::accumulate(at_.begin(), at_.end(), 0.0); }

  void Take(const ByteSet& bytes, bool may_skip, bool repeats) {
    float arriving = 0;
    for (std::size_t i = 0; i < at_.size(); ++i) {
      const float leaving = repeats ? at_[i] + arriving : at_[i];
      at_[i] = may_skip ? at_[i] + arriving : arriving;
      arriving =
          i < subject_.size() && bytes[static_cast<unsigned char>(subject_[i])] ? leaving : 0;
    }
  }

 private:
  std::string_view subject_;
  std::vector<float> at_;
};

}  // namespace

bool MatchesWithin(std::string_view subject, std::string_view pattern, bool anchored,
                   double steps) {
  // The matcher calls itself for each item.
  constexpr std::size_t kLongestPattern = 1000;
  pattern = pattern.substr(0, pattern.find('\0'));
  const double one_pass =
      static_cast<double>(subject.size() + 1) * static_cast<double>(pattern.size() + 1);
  if (pattern.size() > kLongestPattern || one_pass > steps) return false;
  Ways ways(subject, anchored);
  for (double spent = one_pass; spent <= steps;) {
    if (pattern.empty()) return true;
    const std::size_t before = pattern.size();
    const char escaped = pattern.size() > 1 && pattern[0] == '%' ? pattern[1] : '\0';
    if (pattern[0] == '(' || pattern[0] == ')' || pattern == "$") {
      pattern.remove_prefix(1);
    } else if (escaped == 'f') {
      pattern.remove_prefix(2);
      TakeBytes(pattern);
    } else if (escaped == 'b' || (escaped >= '0' && escaped <= '9')) {
      // A balanced pair or an earlier capture, which could be of any length.
      pattern.remove_prefix(std::min<std::size_t>(escaped == 'b' ? 4 : 2, pattern.size()));
      ways.Take(~ByteSet(), true, true);
    } else {
      const ByteSet bytes = TakeBytes(pattern);
      const char count = pattern.starts_with('*') || pattern.starts_with('-') ||
                                 pattern.starts_with('+') || pattern.starts_with('?')
                             ? static_cast<char>(TakeByte(pattern))
                             : '1';
      ways.Take(bytes, count != '1' && count != '+', count != '1' && count != '?');
    }
    spent += ways.total() * static_cast<double>(before - pattern.size());
  }
  return false;
}

}  // namespace ladder::resp
