// The ways in which a command ends early. The executor catches them all, and takes back what
// the command had written of its reply.
#pragma once

#include <string>

#include "service/errors.h"

namespace ladder::resp {

// The command is wrong and has changed nothing. Inside EXEC, the others go on, as in Redis.
struct Refusal {
  std::string text;  // Starts with a code, such as ERR.
};

// The store or a limit stopped the command. Inside EXEC, it discards the whole transaction.
using service::Failure;
using service::Must;

// The command has to start again while nothing else writes.
struct NeedsOneState {};
// The command has to start again without the rest of its pipeline.
struct NeedsOwnCommit {};

[[noreturn]] inline void Refuse(const std::string& reason) { throw Refusal{"ERR " + reason}; }
[[noreturn]] inline void RefuseSyntax() { Refuse("syntax error"); }

}  // namespace ladder::resp
