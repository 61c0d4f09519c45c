// For a program that links both ladder::resp and ladder::replica, which do not know each other.
#pragma once

#include "ladder/replica.h"
#include "ladder/supervisor.h"

namespace ladder::supervisor {

// The options of a supervisor whose servers send their writes to the replica's stream.
inline SupervisorOptions WritingThrough(const Replica& replica, SupervisorOptions options) {
  options.write_until = [replica](const Batch& batch, const WriteOptions& write, auto deadline,
                                  const auto& disconnected) {
    return replica.WriteUntil(batch, deadline, disconnected, write);
  };
  options.replica_state = [replica] { return replica.GetState(); };
  return options;
}

}  // namespace ladder::supervisor
