#include "cli/command.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include "cli/text.h"
#include "ladder/score.h"

namespace ladder::cli {

const std::vector<std::string>& Arguments::All(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto found = values_.find(name);
  return found == values_.end() ? none : found->second;
}

std::string Arguments::Text(std::string_view name) const {
  return Has(name) ? All(name).front() : std::string();
}

std::string Arguments::Id(std::string_view name) const { return Unescape(Text(name)); }

std::vector<std::string> Arguments::Ids(std::string_view name) const {
  std::vector<std::string> ids = All(name);
  for (std::string& id : ids) id = Unescape(id);
  return ids;
}

Result<uint64_t> Arguments::WholeNumber(std::string_view name, uint64_t otherwise) const {
  if (!Has(name)) return otherwise;
  const std::string text = Text(name);
  const char* end = text.data() + text.size();
  uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error == std::errc() && stop == end) return number;
  if (error == std::errc::result_out_of_range) {
    return Invalid(std::string(name) + " is too large: " + Quote(text));
  }
  return Invalid(std::string(name) + " must be a whole number from 0 up, not " + Quote(text));
}

Result<int64_t> Arguments::Integer(std::string_view name, int64_t otherwise) const {
  if (!Has(name)) return otherwise;
  const Result<Value> value = ParseValue({}, Trim(Text(name)));
  if (!value.ok()) return Invalid(std::string(name) + ": " + value.status().message());
  return value->AsInt();
}

Result<std::size_t> Arguments::WordIndex(std::string_view name,
                                         const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, FoldName(Text(name)));
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  return Invalid(std::string(name) + " must be one of " + Join(words, ", ") + ", not " +
                 Quote(Text(name)));
}

Status SystemError(const std::string& what) {
  const int error = errno;
  return {Code::kIoError, what + ": " + std::generic_category().message(error)};
}

}  // namespace ladder::cli
