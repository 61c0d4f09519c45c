// Every command, in groups of one file each.
#pragma once

#include <vector>

#include "cli/command.h"

namespace ladder::cli {

std::vector<Command> BoardCommands();
std::vector<Command> ImportCommands();
std::vector<Command> WriteCommands();
std::vector<Command> ReadCommands();
std::vector<Command> SeasonCommands();
std::vector<Command> VoteCommands();
std::vector<Command> ModerationCommands();
std::vector<Command> CheckCommands();
std::vector<Command> CopyCommands();

// In the order that the help lists them.
inline std::vector<Command> AllCommands() {
  std::vector<Command> all;
  for (const auto& group :
       {BoardCommands(), ImportCommands(), WriteCommands(), ReadCommands(), SeasonCommands(),
        VoteCommands(), ModerationCommands(), CheckCommands(), CopyCommands()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace ladder::cli
