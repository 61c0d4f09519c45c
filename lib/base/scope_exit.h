#pragma once

#include <utility>

namespace ladder::detail {

// Runs an action however its scope ends, also when the thread is cancelled. It must not throw.
template <typename Action>
class ScopeExit {
 public:
  explicit ScopeExit(Action action) : action_(std::move(action)) {}
  ~ScopeExit() {
    if (armed_) action_();
  }
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;

  void Cancel() { armed_ = false; }

 private:
  Action action_;
  bool armed_ = true;
};

}  // namespace ladder::detail
