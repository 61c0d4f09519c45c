// Matching a command line to a command. The only code that names CLI11.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace ladder::cli {

struct CommandLine {
  const Command* command = nullptr;  // Null if the line asks for `help` instead.
  Arguments arguments{};
  std::string help{};
};

// Only -h and words like --name are options, and only before a lone --. So -5 and -Ace- are values.
Result<CommandLine> ParseCommandLine(const std::vector<Command>& commands,
                                     const std::vector<std::string>& words);

}  // namespace ladder::cli
