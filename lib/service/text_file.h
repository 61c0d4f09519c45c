// Small files that people write by hand: a password, users and settings.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::service {

// Without a byte-order mark. Throws Failure unless it is UTF-8 of at most 4 MiB.
std::string ReadTextFile(const std::filesystem::path& path);

struct TextLine {
  std::size_t number = 0;
  std::string_view text;  // Without spaces at either end.
};
// With any line ends. It leaves out blank lines and those that start with #.
std::vector<TextLine> MeaningfulLines(std::string_view text);

}  // namespace ladder::service
