// Race results, which give the winner's time and then how far each of the others is behind: +5.2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/command.h"
#include "cli/import/example.h"

namespace ladder::cli {

// What a value with a plus sign is added to. These are the words of --gaps, in order.
enum class Gaps : uint8_t {
  kLeader,    // The last value without a sign.
  kPrevious,  // The row above.
  kNone,
};

// Takes a column's values in file order. Constant memory.
class GapSurvey {
 public:
  // `plain` is the normalized `cell`.
  void Add(std::string_view plain, std::string_view cell, uint64_t line);
  // Such as "1:30:00.5 (WR)". Its gaps must not pass for times.
  void AddUnreadable(std::string_view cell, uint64_t line);

  // Nullopt if the values could be gaps, but that is not sure.
  std::optional<Gaps> Settle(const Column& column) const;
  // The first value without a sign, and the first with a plus.
  const std::optional<Example>& leader() const { return leader_; }
  const std::optional<Example>& first_gap() const { return first_gap_; }

 private:
  std::optional<Example> leader_;
  std::optional<Example> first_gap_;
  long double leader_value_ = 0;
  long double last_gap_ = 0;
  bool leader_has_colon_ = false;
  bool has_minus_ = false;
  bool has_gap_below_leader_ = false;
  bool is_one_race_ = true;  // One leader, then gaps that never shrink.
};

}  // namespace ladder::cli
