// A process of its own for one contender, so that its memory is its own and it can be killed.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "rows.h"

namespace ladder::bench {

enum class Verdict { kMeasured, kSkipped, kFailed };

struct Finding {
  Verdict verdict = Verdict::kMeasured;
  std::string note;  // The contender's version if it was measured, and otherwise why not.
  Figures figures;

  bool measured() const { return verdict == Verdict::kMeasured; }
};

struct Request {
  Step step = nullptr;
  bool measured = false;  // Run the step through Measure.
  bool started = true;    // Start the contender first, if it is not running.
};

class Worker {
 public:
  // Forks: the new process begins with a copy of `rig`, which must hold no contender. The caller
  // has one thread, and is a subreaper, so that it can wait for the worker's own children.
  explicit Worker(Rig& rig);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { Kill(); }

  // Zero once it has been killed.
  pid_t pid() const { return pid_; }

  // Brings `rig.step` up to date. Kills a worker that takes longer than `seconds`, or if a signal
  // interrupts the wait.
  Finding Ask(const Request& request, double seconds);

 private:
  // Sends SIGKILL to the worker and any server of its own, and waits for them all.
  void Kill();

  Rig& rig_;
  pid_t pid_ = 0;
  int socket_ = -1;
};

}  // namespace ladder::bench
