// The Redis server's parser, and all that reads a word of a request before the store does.
#include <algorithm>
#include <stdexcept>

#include "base/error.h"
#include "fuzz/targets.h"
#include "resp/glob.h"
#include "resp/numbers.h"
#include "resp/request_parser.h"
#include "resp/script/pattern_cost.h"

namespace ladder::fuzz {
namespace {

constexpr resp::RequestLimits kLimits = {.bytes = 1000, .words = 20};

struct Parsed {
  std::vector<std::vector<std::string>> requests;
  std::string error;

  friend bool operator==(const Parsed&, const Parsed&) = default;
};

void Demand(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

// Each call gets a buffer of just the right size in a new place, as when a connection's has grown.
Parsed ParseInSteps(std::string_view input, std::size_t step, const resp::RequestLimits& limits) {
  Parsed parsed;
  resp::RequestParser parser;
  for (std::size_t arrived = 0; arrived < input.size() && parser.error().empty();) {
    arrived = std::min(arrived + step, input.size());
    std::vector<char> buffer(input.begin(), input.begin() + arrived);
    std::vector<std::string_view> words;
    const std::size_t length = parser.Parse(buffer, limits, words);
    Demand(length <= std::min(arrived, limits.bytes) && words.size() <= limits.words,
           "a request is past the limits");
    if (length == 0) {
      Demand(words.empty(), "an unfinished request gave words");
      Demand(!parser.error().empty() || arrived < limits.bytes + 32, "it waits past the limit");
      continue;
    }
    parsed.requests.emplace_back(words.begin(), words.end());
    input.remove_prefix(length);
    arrived = 0;
  }
  parsed.error = parser.error();
  return parsed;
}

void CheckWord(const std::string& word, const std::string& previous) {
  if (const std::optional<int64_t> number = resp::ParseInteger(word)) {
    Demand(std::to_string(*number) == word, "an integer is not canonical");
  }
  const std::optional<resp::Bound> bound = resp::ParseBound(word);
  if (const std::optional<double> number = resp::ParseDouble(word)) {
    Demand(resp::ParseDouble(resp::DoubleText(*number).view()) == number, "a double changes");
    Demand(bound && bound->value == *number, "a score is not a bound");
  }
  std::string literal;
  for (const char byte : word) literal += {'\\', byte};
  Demand(resp::GlobMatches('*' + literal, previous + word), "a pattern misses its own text");
  Demand(!resp::GlobMatches(word, previous) || resp::GlobMatches('*' + word, word + previous),
         "a star does not take any prefix");
}

}  // namespace

void FuzzRespRequests(std::string_view input) {
  const Parsed parsed = ParseInSteps(input, input.size(), kLimits);
  Demand(ParseInSteps(input, 1, kLimits) == parsed, "it matters how the input is cut");
  std::string encoded;
  std::string previous;
  for (const std::vector<std::string>& words : parsed.requests) {
    encoded += '*' + std::to_string(words.size()) + "\r\n";
    for (const std::string& word : words) {
      encoded.append("$" + std::to_string(word.size()) + "\r\n").append(word).append("\r\n");
      CheckWord(word, previous);
      previous = word;
    }
  }
  Demand(ParseInSteps(encoded, 7, {2 * kLimits.bytes, kLimits.words}).requests == parsed.requests,
         "a request does not survive a round trip");
  if (!parsed.error.empty()) detail::Fail(Code::kInvalidArgument, parsed.error);
}

void FuzzPatternCost(std::string_view input) {
  const std::string_view pattern = input.substr(0, input.find('\n'));
  const std::string_view subject = input.substr(pattern.size());
  constexpr int64_t kSteps = 10'000;
  if (!resp::MatchesWithin(subject, 0, pattern, resp::Search::kAll, kSteps))
    detail::Fail(Code::kInvalidArgument, "too slow");
  Demand(resp::MatchesWithin(subject, 0, pattern, resp::Search::kFirst, kSteps),
         "one match costs more than all");
}

}  // namespace ladder::fuzz
