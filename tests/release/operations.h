// Seeded writes of every kind that the first release has, and of no other.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace ladder::test {

// The series that is closed, sealed and paid, and one that rolls over by the clock.
inline constexpr std::string_view kManualSeries = "cup";
inline constexpr std::string_view kDailySeries = "daily";

// All that a write depends on, so that two builds make the same one.
struct WriteRecipe {
  std::size_t kind = 0;  // An index into OperationNames().
  uint64_t seed = 0;
  uint64_t season = 1;  // The open one of kManualSeries.
  Time now{};
  Time rollover{};  // Of kDailySeries.
};

struct MadeWrite {
  Batch batch;
  WriteOptions options;
};

// The first makes the boards and series that the others use.
std::vector<std::string_view> OperationNames();
MadeWrite MakeWrite(const WriteRecipe& recipe);

}  // namespace ladder::test
