#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <thread>

#include "base/mutex.h"

namespace ladder::detail {

class Logger;

// One background thread of a store, started on first use, that runs tasks in order. What a task
// throws goes to the store's logger. If a host's function ends the thread, another takes over.
class Worker {
 public:
  using Task = std::function<void()>;

  // The name shows in debuggers and profilers. At most 15 bytes.
  Worker(const char* name, Logger& logger) : name_(name), logger_(logger) {}
  ~Worker() { Stop(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // The worker whose thread this is, or null.
  static const Worker* Current();
  const Logger& logger() const { return logger_; }

  // Does nothing if the worker has stopped, or if `most_waiting` tasks have yet to start.
  void Post(Task task, std::size_t most_waiting);
  // At most once. The interval runs from the start of one call to the next.
  void Repeat(std::chrono::milliseconds interval, Task task);
  // Runs the tasks that are waiting, and ends the thread. One caller at a time, on another thread.
  void Stop();

 private:
  void Run();
  Task NextTask();
  void ReplaceThread();

  const char* const name_;
  Logger& logger_;
  Mutex mutex_{LockRank::kWorker};
  CondVar wake_;
  std::deque<Task> tasks_ LADDER_GUARDED_BY(mutex_);
  Task repeated_ LADDER_GUARDED_BY(mutex_);
  std::chrono::milliseconds interval_ LADDER_GUARDED_BY(mutex_){};
  std::chrono::steady_clock::time_point due_ LADDER_GUARDED_BY(mutex_);
  bool stopping_ LADDER_GUARDED_BY(mutex_) = false;
  std::thread thread_ LADDER_GUARDED_BY(mutex_);
};

}  // namespace ladder::detail
