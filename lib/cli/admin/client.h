// The admin client: passes a command line to the process that holds its store.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/environment.h"

namespace ladder::cli {

// Has the process that holds the store run the command, with this one's streams. Nullopt if no
// process offers that. A signal may end this process meanwhile: the server then undoes its work.
std::optional<Exit> RunOnAdminServer(const Request& command, const Arguments& arguments,
                                     const std::vector<std::string>& words,
                                     const Environment& environment);

// If opening the store failed because it is held, says by whom and what to do.
Status ExplainIfHeld(const Status& status, const std::filesystem::path& folder);

}  // namespace ladder::cli
