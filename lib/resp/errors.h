// The three ways in which a command ends early. The executor catches them all, and takes back what
// the command had written of its reply.
#pragma once

#include <string>
#include <utility>

#include "ladder/status.h"

namespace ladder::resp {

// The command is wrong and has changed nothing. Inside EXEC, the others go on, as in Redis.
struct Refusal {
  std::string text;  // Starts with a code, such as ERR.
};

// The store or a limit stopped the command. Inside EXEC, it discards the whole transaction.
struct Failure {
  Status status;
};

// The command has to start again while nothing else writes.
struct NeedsOneState {};

[[noreturn]] inline void Refuse(const std::string& reason) { throw Refusal{"ERR " + reason}; }
[[noreturn]] inline void RefuseSyntax() { Refuse("syntax error"); }

inline void Must(const Status& status) {
  if (!status.ok()) throw Failure{status};
}

template <typename T>
T Must(Result<T>&& result) {
  Must(result.status());
  return *std::move(result);
}

}  // namespace ladder::resp
