// Ids and names in CSV.
#pragma once

#include <string>
#include <string_view>

#include "service/text.h"

namespace ladder::cli {

using service::Counted, service::DisplayWidth, service::Escape, service::FoldName,
    service::HasLookalikes, service::IsAscii, service::IsUtf8, service::Join, service::Printable,
    service::Quote, service::Trim, service::Unescape;

// Escaped, quoted where CSV needs it, and with an apostrophe before anything like a formula.
std::string CsvCell(std::string_view bytes);
// Undoes CsvCell, once a CSV parser has taken the quotes off.
std::string DecodeCell(std::string_view cell);

}  // namespace ladder::cli
