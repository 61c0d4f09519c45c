#pragma once

#include <cstdint>
#include <string>

namespace ladder::cli {

// A cell of the file, for a message.
struct Example {
  uint64_t line = 0;
  std::string cell;
};

}  // namespace ladder::cli
