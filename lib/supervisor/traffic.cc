#include "supervisor/traffic.h"

#include <numeric>

namespace ladder::supervisor {

uint64_t Counts::total() const {
  return std::accumulate(buckets.begin(), buckets.end(), uint64_t{0});
}

double Counts::Quantile(double share) const {
  double left = share * static_cast<double>(total());
  double start = 0;
  for (std::size_t i = 0; i < kBucketEnds.size() && left > 0; ++i) {
    const auto count = static_cast<double>(buckets[i]);
    const auto end = static_cast<double>(kBucketEnds[i]);
    if (left <= count) return start + (end - start) * left / count;
    left -= count;
    start = end;
  }
  return start;
}

void Counts::Add(const Counts& other, int sign) {
  for (std::size_t i = 0; i < buckets.size(); ++i) buckets[i] += sign * other.buckets[i];
  nanoseconds += sign * other.nanoseconds;
  failures += sign * other.failures;
}

void RequestTimes::Add(std::chrono::nanoseconds time, bool failed) {
  std::size_t bucket = 0;
  while (bucket < kBucketEnds.size() && time > std::chrono::microseconds(kBucketEnds[bucket]))
    ++bucket;
  counts_.buckets[bucket].fetch_add(1, std::memory_order_relaxed);
  counts_.nanoseconds.fetch_add(time.count(), std::memory_order_relaxed);
  if (failed) counts_.failures.fetch_add(1, std::memory_order_relaxed);
}

Counts RequestTimes::Read() const {
  Counts counts;
  for (std::size_t i = 0; i < counts.buckets.size(); ++i) counts.buckets[i] = counts_.buckets[i];
  counts.nanoseconds = counts_.nanoseconds;
  counts.failures = counts_.failures;
  return counts;
}

RequestTimes& Traffic::Of(const std::string& front, const std::string& request) {
  const detail::MutexLock lock(mutex_);
  return kinds_.try_emplace({front, request}, front, request).first->second;
}

std::map<Traffic::Kind, Counts> Traffic::Read() const {
  std::map<Kind, Counts> all;
  const detail::MutexLock lock(mutex_);
  for (const auto& [kind, times] : kinds_) {
    if (const Counts counts = times.Read(); counts.total() > 0) all.emplace(kind, counts);
  }
  return all;
}

}  // namespace ladder::supervisor
