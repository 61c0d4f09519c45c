// How standings are printed, and how import knows such a file again.
#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "cli/output.h"

namespace ladder::cli {

void PrintStandings(std::ostream& out, Format format, const service::Standings& standings);

// The heading of a score column: its name, or "rank (score)" if another column has that heading.
std::string ScoreHeading(std::string_view name);

// Whether these are the headings of an export.
bool IsExportHeader(const std::vector<std::string>& headings);

}  // namespace ladder::cli
