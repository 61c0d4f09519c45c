#include "features/ageing/steps.h"

#include "board/board_writer.h"

namespace ladder::detail {

std::string EncodeSteps(const BoardOptions& options, const Steps& steps) {
  std::string value;
  for (const StepScore& step : steps) {
    PutVarint(value, step.due.time_since_epoch() / options.window.step);
    PutScoreWords(value, step.score, options.columns.size());
  }
  return value;
}

Steps DecodeSteps(const BoardOptions& options, std::string_view value) {
  Steps steps;
  for (ByteReader in(value, "a member's steps in a rolling window"); !in.done();) {
    const uint64_t number = in.Varint();
    in.Require(number < static_cast<uint64_t>(INT64_MAX / options.window.step.count()));
    const StepScore step{Time(options.window.step * static_cast<int64_t>(number)),
                         ReadScoreWords(in, options.columns.size())};
    in.Require(steps.empty() || steps.back().due < step.due);
    steps.push_back(step);
  }
  return steps;
}

// From the newest back, so that it meets every sum that the member will ever have.
ScoreWords ScoreOfSteps(const BoardOptions& options, const Steps& steps) {
  ScoreWords score = steps.back().score;
  for (auto step = steps.rbegin() + 1; step != steps.rend(); ++step) {
    score = Combine(options, options.op, step->score, score).value_or(step->score);
  }
  return score;
}

}  // namespace ladder::detail
