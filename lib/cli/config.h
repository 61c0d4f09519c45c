// A file of settings, which stand for flags: `port = 6379` for --port 6379.
#pragma once

#include <string_view>
#include <vector>

#include "cli/command.h"

namespace ladder::cli {

// Adds the settings for which the command line has no flag. Throws Failure with the line.
void AddSettings(std::string_view text, const std::vector<Parameter>& parameters,
                 Arguments& arguments);
// The same for the file that --config names.
void ReadConfig(const std::vector<Parameter>& parameters, Arguments& arguments);

}  // namespace ladder::cli
