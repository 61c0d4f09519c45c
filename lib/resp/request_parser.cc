#include "resp/request_parser.h"

#include <algorithm>
#include <charconv>

#include "resp/numbers.h"

namespace ladder::resp {
namespace {

constexpr std::size_t kLongestLengthLine = 24;
constexpr std::size_t kWordsKept = 1024;

bool IsSpace(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// Takes what follows a backslash between double quotes.
char TakeEscaped(std::string_view& line) {
  unsigned char byte = 0;
  if (line.size() >= 3 && line[0] == 'x' &&
      std::from_chars(line.data() + 1, line.data() + 3, byte, 16).ptr == line.data() + 3) {
    line.remove_prefix(3);
    return static_cast<char>(byte);
  }
  const char letter = line[0];
  line.remove_prefix(1);
  const std::size_t known = std::string_view("nrtba").find(letter);
  return known == std::string_view::npos ? letter : "\n\r\t\b\a"[known];
}

// Takes one word off the line and writes it at `out`. Gives its end, or null if it is misquoted.
char* TakeWord(std::string_view& line, char* out) {
  char quote = 0;
  while (!line.empty() && (quote != 0 || !IsSpace(line[0]))) {
    const char byte = line[0];
    line.remove_prefix(1);
    if (quote == 0 && (byte == '"' || byte == '\'')) {
      quote = byte;
    } else if (quote != 0 && byte == quote) {
      return line.empty() || IsSpace(line[0]) ? out : nullptr;
    } else if (byte == '\\' && !line.empty() && quote != 0 && (quote == '"' || line[0] == '\'')) {
      *out++ = TakeEscaped(line);
    } else {
      *out++ = byte;
    }
  }
  return quote == 0 ? out : nullptr;
}

}  // namespace

std::size_t RequestParser::Parse(std::span<char> input, const RequestLimits& limits,
                                 std::vector<std::string_view>& words) {
  if (input.empty() || !error_.empty()) return 0;
  const std::size_t length = input[0] == '*'
                                 ? ParseArray({input.data(), input.size()}, limits, words)
                                 : ParseInline(input, limits, words);
  if (length > 0) {
    done_ = 0;
    found_.clear();
    if (found_.capacity() > kWordsKept) found_.shrink_to_fit();
  }
  return length;
}

std::size_t RequestParser::ParseArray(std::string_view input, const RequestLimits& limits,
                                      std::vector<std::string_view>& words) {
  if (done_ == 0) {
    const std::optional<int64_t> count = ReadLength(input, done_, "multibulk");
    if (!count) return 0;
    if (std::cmp_greater(*count, limits.words)) return FailTooLarge(limits.words, "words");
    announced_ = *count;
  }
  while (std::ssize(found_) < announced_) {
    std::size_t at = done_;
    if (at == input.size()) return 0;
    if (input[at] != '$') return Fail(std::string("expected '$', got '") + input[at] + '\'');
    const std::optional<int64_t> length = ReadLength(input, at, "bulk");
    if (!length) return 0;
    if (*length < 0) return Fail("invalid bulk length");
    const std::size_t end = at + static_cast<std::size_t>(*length) + 2;
    if (end > limits.bytes) return FailTooLarge(limits.bytes, "bytes");
    if (end > input.size()) return 0;
    if (input[end - 2] != '\r' || input[end - 1] != '\n') {
      return Fail("a bulk string is not as long as it says");
    }
    found_.emplace_back(at, *length);
    done_ = end;
  }
  for (const auto& [offset, length] : found_) words.emplace_back(input.data() + offset, length);
  return done_;
}

std::size_t RequestParser::ParseInline(std::span<char> input, const RequestLimits& limits,
                                       std::vector<std::string_view>& words) {
  const std::size_t longest = std::min(limits.bytes, kMaxInlineBytes);
  std::string_view line(input.data(), std::min(input.size(), longest));
  const std::size_t end = line.find('\n', done_);
  if (end == std::string_view::npos) {
    done_ = line.size();
    return done_ == longest ? Fail("too big inline request") : 0;
  }
  line = line.substr(0, end);
  const std::size_t earlier = words.size();
  for (char* out = input.data();;) {
    while (!line.empty() && IsSpace(line[0])) line.remove_prefix(1);
    if (line.empty()) return end + 1;
    char* const start = std::exchange(out, TakeWord(line, out));
    if (out == nullptr || words.size() - earlier == limits.words) {
      words.resize(earlier);
      return out == nullptr ? Fail("unbalanced quotes in request")
                            : FailTooLarge(limits.words, "words");
    }
    words.emplace_back(start, out - start);
  }
}

std::optional<int64_t> RequestParser::ReadLength(std::string_view input, std::size_t& at,
                                                 const char* kind) {
  const std::string_view line = input.substr(at, kLongestLengthLine);
  const auto end = static_cast<std::size_t>(std::ranges::find(line, '\n') - line.begin());
  if (end == line.size() && end < kLongestLengthLine) return std::nullopt;
  std::optional<int64_t> length;
  if (end < line.size() && line[end - 1] == '\r') length = ParseInteger(line.substr(1, end - 2));
  if (length) {
    at += end + 1;
  } else {
    Fail(std::string("invalid ") + kind + " length");
  }
  return length;
}

std::size_t RequestParser::Fail(const std::string& reason) {
  error_ = "ERR Protocol error: " + reason;
  return 0;
}

std::size_t RequestParser::FailTooLarge(std::size_t limit, const char* unit) {
  return Fail("a request on this connection holds at most " + std::to_string(limit) + ' ' + unit);
}

}  // namespace ladder::resp
