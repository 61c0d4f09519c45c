// serve's log: one JSON object a line, on standard error.
#pragma once

#include "ladder/health.h"

namespace ladder::cli {

// For any thread.
void WriteLog(const LogEvent& event);

}  // namespace ladder::cli
