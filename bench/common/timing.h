// Timed loops, and the latencies that they record.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

namespace ladder::bench {

// Measured values by name. A name ends in its unit.
using Figures = std::map<std::string, double>;

using Clock = std::chrono::steady_clock;

inline double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The value that this share of the values do not exceed.
double Quantile(std::vector<double> values, double share);

// Keeps any number of durations to within 1%, in a fixed space that leaves memory figures alone.
class Histogram {
 public:
  void Add(std::chrono::nanoseconds duration);
  void Merge(const Histogram& other);

  uint64_t count() const { return count_; }
  // The duration that this share of the samples did not exceed.
  double Microseconds(double quantile) const;
  double WorstMicroseconds() const { return static_cast<double>(worst_) / 1e3; }

 private:
  static constexpr int kMantissaBits = 6;

  std::array<uint64_t, std::size_t{64} << kMantissaBits> buckets_{};
  uint64_t count_ = 0;
  uint64_t worst_ = 0;
};

struct Timing {
  double seconds = 0;
  Histogram latency;              // Of each call.
  double furthest_behind_us = 0;  // In a paced loop, from when a call was due to when it ended.

  // "operations", "seconds", and the percentiles that there are enough calls for.
  Figures ToFigures(uint64_t operations_per_call = 1) const;
};

// A loop ends at whichever of the first two it reaches first, after at least one call.
struct Limit {
  double seconds = std::numeric_limits<double>::infinity();
  uint64_t calls = std::numeric_limits<uint64_t>::max();
  uint64_t least_calls = 0;
};

// Takes a number that no other call of the same loop gets.
using Call = std::function<void(uint64_t number)>;

// A call's time includes making up its operation and one reading of the clock.
Timing Repeat(Limit limit, const Call& call);
// Starts a call every `interval_us`, and catches up after a slow one.
Timing RepeatPaced(double seconds, double interval_us, const Call& call);
// Each thread repeats the call that `make_call` returned for it.
Timing RepeatOnThreads(int threads, double seconds, const std::function<Call()>& make_call);

}  // namespace ladder::bench
