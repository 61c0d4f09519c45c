// The forms in which people write one score, whatever file it is in.
#pragma once

#include <string>
#include <string_view>

#include "cli/import/numbers.h"

namespace ladder::cli {

struct Cell {
  std::string plain;         // As NormalizeNumber gives it, with any sign that was written.
  std::string_view unit{};   // Such as "$" or "%", which is no part of `plain`.
  bool is_par = false;       // Golf's E, which is 0 only among signed whole numbers.
  bool may_be_time = false;  // Such as 58m, which is a time only among times.
};

// Returns false unless the text has one of the forms, with this decimal mark.
bool ReadCell(std::string_view text, Mark mark, Cell& cell);

// Whether it is a number or a time under either mark.
bool IsNumeric(std::string_view text);

}  // namespace ladder::cli
