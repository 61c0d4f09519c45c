// How the fronts read a number that is not a score. Scores go through ladder::ParseValue.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace ladder::service {

// Nullopt unless all of `text` is a number that fits.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace ladder::service
