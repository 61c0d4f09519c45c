// Reads a zone's offsets from this machine's time zone database, whose format is RFC 8536's TZif.
//
// No library in Debian 12 serves: cctz 2.3 and date 3.0 misread "slim" files, and they and Abseil
// keep a zone for the life of the process, which hides an update of the database.
#pragma once

#include <string>
#include <string_view>

#include "features/seasons/series_records.h"

namespace ladder::detail {

// The offsets for 1970 to 2200. After that the last one holds. Each call reads the file again, from
// $TZDIR or else /usr/share/zoneinfo. "UTC" needs no file. Fails with kInvalidArgument.
ZoneRules LoadZone(const std::string& name);

// The same from a file's contents. Fails with kDamaged.
ZoneRules ParseZoneFile(std::string_view bytes);

}  // namespace ladder::detail
