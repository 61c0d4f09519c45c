#include "base/error.h"

#include <boost/algorithm/hex.hpp>
#include <boost/locale/utf.hpp>
#include <iterator>
#include <new>

namespace ladder::detail {
namespace {

// C0 and C1 controls, line separators and the marks that reorder text.
bool DisturbsDisplay(char32_t point) {
  return point < 0x20 || (point >= 0x7f && point < 0xa0) || point == 0x61c || point == 0x200e ||
         point == 0x200f || (point >= 0x2028 && point <= 0x202e) ||
         (point >= 0x2066 && point <= 0x2069);
}

}  // namespace

void Fail(Code code, std::string message) { throw Error(Status(code, std::move(message))); }

std::string Printable(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  std::string text;
  while (!bytes.empty()) {
    const char* end = bytes.data();
    const utf::code_point point = utf::utf_traits<char>::decode(end, bytes.data() + bytes.size());
    if (point == utf::illegal || point == utf::incomplete || DisturbsDisplay(point)) {
      text.append("\\x");
      boost::algorithm::hex_lower(bytes.begin(), bytes.begin() + 1, std::back_inserter(text));
      bytes.remove_prefix(1);
    } else {
      text.append(bytes.data(), end);
      bytes.remove_prefix(end - bytes.data());
    }
  }
  return text;
}

std::string Quote(std::string_view bytes) {
  constexpr std::size_t kLongest = 200;
  std::string quoted(1, '"');
  quoted.append(Printable(bytes.substr(0, kLongest)));
  return quoted.append(bytes.size() > kLongest ? "\"..." : "\"");
}

Status CurrentFailure() {
  RethrowThreadExit();
  try {
    try {
      throw;
    } catch (const Error& error) {
      return error.status();
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      return {Code::kIoError, error.what()};
    }
  } catch (...) {
    return {Code::kIoError, "out of memory"};  // Short enough to need no allocation.
  }
}

}  // namespace ladder::detail
