// How many requests of each kind there have been, and how long they took. Safe for many threads.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "base/mutex.h"

namespace ladder::supervisor {

// The upper ends of all buckets but the last, in microseconds.
inline constexpr std::array<int64_t, 19> kBucketEnds = {
    5,      10,     25,     50,      100,     250,     500,       1000,      2500,      5000,
    10'000, 25'000, 50'000, 100'000, 250'000, 500'000, 1'000'000, 2'500'000, 10'000'000};

template <typename Count>
struct CountsOf {
  std::array<Count, kBucketEnds.size() + 1> buckets{};
  Count nanoseconds{};
  Count failures{};
};

struct Counts : CountsOf<uint64_t> {
  uint64_t total() const;
  // In microseconds, as if the times in a bucket were spread evenly. Zero if there are none.
  double Quantile(double share) const;
  // With a `sign` of -1, it subtracts.
  void Add(const Counts& other, int sign = 1);
};

class RequestTimes {
 public:
  RequestTimes(std::string of_front, std::string of_request)
      : front(std::move(of_front)), request(std::move(of_request)) {}

  void Add(std::chrono::nanoseconds time, bool failed);
  Counts Read() const;

  const std::string front;  // "resp" or "http".
  const std::string request;

 private:
  CountsOf<std::atomic<uint64_t>> counts_;
};

class Traffic {
 public:
  using Kind = std::pair<std::string, std::string>;  // A front and a request.

  // Only for names from a fixed table, since each lasts as long as this.
  RequestTimes& Of(const std::string& front, const std::string& request);
  // Those that have occurred.
  std::map<Kind, Counts> Read() const;

 private:
  mutable detail::Mutex mutex_{detail::LockRank::kLeaf};
  std::map<Kind, RequestTimes> kinds_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::supervisor
