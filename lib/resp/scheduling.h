// A thread that a request wakes normally takes a core at once. With more busy clients than cores,
// it takes it from the thread that holds the writer mutex, and all queue up behind that one. So
// while that lasts, connections' threads ask the kernel to let running threads go on.
#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace ladder::resp {

class BusyConnections {
 public:
  // One connection's thread.
  class Thread {
   public:
    explicit Thread(BusyConnections& all) : all_(all) {}
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;
    ~Thread() { SetIdle(); }

    void SetBusy() {
      constexpr auto kLinger = std::chrono::milliseconds(200);
      const Clock::time_point now = Clock::now();
      busy_ = true;
      if (++all_.busy_ > all_.cores_) all_.until_ = now + kLinger;
      const bool overloaded = now < all_.until_.load();
      if (overloaded == batch_policy_ || !default_policy_) return;
      batch_policy_ = overloaded;
      const sched_param no_priority{};
      sched_setscheduler(0, batch_policy_ ? SCHED_BATCH : SCHED_OTHER, &no_priority);
    }

    void SetIdle() {
      if (busy_) --all_.busy_;
      busy_ = false;
    }

   private:
    BusyConnections& all_;
    const bool default_policy_ =
        sched_getscheduler(0) == SCHED_OTHER;  // A host's own choice stays.
    bool busy_ = false;
    bool batch_policy_ = false;
  };

 private:
  using Clock = std::chrono::steady_clock;

  const unsigned cores_ = std::thread::hardware_concurrency();
  std::atomic<unsigned> busy_ = 0;
  std::atomic<Clock::time_point> until_{};
};

}  // namespace ladder::resp
