#include "resp/glob.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace ladder::resp {
namespace {

unsigned char TakeByte(std::string_view& pattern) {
  const auto byte = static_cast<unsigned char>(pattern[0]);
  pattern.remove_prefix(1);
  return byte;
}

// Takes what follows "[". A set that is never closed runs to the end of the pattern.
bool TakeSet(std::string_view& pattern, unsigned char byte) {
  const bool negated = pattern.starts_with('^');
  if (negated) pattern.remove_prefix(1);
  bool found = false;
  while (!pattern.empty()) {
    const unsigned char first = TakeByte(pattern);
    if (first == ']') break;
    if (first == '\\' && !pattern.empty()) {
      found |= TakeByte(pattern) == byte;
    } else if (pattern.size() >= 2 && pattern[0] == '-') {
      pattern.remove_prefix(1);
      const unsigned char last = TakeByte(pattern);
      found |= byte >= std::min(first, last) && byte <= std::max(first, last);
    } else {
      found |= first == byte;
    }
  }
  return found != negated;
}

// Takes the part of the pattern that stands for one byte, and tells whether this is such a byte.
bool TakeOne(std::string_view& pattern, unsigned char byte) {
  const unsigned char first = TakeByte(pattern);
  if (first == '[') return TakeSet(pattern, byte);
  if (first == '\\' && !pattern.empty()) return TakeByte(pattern) == byte;
  return first == '?' || first == byte;
}

}  // namespace

bool GlobMatches(std::string_view pattern, std::string_view text) {
  // Only the latest star ever needs to take more.
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = {pattern, text};
    } else if (!pattern.empty() && TakeOne(pattern, static_cast<unsigned char>(text[0]))) {
      text.remove_prefix(1);
    } else if (after_star) {
      after_star->second.remove_prefix(1);
      pattern = after_star->first;
      text = after_star->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace ladder::resp
