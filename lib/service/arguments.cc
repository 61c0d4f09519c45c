#include "service/arguments.h"

#include <algorithm>
#include <array>

#include "ladder/score.h"
#include "service/errors.h"
#include "service/number.h"
#include "service/text.h"

namespace ladder::service {
namespace {

constexpr std::string_view kDigits = "0123456789";

template <typename Number>
int64_t WithinLimits(const Parameter& parameter, Number number) {
  const Type& type = parameter.type;
  if (std::cmp_less(number, type.min)) {
    FailInvalid(parameter.name + " must be " + std::to_string(type.min) + " or more");
  }
  if (std::cmp_greater(number, type.max)) {
    FailInvalid(parameter.name + " must be at most " + std::to_string(type.max));
  }
  return static_cast<int64_t>(number);
}

int64_t ReadCount(const Parameter& parameter, const std::string& text) {
  if (const auto count = ParseNumber<uint64_t>(text)) return WithinLimits(parameter, *count);
  const bool digits = !text.empty() && text.find_first_not_of(kDigits) == std::string::npos;
  FailInvalid(parameter.name +
              (digits ? " is too large: " : " must be a whole number from 0 up, not ") +
              Quote(text));
}

int64_t ReadInteger(const Parameter& parameter, const std::string& text) {
  const Result<Value> value = ParseValue({}, Trim(text));
  if (!value.ok()) FailInvalid(parameter.name + ": " + value.status().message());
  return WithinLimits(parameter, value->AsInt());
}

int64_t ReadChoice(const Parameter& parameter, const std::string& text) {
  const std::vector<std::string>& words = parameter.type.words;
  const auto found = std::ranges::find(words, FoldName(text));
  if (found != words.end()) return found - words.begin();
  FailInvalid(parameter.name + " must be one of " + Join(words, ", ") + ", not " + Quote(text));
}

int64_t ReadMilliseconds(const Parameter& parameter, const std::string& text) {
  constexpr std::array<std::pair<std::string_view, int64_t>, 4> kUnits = {
      {{"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}}};
  const auto count = SplitCount(text);
  for (const auto& [letter, unit] : kUnits) {
    if (count && count->second == letter) return unit * count->first;
  }
  FailInvalid(parameter.name +
              " must be a whole number and a unit, such as 90s, 15m, 2h or 7d, not " + Quote(text));
}

}  // namespace

void Arguments::Add(const Parameter& parameter, std::string value) {
  const Type::Kind kind = parameter.type.kind;
  Values& values = values_[parameter.name];
  if (values.texts.size() == parameter.most && kind != Type::kFlag) {
    FailInvalid(parameter.name + " can be given at most " + Counted(parameter.most, "time"));
  }
  if (kind == Type::kCount) values.number = ReadCount(parameter, value);
  if (kind == Type::kInteger) values.number = ReadInteger(parameter, value);
  if (kind == Type::kChoice) values.number = ReadChoice(parameter, value);
  if (kind == Type::kDuration) values.number = ReadMilliseconds(parameter, value);
  values.texts.push_back(std::move(value));
}

const std::vector<std::string>& Arguments::All(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto found = values_.find(name);
  return found == values_.end() ? none : found->second.texts;
}

std::optional<std::pair<uint32_t, std::string>> SplitCount(std::string_view text) {
  const std::string folded = FoldName(text);
  const std::size_t digits = std::min(folded.find_first_not_of(kDigits), folded.size());
  const std::optional<uint32_t> count = ParseNumber<uint32_t>(folded.substr(0, digits));
  if (!count) return std::nullopt;
  return std::pair(*count, std::string(Trim(folded.substr(digits))));
}

}  // namespace ladder::service
