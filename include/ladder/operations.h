// Write operations by name, for programs that offer them without knowing each one, as the command
// line and the Redis server do. Batch::Add takes these.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ladder {

enum class ParameterType : uint8_t { kText, kInteger, kFlag };

struct ParameterInfo {
  std::string_view name;
  std::string_view help;
  ParameterType type = ParameterType::kText;
  bool required = false;
};

struct OperationInfo {
  std::string_view name;  // Such as "set-cap".
  std::string_view help;
  std::vector<ParameterInfo> parameters;
};

// The list and its text last as long as the process.
std::span<const OperationInfo> NamedOperations();

// By the names of parameters. The alternatives are those of ParameterType, in order.
using Arguments = std::map<std::string, std::variant<std::string, int64_t, bool>, std::less<>>;

}  // namespace ladder
