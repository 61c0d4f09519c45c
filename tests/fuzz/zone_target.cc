// The reader of time zone files. Whatever it accepts must be fit to store.
#include <stdexcept>

#include "base/error.h"
#include "features/seasons/time_zone.h"
#include "fuzz/targets.h"
#include "support/zone_file.h"

namespace ladder::fuzz {
namespace {

void FuzzZoneFile(std::string_view input) {
  const std::string stored = detail::EncodeZone(detail::ParseZoneFile(input));
  if (stored.size() > detail::kMaxZoneRulesBytes ||
      !detail::Guard([&] { detail::DecodeZone(stored); }).ok()) {
    throw std::logic_error("a zone's rules cannot be stored");
  }
}

}  // namespace

Target ZoneFileTarget() {
  const detail::ZoneRules offsets = {{0, -2205}, {-100, 3600}, {7'200'000'000, 0}};
  return {"zone-file",
          FuzzZoneFile,
          {test::ZoneFile(offsets, "WET0WEST,M3.5.0/1,M10.5.0"),
           test::ZoneFile(offsets, "<+1030>-10:30<+11>-11,J60/-1:02:03,300/167"),
           test::ZoneFile({{0, 0}}, "EST5"), test::ZoneFile({{0, 0}, {9, 60}}, "", '\0')}};
}

}  // namespace ladder::fuzz
