// The command line offers the table of requests, and a few commands of its own that work on its
// streams. Their handlers get a Session.
#pragma once

#include <string>
#include <vector>

#include "service/board_flags.h"
#include "service/request.h"

namespace ladder::cli {

using service::Access, service::Arguments, service::BoardFlags, service::Datum,
    service::FailInvalid, service::Failure, service::Flag, service::Interrupted, service::Invalid,
    service::Must, service::Parameter, service::Request, service::ScoreSpec, service::SystemError,
    service::Type;
using Exit = service::Verdict;

Request ImportCommand();
Request ExportCommand();
Request MigrateCommand();
// All but serve, in the order in which help lists them.
std::vector<Request> AllCommands();

}  // namespace ladder::cli
