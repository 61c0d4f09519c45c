#include "resp/script/pattern_cost.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <locale>
#include <utility>
#include <vector>

namespace ladder::resp {
namespace {

using ByteSet = std::bitset<256>;
constexpr std::size_t kNone = std::string_view::npos;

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

unsigned char TakeFirst(std::string_view& text) {
  if (text.empty()) return 0;
  return std::exchange(text, text.substr(1))[0];
}

// Takes one byte, class or set off the pattern.
ByteSet TakeBytes(std::string_view& pattern) {
  const unsigned char first = TakeFirst(pattern);
  if (first == '.') return ~ByteSet();
  if (first == '%') return EscapedBytes(TakeFirst(pattern));
  if (first != '[') return ByteSet().set(first);
  const bool inverted = pattern.starts_with('^');
  if (inverted) TakeFirst(pattern);
  // The end comes first, and an escape or the first byte cannot be it.
  std::size_t end = 0;
  do {
    end += pattern.substr(end).starts_with('%') ? 2 : 1;
  } while (end < pattern.size() && pattern[end] != ']');
  std::string_view rest = std::exchange(pattern, pattern.substr(std::min(end + 1, pattern.size())));
  ByteSet bytes;
  for (const std::size_t after = pattern.size() + 1; rest.size() > after;) {
    const unsigned char low = TakeFirst(rest);
    if (low == '%') {
      bytes |= EscapedBytes(TakeFirst(rest));
    } else if (rest.size() > after + 1 && rest[0] == '-') {
      TakeFirst(rest);
      for (std::size_t byte = low, high = TakeFirst(rest); byte <= high; ++byte) bytes.set(byte);
    } else {
      bytes.set(low);
    }
  }
  return inverted ? ~bytes : bytes;
}

struct Item {
  // One of "1?*+-" for bytes, "()" for the ends of a capture, "$", or "b", "f" or "=" for a
  // balanced pair, a frontier or an earlier capture.
  char kind = '1';
  ByteSet bytes{};
  std::size_t capture = 0;
  std::array<char, 2> pair{};
  int64_t cost = 1;  // Lua reads a set anew for each byte.
};

class Rehearsal {
 public:
  Rehearsal(std::string_view subject, std::string_view pattern, int64_t steps)
      : subject_(subject), steps_(steps), captures_(pattern.size() + 10) {
    std::vector<std::size_t> open;
    for (std::size_t captures = 0; !pattern.empty();) {
      const std::size_t before = pattern.size();
      const char escaped = pattern.size() > 1 && pattern[0] == '%' ? pattern[1] : '\0';
      Item& item = items_.emplace_back();
      if (pattern[0] == '(' || pattern[0] == ')' || pattern == "$") {
        item.kind = static_cast<char>(TakeFirst(pattern));
        if (item.kind == '(') open.push_back(item.capture = captures++);
        if (item.kind != ')' || open.empty()) continue;
        item.capture = open.back();
        open.pop_back();
      } else if (escaped == 'b' || escaped == 'f' || (escaped >= '1' && escaped <= '9')) {
        pattern.remove_prefix(2);
        item.kind = escaped > '9' ? escaped : '=';
        if (item.kind == '=') item.capture = escaped - '1';
        if (item.kind == 'f') item.bytes = TakeBytes(pattern);
        for (char& end : item.pair)
          end = item.kind == 'b' ? static_cast<char>(TakeFirst(pattern)) : '\0';
      } else {
        item.bytes = TakeBytes(pattern);
        if (!pattern.empty() && std::string_view("?*+-").find(pattern[0]) != kNone)
          item.kind = static_cast<char>(TakeFirst(pattern));
      }
      item.cost = 1 + static_cast<int64_t>(before - pattern.size()) / 4;
    }
  }

  bool is_within() const { return steps_ >= 0; }

  // Where a match of the items from this one on ends. Out of steps, it finds one at once.
  std::size_t End(std::size_t index, std::size_t at) {
    if (--steps_ < 0 || index == items_.size()) return at;
    const Item& item = items_[index];
    std::string_view& capture = captures_[item.capture];
    switch (item.kind) {
      case '(':
        capture = subject_.substr(at, 0);
        return End(index + 1, at);
      case ')':
        if (capture.data() != nullptr && capture.data() <= subject_.data() + at)
          capture = {capture.data(), subject_.data() + at};
        return End(index + 1, at);
      case '$':
        return at == subject_.size() ? at : kNone;
      case '=':
        steps_ -= std::ssize(capture) / 16;
        return subject_.substr(at).starts_with(capture) ? End(index + 1, at + capture.size())
                                                        : kNone;
      case 'f':
        return !item.bytes[at > 0 ? ByteAt(at - 1) : 0] && item.bytes[ByteAt(at)]
                   ? End(index + 1, at)
                   : kNone;
      case 'b':
        return (at = AfterPair(item.pair, at)) != kNone ? End(index + 1, at) : kNone;
      case '-':
        do {
          if (const std::size_t end = End(index + 1, at); end != kNone) return end;
        } while (Takes(item, at++));
        return kNone;
      default:
        return EndAfterMost(index, at);
    }
  }

 private:
  unsigned char ByteAt(std::size_t at) const { return at < subject_.size() ? subject_[at] : 0; }
  bool Takes(const Item& item, std::size_t at) {
    steps_ -= item.cost;
    return at < subject_.size() && item.bytes[ByteAt(at)];
  }

  std::size_t EndAfterMost(std::size_t index, std::size_t at) {
    const Item& item = items_[index];
    const std::size_t least = item.kind == '1' || item.kind == '+' ? 1 : 0;
    const std::size_t most = item.kind == '1' || item.kind == '?' ? 1 : SIZE_MAX;
    std::size_t count = 0;
    while (count < most && Takes(item, at + count)) ++count;
    for (++count; count-- > least;) {
      if (const std::size_t end = End(index + 1, at + count); end != kNone) return end;
    }
    return kNone;
  }

  std::size_t AfterPair(std::array<char, 2> pair, std::size_t at) {
    if (!subject_.substr(at).starts_with(pair[0])) return kNone;
    for (int64_t depth = 1; ++at < subject_.size(); --steps_) {
      if (subject_[at] == pair[1]) {
        if (--depth == 0) return at + 1;
      } else if (subject_[at] == pair[0]) {
        ++depth;
      }
    }
    return kNone;
  }

  const std::string_view subject_;
  int64_t steps_;
  std::vector<Item> items_;
  std::vector<std::string_view> captures_;
};

}  // namespace

bool MatchesWithin(std::string_view subject, std::size_t start, std::string_view pattern,
                   Search search, int64_t steps) {
  // A matcher calls itself for each item.
  constexpr std::size_t kLongestPattern = 1000;
  pattern = pattern.substr(0, pattern.find('\0'));
  if (pattern.size() > kLongestPattern) return false;
  const bool anchored = search != Search::kAllPlain && pattern.starts_with('^');
  Rehearsal rehearsal(subject, pattern.substr(anchored ? 1 : 0), steps);
  for (std::size_t at = start; at <= subject.size() && rehearsal.is_within();) {
    const std::size_t end = rehearsal.End(0, at);
    if (anchored || (end != kNone && search == Search::kFirst)) break;
    at = end != kNone && end > at ? end : at + 1;
  }
  return rehearsal.is_within();
}

}  // namespace ladder::resp
