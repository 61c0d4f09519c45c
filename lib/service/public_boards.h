// The boards whose top anyone may watch. Each is a profile in an id space that only admins can
// write, so it is stored, dumped and replicated as any other.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ladder/store.h"
#include "service/errors.h"
#include "service/number.h"

namespace ladder::service {

inline constexpr std::string_view kPublicSpace = "ladder:public";

// Zero if it is not public.
inline uint64_t PublicRows(const Store& store, std::string_view name) {
  return ParseNumber<uint64_t>(Must(store.ProfileOf(name, kPublicSpace))).value_or(0);
}

inline void SetPublicRows(Batch& batch, std::string_view name, uint64_t rows) {
  batch.SetProfile(name, rows > 0 ? std::to_string(rows) : "", kPublicSpace);
}

}  // namespace ladder::service
