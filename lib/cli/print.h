// Printing a request's reply.
#pragma once

#include <ostream>

#include "cli/command.h"
#include "cli/output.h"

namespace ladder::cli {

void PrintReply(std::ostream& out, Format format, const Request& request,
                const service::Reply& reply);

}  // namespace ladder::cli
