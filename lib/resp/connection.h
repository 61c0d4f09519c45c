// One client's socket: reads requests, has them run, and sends the replies, in bounded memory.
#pragma once

#include "resp/shared.h"

namespace ladder::resp {

// Returns or throws when the connection is over.
void ServeConnection(int socket, Shared& shared);

}  // namespace ladder::resp
