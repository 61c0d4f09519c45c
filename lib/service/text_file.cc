#include "service/text_file.h"

#include <algorithm>
#include <fstream>

#include "service/errors.h"
#include "service/text.h"

namespace ladder::service {

std::string ReadTextFile(const std::filesystem::path& path) {
  constexpr std::size_t kLongest = 4 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text(kLongest + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  const std::string name = Printable(path.string());
  if (!file.is_open() || file.bad()) throw Failure{SystemError("cannot read " + name)};
  if (text.size() > kLongest) FailInvalid(name + " is larger than 4 MiB");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (text.find('\0') != std::string::npos || !IsUtf8(text))
    FailInvalid(name + " must be text in UTF-8");
  return text;
}

std::vector<TextLine> MeaningfulLines(std::string_view text) {
  std::vector<TextLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = Trim(text.substr(0, end));
    if (!line.empty() && line[0] != '#') lines.push_back({number, line});
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

}  // namespace ladder::service
