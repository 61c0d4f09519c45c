// serve's flags for following a NATS stream.
#pragma once

#include <chrono>
#include <vector>

#include "cli/command.h"
#include "ladder/replica.h"

namespace ladder::cli {

std::vector<Parameter> ReplicaParameters();
bool AsksForReplica(const Arguments& arguments);
ReplicaOptions ReadReplicaFlags(const Arguments& arguments);
// How long a Redis client's write waits. `options` are from ReadReplicaFlags.
std::chrono::milliseconds ReadWriteTimeout(const Arguments& arguments,
                                           const ReplicaOptions& options);

}  // namespace ladder::cli
