// Checking and comparing the names and options that callers give.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/score.h"

namespace ladder::detail {

// Each fails with kInvalidArgument, and says what is wrong.
void ValidateName(std::string_view name, const char* what, std::size_t longest = kMaxNameBytes);
inline void ValidateBoardName(std::string_view name) { ValidateName(name, "a board name"); }
void ValidateBoardOptions(const BoardOptions& options);
// For a board that is no season.
void RequireNoLeague(const BoardOptions& options);
// A rolling window could not take a score apart again that several ops had made.
void RequireOwnOp(std::string_view name, const BoardOptions& options, Op op);

// How many members of a full cohort that is.
uint32_t MembersIn(Quota quota, uint32_t cohort);

// One option in words, so that a difference can be named.
struct Setting {
  std::string name;
  std::string value;
};
// It also refuses a value that is not in its enum.
std::vector<Setting> SettingsOf(const BoardOptions& options);

// Both fail with kConflict, naming the first difference.
[[noreturn]] void FailOtherOptions(const std::string& subject, const std::vector<Setting>& stored,
                                   const std::vector<Setting>& wanted);
void RequireSameOptions(std::string_view name, const BoardOptions& stored,
                        const BoardOptions& wanted);

}  // namespace ladder::detail
