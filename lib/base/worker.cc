#include "base/worker.h"

#include <pthread.h>

#include <utility>

#include "base/error.h"

namespace ladder::detail {

void Worker::Post(Task task, std::size_t most_waiting) {
  const std::lock_guard lock(mutex_);
  if (stopping_ || tasks_.size() >= most_waiting) return;
  if (!thread_.joinable()) thread_ = std::thread(&Worker::Run, this);
  tasks_.push_back(std::move(task));
  wake_.notify_one();
}

void Worker::Repeat(std::chrono::milliseconds interval, Task task) {
  Post(
      [this, interval, task = std::move(task)] {
        auto due = std::chrono::steady_clock::now() + interval;
        std::unique_lock lock(mutex_);
        while (!wake_.wait_until(lock, due, [this] { return stopping_; })) {
          lock.unlock();
          due = std::chrono::steady_clock::now() + interval;
          (void)Guard(task);
          lock.lock();
        }
      },
      1);
}

void Worker::Stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Worker::Run() {
  pthread_setname_np(pthread_self(), name_);
  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return stopping_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    const Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    (void)Guard(task);
  }
}

}  // namespace ladder::detail
