// The command line's entry point.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/environment.h"

namespace ladder::cli {

// Runs the one of `commands` that `words` name. The program's own name is not among the words.
Exit RunCommand(const std::vector<Request>& commands, const std::vector<std::string>& words,
                const Environment& environment);

}  // namespace ladder::cli
