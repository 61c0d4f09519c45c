#include "base/worker.h"

#include <pthread.h>

#include <memory>
#include <utility>

#include "base/error.h"
#include "base/logger.h"
#include "base/scope_exit.h"

namespace ladder::detail {

namespace {

thread_local const Worker* current_worker = nullptr;

}  // namespace

const Worker* Worker::Current() { return current_worker; }

void Worker::Post(Task task, std::size_t most_waiting) {
  const MutexLock lock(mutex_);
  if (stopping_ || tasks_.size() >= most_waiting) return;
  if (!thread_.joinable()) thread_ = std::thread(&Worker::Run, this);
  tasks_.push_back(std::move(task));
  wake_.NotifyAll();
}

void Worker::Repeat(std::chrono::milliseconds interval, Task task) {
  const MutexLock lock(mutex_);
  if (!thread_.joinable()) thread_ = std::thread(&Worker::Run, this);
  repeated_ = std::move(task);
  interval_ = interval;
  due_ = std::chrono::steady_clock::now() + interval;
  wake_.NotifyAll();
}

void Worker::Stop() {
  LADDER_ASSERT(Current() != this);
  // It goes round again if the thread is replaced meanwhile.
  while (true) {
    std::thread thread;
    {
      const MutexLock lock(mutex_);
      stopping_ = true;
      thread = std::move(thread_);
    }
    if (!thread.joinable()) return;
    wake_.NotifyAll();
    thread.join();
  }
}

void Worker::Run() {
  pthread_setname_np(pthread_self(), name_);
  current_worker = this;
  ScopeExit on_thread_exit([this] { (void)Guard([this] { ReplaceThread(); }); });
  for (bool stopped = false; !stopped;) {
    const Status status = Guard([&] {
      const Task task = NextTask();
      stopped = !task;
      if (task) task();
    });
    if (!status.ok()) logger_.NoteBackgroundError(name_, status);
  }
  on_thread_exit.Cancel();
}

// Empty once the worker has stopped.
Worker::Task Worker::NextTask() {
  const MutexLock lock(mutex_);
  while (tasks_.empty()) {
    const auto now = std::chrono::steady_clock::now();
    if (stopping_) return {};
    if (!repeated_) {
      wake_.Wait(mutex_);
    } else if (now < due_) {
      wake_.WaitFor(mutex_, due_ - now);
    } else {
      due_ = now + interval_;
      return repeated_;
    }
  }
  Task task = std::move(tasks_.front());
  tasks_.pop_front();
  return task;
}

void Worker::ReplaceThread() {
  logger_.NoteBackgroundError(name_, {Code::kCancelled, "the caller's function ended its thread"});
  const MutexLock lock(mutex_);
  const auto ended = std::make_shared<std::thread>();
  std::thread successor([this, ended] {
    mutex_.Lock();
    mutex_.Unlock();
    if (ended->joinable()) ended->join();
    Run();
  });
  *ended = std::exchange(thread_, std::move(successor));
}

}  // namespace ladder::detail
