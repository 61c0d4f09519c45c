// serve. It stands apart from the other commands because it needs the library that hosts them.
#pragma once

#include "cli/command.h"

namespace ladder::cli {

Request ServeCommand();

}  // namespace ladder::cli
