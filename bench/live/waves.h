// How long a writer and a reader of a board wait while time changes all of its members.
#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>

namespace ladder::bench {

void MeasureWaves(const std::filesystem::path& folder, uint64_t players, std::ostream& out);

}  // namespace ladder::bench
