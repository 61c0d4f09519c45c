// A thread that a request wakes normally takes a core at once. With more busy clients than cores,
// it takes it from the thread whose turn it is to write, and all queue up behind that one. So while
// there is a crowd, connections' threads ask the kernel to let running threads go on.
#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace ladder::resp {

class Crowd {
 public:
  // One connection's thread.
  class Member {
   public:
    explicit Member(Crowd& crowd) : crowd_(crowd) {}
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;
    ~Member() { Rest(); }

    void Work() {
      constexpr auto kLinger = std::chrono::milliseconds(200);
      const Clock::time_point now = Clock::now();
      working_ = true;
      if (++crowd_.working_ > crowd_.cores_) crowd_.until_ = now + kLinger;
      const bool crowded = now < crowd_.until_.load();
      if (crowded == polite_ || !ordinary_) return;
      polite_ = crowded;
      const sched_param no_priority{};
      sched_setscheduler(0, polite_ ? SCHED_BATCH : SCHED_OTHER, &no_priority);
    }

    void Rest() {
      if (working_) --crowd_.working_;
      working_ = false;
    }

   private:
    Crowd& crowd_;
    const bool ordinary_ = sched_getscheduler(0) == SCHED_OTHER;  // A host's own choice stays.
    bool working_ = false;
    bool polite_ = false;
  };

 private:
  using Clock = std::chrono::steady_clock;

  const unsigned cores_ = std::thread::hardware_concurrency();
  std::atomic<unsigned> working_ = 0;
  std::atomic<Clock::time_point> until_{};
};

}  // namespace ladder::resp
