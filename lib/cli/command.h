// What a command is. To add one, describe it in a file under commands/ and list that file's
// function in commands/commands.h. Parsing, help, errors and the exit status are done for it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/output.h"
#include "ladder/status.h"

namespace ladder::cli {

class Session;

// The exit status.
enum class Exit : uint8_t {
  kDone = 0,
  kNo = 1,  // The command worked and the answer is no: the member isn't ranked, say.
  kFailed = 2,
};

enum class Count : uint8_t { kOne, kOptional, kOneOrMore, kAny };

struct Parameter {
  std::string name;  // "BOARD" is positional, "--op" is an option.
  std::string help;
  Count count = Count::kOne;
  std::string value_name{};  // What an option takes, such as "N". Empty for a flag.
};

// What was typed for each parameter, by its name.
class Arguments {
 public:
  void Set(const std::string& name, std::vector<std::string> values) {
    values_[name] = std::move(values);
  }

  bool Has(std::string_view name) const { return !All(name).empty(); }
  const std::vector<std::string>& All(std::string_view name) const;
  // Empty if it was left out.
  std::string Text(std::string_view name) const;
  // Members and board names, with their escapes undone.
  std::string Id(std::string_view name) const;
  std::vector<std::string> Ids(std::string_view name) const;
  Result<uint64_t> WholeNumber(std::string_view name, uint64_t otherwise) const;

  Result<int64_t> Integer(std::string_view name, int64_t otherwise) const;

  // The enumerator at the same place as the given word in `words`, or nullopt if it was left out.
  template <typename Enum>
  Result<std::optional<Enum>> Choice(std::string_view name,
                                     const std::vector<std::string>& words) const {
    if (!Has(name)) return std::optional<Enum>();
    const Result<std::size_t> index = WordIndex(name, words);
    if (!index.ok()) return index.status();
    return std::optional(static_cast<Enum>(*index));
  }

 private:
  Result<std::size_t> WordIndex(std::string_view name, const std::vector<std::string>& words) const;

  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
  std::string name;  // Two words, as in "season close", put it in the group listed before it.
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Parameter> parameters;  // STORE comes before them, and --format and --memory after.
  Result<Exit> (*run)(const Arguments&, Session&) = nullptr;  // Null for a group.
  Format default_format = Format::kTable;
  bool own_process = false;  // It never runs in a process that holds the store.
};

inline Status Invalid(std::string message) { return {Code::kInvalidArgument, std::move(message)}; }

// `what`, then the system's words for errno.
Status SystemError(const std::string& what);

}  // namespace ladder::cli
