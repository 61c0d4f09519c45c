// The file to import, as UTF-8 that can be read more than once.
#pragma once

#include <cstdint>
#include <fstream>
#include <istream>
#include <string>

#include "ladder/loader.h"

namespace ladder::cli {

struct Input {
  std::fstream stream;
  uint64_t bytes = 0;
};

// A `path` of "-" is `standard_input`, and an empty `encoding` is UTF-8. A pipe, or a file in
// another encoding, is first copied to a nameless file in the temporary folder.
Input OpenInput(const std::string& path, const std::string& encoding, std::istream& standard_input,
                const ProgressFunction& progress);

// A nameless file in the temporary folder, and the check to make after using it.
std::fstream OpenTemporary();
void RequireWritten(const std::ios& temporary);

}  // namespace ladder::cli
