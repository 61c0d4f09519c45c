// What stands behind a handle where the C++ object is not enough.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <variant>

#include "base/scope_exit.h"
#include "c/call.h"

namespace ladder::c {

using Changes = Result<std::vector<Change>>;

// Of a store or of a replica.
using QueuedWrite = std::variant<PendingWrite, std::shared_future<Changes>>;

// For an object that takes one thread at a time. Other languages do not expect a race to crash.
class OneCallAtATime {
 public:
  template <typename Work>
  auto Run(const Work& work) {
    if (busy_.exchange(true)) detail::Fail(Code::kBusy, "another call is using this handle");
    const detail::ScopeExit done([this] { busy_ = false; });
    return work();
  }

 private:
  std::atomic<bool> busy_ = false;
};

// Waits in short steps if there is a function that may cancel. `look` waits for the time that it is
// given, and says whether it has found what it waits for.
template <typename Look>
void WaitInSteps(std::chrono::milliseconds wait, const ProgressFunction& progress,
                 const Look& look) {
  while (true) {
    const auto step = progress ? std::min(wait, std::chrono::milliseconds(20)) : wait;
    if (look(step) || (wait -= step).count() <= 0) return;
    if (!progress({"waiting"})) detail::Fail(Code::kCancelled, "the wait was cancelled");
  }
}

}  // namespace ladder::c
