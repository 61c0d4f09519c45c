// Numbers and times as people write them, and the column types that hold them exactly.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ladder/limits.h"

namespace ladder::cli {

// The decimal mark. The other of the two may stand between thousands, as may a space or apostrophe.
enum class Mark : uint8_t { kPoint, kComma };

// Rewrites a cell as ParseValue reads it: "1.234,5" becomes "1234.5". Returns false unless it is a
// number under `mark`, an infinity, or shaped like a time. A time has no thousands, so either mark
// will do in one.
bool NormalizeNumber(std::string_view cell, Mark mark, std::string& plain);

// Replaces typographic signs, spaces and quotes, and full-width forms.
std::string ToAsciiForms(std::string_view text);

inline bool StartsWithDigit(std::string_view text) { return text.find_first_of("0123456789") == 0; }
inline bool IsTime(std::string_view plain) { return plain.find(':') != std::string_view::npos; }
// Of a normalized number, or of a time in seconds. It is only for comparing.
long double RoughValue(std::string_view plain);

// Cuts a normalized number or time to so many decimal places. Gives what rounding would then add to
// its last place, or nullopt if nothing but zeros was cut.
std::optional<int> CutToPlaces(std::string& plain, int places);

// What it takes to hold a number in an int64.
struct Precision {
  int places = 0;                  // The fewest decimal places that lose nothing.
  int written_places = 0;          // With the zeros that were written after them.
  int most_places = kMaxDecimals;  // Beyond these it overflows. Negative if it always does.

  bool fits() const { return places <= most_places; }
  // Makes this hold `other` too.
  void Include(const Precision& other);
};

// These two take a normalized number that is not a time.
Precision MeasurePrecision(std::string_view plain);
// Whether the nearest double gives back every digit.
bool FitsDouble(std::string_view plain);

}  // namespace ladder::cli
