// A request's parameters, and the values that a caller gave for them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ladder::service {

struct Type {
  enum Kind : uint8_t {
    kId,    // Any bytes, such as a member or a board's name. A text front undoes its escapes.
    kText,  // Text that the request reads for itself, such as a score or a path.
    kFlag,
    kCount,  // A whole number from 0 up.
    kInteger,
    kChoice,
    kDuration,  // Such as 90s, 15m, 2h or 7d.
  };

  Kind kind = kId;
  int64_t min = INT64_MIN;  // Both are for kCount and kInteger, and are included.
  uint64_t max = UINT64_MAX;
  std::vector<std::string> words{};  // For kChoice.
};

inline Type OneOf(std::vector<std::string> words) {
  return {.kind = Type::kChoice, .words = std::move(words)};
}

struct Parameter {
  bool positional() const { return !name.starts_with('-'); }

  std::string name;  // "BOARD" is positional, and "--op" is an option.
  Type type;
  std::string help;
  std::string value_name{};  // What an option takes, such as "N".
  std::size_t least = 0;     // How many values it takes.
  std::size_t most = 1;
};

inline constexpr std::size_t kAnyNumber = SIZE_MAX;

inline Parameter Required(std::string name, Type type, std::string help, std::size_t most = 1) {
  return {std::move(name), std::move(type), std::move(help), "", 1, most};
}

inline Parameter Flag(std::string name, std::string help) {
  return {std::move(name), {Type::kFlag}, std::move(help)};
}

class Arguments {
 public:
  // Throws Failure unless the value has the parameter's type and is within its limits.
  void Add(const Parameter& parameter, std::string value);

  bool Has(std::string_view name) const { return values_.contains(name); }
  const std::vector<std::string>& All(std::string_view name) const;
  // Empty if it was left out.
  std::string Text(std::string_view name) const { return Has(name) ? All(name).front() : ""; }
  // A count, an integer, a duration, or the enumerator that is at a choice's place among its words.
  template <typename T>
  std::optional<T> Get(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) return std::nullopt;
    return static_cast<T>(found->second.number);
  }

 private:
  struct Values {
    std::vector<std::string> texts;
    int64_t number = 0;
  };

  std::map<std::string, Values, std::less<>> values_;
};

// The count at the start of text such as "21d", and the unit after it in lower case.
std::optional<std::pair<uint32_t, std::string>> SplitCount(std::string_view text);

}  // namespace ladder::service
