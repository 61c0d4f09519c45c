// The role that each of Redis's commands takes, and what it leaves in the audit trail.
#pragma once

#include "resp/command.h"

namespace ladder::resp {

void AssignRole(Command& command);

bool IsAudited(const Command& command, const Client& client, const Keyspace& keys);
// Has the next write carry the call's note, if it is audited.
void NoteIfAudited(const Call& call);

}  // namespace ladder::resp
