// How inspect's reports are drawn for people.
#pragma once

#include <ostream>

#include "service/reply.h"

namespace ladder::cli {

// The report of a store or of a board.
void PrintInspection(std::ostream& out, const service::Datum& report);

}  // namespace ladder::cli
