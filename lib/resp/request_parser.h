// Cuts a client's bytes into requests: arrays of bulk strings, or inline lines as a person types.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ladder::resp {

// A command's name, then its arguments.
using Words = std::span<const std::string_view>;

struct RequestLimits {
  std::size_t bytes = 0;
  std::size_t words = 0;
};

inline constexpr std::size_t kMaxInlineBytes = std::size_t{64} << 10;

// Looks at each byte a bounded number of times however the input is cut, and allocates nothing for
// a length that has only been announced.
class RequestParser {
 public:
  // `input` starts at a request, and has only grown since a call that returned zero. If the request
  // is whole, appends its words (there may be none) and returns its length. The words point into
  // `input`, where an inline request's quoting is undone in place.
  std::size_t Parse(std::span<char> input, const RequestLimits& limits,
                    std::vector<std::string_view>& words);

  // Once this is not empty, the stream cannot be read any further.
  const std::string& error() const { return error_; }

 private:
  std::size_t ParseArray(std::string_view input, const RequestLimits& limits,
                         std::vector<std::string_view>& words);
  std::size_t ParseInline(std::span<char> input, const RequestLimits& limits,
                          std::vector<std::string_view>& words);
  // The number on the line at `at`, which then moves past that line.
  std::optional<int64_t> ReadLength(std::string_view input, std::size_t& at, const char* kind);
  std::size_t Fail(const std::string& reason);
  std::size_t FailTooLarge(std::size_t limit, const char* unit);

  std::size_t done_ = 0;  // Bytes of this request that have been dealt with.
  int64_t announced_ = 0;
  std::vector<std::pair<std::size_t, std::size_t>> found_;  // Offsets and lengths of its words.
  std::string error_;
};

}  // namespace ladder::resp
