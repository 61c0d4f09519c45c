// One background thread, started on first use, that runs tasks in order.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace ladder::detail {

// A task reports its own failures. Whatever it throws is dropped.
class Worker {
 public:
  using Task = std::function<void()>;

  // The name shows in debuggers and profilers. At most 15 bytes.
  explicit Worker(const char* name) : name_(name) {}
  ~Worker() { Stop(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // Does nothing if the worker has stopped, or if `most_waiting` tasks have yet to start.
  void Post(Task task, std::size_t most_waiting);
  // Makes this the worker's only job. The interval runs from the start of one call to the next.
  void Repeat(std::chrono::milliseconds interval, Task task);
  // Runs the tasks that are waiting, and ends the thread. One caller at a time.
  void Stop();

 private:
  void Run();

  const char* name_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Task> tasks_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace ladder::detail
