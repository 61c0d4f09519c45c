// Counts one column's values in bars of equal width.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ladder/maintenance.h"

namespace ladder::detail {

// Survey every value, then count every value. All are of one type, and none is NaN.
class Histogram {
 public:
  void Survey(Value value);
  void MakeBars();
  void Count(Value value);
  const std::vector<HistogramBar>& bars() const { return bars_; }

 private:
  void MakeIntBars(int64_t lowest, int64_t highest);
  void MakeDoubleBars(double lowest, double highest);

  std::optional<HistogramBar> finite_;
  bool has_negative_infinity_ = false;
  bool has_positive_infinity_ = false;
  std::vector<HistogramBar> bars_;
};

}  // namespace ladder::detail
