// serve's flags for following a NATS stream.
#pragma once

#include <vector>

#include "cli/command.h"
#include "ladder/replica.h"

namespace ladder::cli {

std::vector<Parameter> ReplicaParameters();
bool AsksForReplica(const Arguments& arguments);
Result<ReplicaOptions> ReadReplicaFlags(const Arguments& arguments);

}  // namespace ladder::cli
