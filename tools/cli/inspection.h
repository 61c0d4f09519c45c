// How inspect's reports are printed.
#pragma once

#include <ostream>
#include <string>

#include "ladder/maintenance.h"

namespace ladder::cli {

void WriteInspection(std::ostream& out, const StoreReport& report);
void WriteInspection(std::ostream& out, const BoardReport& report);

// One object, on one line.
std::string InspectionJson(const StoreReport& report);
std::string InspectionJson(const BoardReport& report);

}  // namespace ladder::cli
