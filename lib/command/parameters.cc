#include "command/parameters.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace ladder::detail {

const Arguments::mapped_type* Parameters::Ask(const ParameterInfo& parameter) {
  constexpr std::array kTypeNames = {"text", "an integer", "true or false"};
  asked_.push_back(parameter);
  if (arguments_ == nullptr) return nullptr;
  const auto found = arguments_->find(parameter.name);
  if (found == arguments_->end()) {
    if (!parameter.required) return nullptr;
    Fail(Code::kInvalidArgument, "the argument " + Quote(parameter.name) + " is missing");
  }
  const auto type = static_cast<std::size_t>(parameter.type);
  if (found->second.index() == type) return &found->second;
  Fail(Code::kInvalidArgument,
       "the argument " + Quote(parameter.name) + " must be " + kTypeNames.at(type));
}

std::optional<uint64_t> Parameters::AskCount(const ParameterInfo& parameter, uint64_t most) {
  const auto* argument = Ask(parameter);
  if (argument == nullptr) return std::nullopt;
  const int64_t count = std::get<int64_t>(*argument);
  if (count >= 0 && static_cast<uint64_t>(count) <= most) return count;
  Fail(Code::kInvalidArgument, "the argument " + Quote(parameter.name) + " must be from 0 to " +
                                   std::to_string(most) + ", not " + std::to_string(count));
}

std::string Parameters::Text(const char* name, const char* help,
                             std::optional<std::string_view> usual) {
  const auto* argument = Ask({name, help, ParameterType::kText, !usual});
  return argument != nullptr ? std::get<std::string>(*argument) : std::string(usual.value_or(""));
}

uint64_t Parameters::Count(const char* name, const char* help) {
  return AskCount({name, help, ParameterType::kInteger, true}, INT64_MAX).value_or(0);
}

std::optional<uint64_t> Parameters::OptionalCount(const char* name, const char* help,
                                                  uint64_t most) {
  return AskCount({name, help, ParameterType::kInteger, false}, most);
}

bool Parameters::Flag(const char* name, const char* help) {
  const auto* argument = Ask({name, help, ParameterType::kFlag, false});
  return argument != nullptr && std::get<bool>(*argument);
}

void Parameters::RequireNoOthers() const {
  for (const auto& [name, value] : *arguments_) {
    if (std::ranges::count(asked_, name, &ParameterInfo::name) > 0) continue;
    Fail(Code::kInvalidArgument, "this operation has no parameter " + Quote(name));
  }
}

}  // namespace ladder::detail
