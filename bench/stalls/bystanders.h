// A writer and a reader that have nothing to do with the job, and time how long they wait.
#pragma once

#include <ladder/ladder.h>

#include <atomic>
#include <future>

#include "common/timing.h"

namespace ladder::bench {

struct Waits {
  double writer_us = 0;
  double reader_us = 0;
};

class Bystanders {
 public:
  // Each gets a board and a thread of its own, and makes a call about every millisecond.
  explicit Bystanders(const Store& store);
  Bystanders(const Bystanders&) = delete;
  Bystanders& operator=(const Bystanders&) = delete;
  ~Bystanders() { stopping_ = true; }

  // A job may go on in the background after its call returns. This waits until only the writer
  // commits, and gives the time when it last saw a commit that was not its own.
  Clock::time_point AwaitQuiet();
  // Gives the longest call of each.
  Waits Stop();

 private:
  double LongestCall(const std::function<void()>& call) const;

  std::atomic<bool> stopping_ = false;
  std::atomic<Clock::time_point> other_commit_{};
  std::atomic<uint64_t> quiet_writes_ = 0;
  std::future<double> writer_;
  std::future<double> reader_;
};

}  // namespace ladder::bench
