// serve and user. They stand apart from the other commands because they need the library that hosts
// them.
#pragma once

#include "cli/command.h"

namespace ladder::cli {

Request ServeCommand();
Request UserCommand();

}  // namespace ladder::cli
