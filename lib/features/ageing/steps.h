// What a rolling board stores of each member.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/entry.h"
#include "ladder/score.h"

namespace ladder::detail {

// A member's submits within one step, and when they leave the window. The oldest comes first.
struct StepScore {
  Time due;
  ScoreWords score{};
};
using Steps = std::vector<StepScore>;

std::string EncodeSteps(const BoardOptions& options, const Steps& steps);
Steps DecodeSteps(const BoardOptions& options, std::string_view value);
// Of one step or more. Fails with kInvalidArgument if the score overflows, now or as it ages.
ScoreWords ScoreOfSteps(const BoardOptions& options, const Steps& steps);

}  // namespace ladder::detail
