// Writes what a request of the service returns.
#pragma once

#include "resp/reply.h"
#include "service/reply.h"

namespace ladder::resp {

// A record or a standing is a map, a table is an array of maps, and no value is null.
void WriteServiceReply(const service::Reply& reply, Replies& replies);

}  // namespace ladder::resp
