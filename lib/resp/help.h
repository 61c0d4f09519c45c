// What the server says about its own commands, from the table of requests.
#pragma once

#include "resp/command.h"

namespace ladder::resp {

// LADDER.HELP [command]
void LadderHelp(const Call& call);
// A command's name and its entry, in the reply to COMMAND DOCS.
void WriteDocs(const Command& command, Replies& replies);

}  // namespace ladder::resp
