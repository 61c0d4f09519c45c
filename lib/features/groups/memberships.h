// Which group of each grouping an id is in.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "format/keys.h"

namespace ladder::detail {

// Its key is SpaceKey(kMembershipRecord, space, id).
inline constexpr RecordKind kMembershipRecord{'y'};

using Memberships = std::map<std::string, std::string>;  // By grouping.

inline std::string EncodeMemberships(const Memberships& groups) {
  std::string value;
  for (const auto& [grouping, group] : groups) {
    PutString(value, grouping);
    PutString(value, group);
  }
  return value;
}

inline Memberships DecodeMemberships(std::optional<std::string_view> value) {
  Memberships groups;
  for (ByteReader in(value.value_or(""), "an id's groups"); !in.done();) {
    const std::string_view grouping = in.String();
    const std::string_view group = in.String();
    in.Require(!group.empty() && group.size() <= kMaxNameBytes &&
               groups.emplace(grouping, group).second);
  }
  return groups;
}

// Empty if it is in none.
inline std::string GroupIn(std::optional<std::string_view> memberships,
                           const std::string& grouping) {
  return DecodeMemberships(memberships)[grouping];
}

}  // namespace ladder::detail
