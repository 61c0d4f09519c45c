#include "maintenance/check/histogram.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ladder::detail {
namespace {

constexpr int kHistogramBars = 20;

bool IsLower(Value a, Value b) {
  return a.is_int() ? a.AsInt() < b.AsInt() : a.AsDouble() < b.AsDouble();
}

}  // namespace

void Histogram::Survey(Value value) {
  if (std::isinf(value.AsDouble())) {
    (value.AsDouble() < 0 ? has_negative_infinity_ : has_positive_infinity_) = true;
    return;
  }
  if (!finite_) finite_ = {value, value};
  finite_->low = std::min(finite_->low, value, IsLower);
  finite_->high = std::max(finite_->high, value, IsLower);
}

void Histogram::MakeBars() {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (has_negative_infinity_) bars_.push_back({-kInfinity, -kInfinity});
  if (finite_ && finite_->low.is_int()) {
    MakeIntBars(finite_->low.AsInt(), finite_->high.AsInt());
  } else if (finite_) {
    MakeDoubleBars(finite_->low.AsDouble(), finite_->high.AsDouble());
  }
  if (has_positive_infinity_) bars_.push_back({kInfinity, kInfinity});
}

// Unsigned, because the span can be as wide as the type.
void Histogram::MakeIntBars(int64_t lowest, int64_t highest) {
  const auto base = static_cast<uint64_t>(lowest);
  const uint64_t span = static_cast<uint64_t>(highest) - base;
  const uint64_t width = span / kHistogramBars + 1;
  for (uint64_t bar = 0; bar <= span / width; ++bar) {
    const uint64_t low = bar * width;
    const uint64_t high = low + std::min(width - 1, span - low);
    bars_.push_back({static_cast<int64_t>(base + low), static_cast<int64_t>(base + high)});
  }
}

void Histogram::MakeDoubleBars(double lowest, double highest) {
  if (lowest == highest) return bars_.push_back({lowest, highest});
  double low = lowest;
  for (int bar = 1; bar <= kHistogramBars; ++bar) {
    const double high = std::lerp(lowest, highest, static_cast<double>(bar) / kHistogramBars);
    if (high > low) bars_.push_back({low, high});
    low = high;
  }
}

void Histogram::Count(Value value) {
  const auto above = std::ranges::upper_bound(bars_, value, IsLower, &HistogramBar::low);
  if (above != bars_.begin()) ++std::prev(above)->count;
}

}  // namespace ladder::detail
