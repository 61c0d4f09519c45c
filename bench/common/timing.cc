#include "common/timing.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <future>

#include "common/workload.h"

namespace ladder::bench {
namespace {

// Numbers start from the clock, so that a row never reads the members that the last one warmed.
uint64_t FirstNumber() { return Mix(Clock::now().time_since_epoch().count()); }

}  // namespace

double Quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

void Histogram::Add(std::chrono::nanoseconds duration) {
  const auto nanoseconds = static_cast<uint64_t>(duration.count());
  const int shift = std::max(0, 63 - std::countl_zero(nanoseconds) - kMantissaBits);
  ++buckets_[(static_cast<uint64_t>(shift) << kMantissaBits) + (nanoseconds >> shift)];
  ++count_;
  worst_ = std::max(worst_, nanoseconds);
}

void Histogram::Merge(const Histogram& other) {
  std::ranges::transform(buckets_, other.buckets_, buckets_.begin(), std::plus());
  count_ += other.count_;
  worst_ = std::max(worst_, other.worst_);
}

double Histogram::Microseconds(double quantile) const {
  const auto wanted = static_cast<uint64_t>(std::ceil(quantile * static_cast<double>(count_)));
  int bucket = 0;
  for (uint64_t seen = buckets_[0]; seen < wanted;) seen += buckets_[++bucket];
  const int shift = std::max(0, (bucket >> kMantissaBits) - 1);
  const double middle = std::ldexp(bucket - (shift << kMantissaBits) + 0.5, shift);
  return std::min(middle / 1e3, WorstMicroseconds());
}

Figures Timing::ToFigures(uint64_t operations_per_call) const {
  Figures figures = {{"operations", static_cast<double>(latency.count() * operations_per_call)},
                     {"seconds", seconds},
                     {"p50_us", latency.Microseconds(0.5)},
                     {"worst_us", latency.WorstMicroseconds()}};
  if (latency.count() >= 100) figures["p99_us"] = latency.Microseconds(0.99);
  if (latency.count() >= 1000) figures["p999_us"] = latency.Microseconds(0.999);
  return figures;
}

Timing Repeat(Limit limit, const Call& call) {
  Timing timing;
  uint64_t number = FirstNumber();
  const Clock::time_point start = Clock::now();
  Clock::time_point previous = start;
  do {
    call(number++);
    const Clock::time_point now = Clock::now();
    timing.latency.Add(now - previous);
    previous = now;
    timing.seconds = std::chrono::duration<double>(now - start).count();
  } while (timing.latency.count() < limit.least_calls ||
           (timing.seconds < limit.seconds && timing.latency.count() < limit.calls));
  return timing;
}

Timing RepeatPaced(double seconds, double interval_us, const Call& call) {
  Timing timing;
  uint64_t number = FirstNumber();
  const Clock::time_point start = Clock::now();
  do {
    const double due = static_cast<double>(timing.latency.count()) * interval_us / 1e6;
    while (SecondsSince(start) < due) {
      // The intervals are far shorter than a sleep.
    }
    const Clock::time_point begun = Clock::now();
    call(number++);
    timing.latency.Add(Clock::now() - begun);
    timing.seconds = SecondsSince(start);
    timing.furthest_behind_us = std::max(timing.furthest_behind_us, (timing.seconds - due) * 1e6);
  } while (timing.seconds < seconds);
  return timing;
}

Timing RepeatOnThreads(int threads, double seconds, const std::function<Call()>& make_call) {
  std::vector<Call> calls(threads);
  std::ranges::generate(calls, make_call);
  std::vector<std::future<Timing>> running;
  running.reserve(calls.size());

  const Clock::time_point start = Clock::now();
  for (const Call& call : calls) {
    running.push_back(std::async(std::launch::async, [&call, seconds, start] {
      return Repeat({.seconds = seconds - SecondsSince(start)}, call);
    }));
  }
  Timing total;
  for (std::future<Timing>& thread : running) total.latency.Merge(thread.get().latency);
  total.seconds = SecondsSince(start);
  return total;
}

}  // namespace ladder::bench
