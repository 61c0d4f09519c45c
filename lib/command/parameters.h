// Reads a named operation's arguments, or without any, lists the parameters that it asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ladder/operations.h"

namespace ladder::detail {

// Each call fails with kInvalidArgument for an argument that is missing or does not fit.
class Parameters {
 public:
  explicit Parameters(const Arguments* arguments) : arguments_(arguments) {}

  // With `usual`, it may be left out.
  std::string Text(const char* name, const char* help, std::optional<std::string_view> usual = {});
  uint64_t Count(const char* name, const char* help);
  std::optional<uint64_t> OptionalCount(const char* name, const char* help, uint64_t most);
  bool Flag(const char* name, const char* help);

  const std::vector<ParameterInfo>& asked() const { return asked_; }
  void RequireNoOthers() const;

 private:
  const Arguments::mapped_type* Ask(const ParameterInfo& parameter);
  std::optional<uint64_t> AskCount(const ParameterInfo& parameter, uint64_t most);

  const Arguments* arguments_;
  std::vector<ParameterInfo> asked_;
};

}  // namespace ladder::detail
