// How inspect's reports are printed.
#pragma once

#include <ostream>
#include <string>

#include "ladder/log.h"
#include "ladder/maintenance.h"

namespace ladder::cli {

struct StoreInspection : StoreReport, StoreDigest {};

void WriteInspection(std::ostream& out, const StoreInspection& report);
void WriteInspection(std::ostream& out, const BoardReport& report);

// One object, on one line.
std::string InspectionJson(const StoreInspection& report);
std::string InspectionJson(const BoardReport& report);

}  // namespace ladder::cli
