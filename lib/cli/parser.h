// Matching a command line to a command. The only code that names CLI11.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/output.h"

namespace ladder::cli {

struct CommandLine {
  const Request* command = nullptr;  // Null if the line asks for `help` instead.
  Arguments arguments{};
  Format format = Format::kTable;
  std::string help{};
};

// Only -h and words like --name are options, and only before a lone --. So -5 and -Ace- are values.
CommandLine ParseCommandLine(const std::vector<Request>& commands,
                             const std::vector<std::string>& words);

}  // namespace ladder::cli
