// Inside the library a failure travels as an exception. Guard turns it into a Status wherever
// control returns to the host: at the public API and at the top of each background thread.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/mutex.h"
#include "ladder/status.h"

namespace ladder::detail {

class Error : public std::exception {
 public:
  explicit Error(Status status) : status_(std::move(status)) {}
  const Status& status() const { return status_; }
  const char* what() const noexcept override { return status_.message().c_str(); }

 private:
  Status status_;
};

[[noreturn]] void Fail(Code code, std::string message);

inline void Check(const Status& status) {
  if (!status.ok()) throw Error(status);
}

// Bytes made safe for a message: control characters and broken UTF-8 become \xNN.
std::string Printable(std::string_view bytes);
// The same for users' ids and names: shortened, and in quotes.
std::string Quote(std::string_view bytes);

// pthread_exit and cancellation unwind the stack too, and the process ends if a catch block keeps
// them. So every `catch (...)` calls this, or CurrentFailure, or rethrows.
inline void RethrowThreadExit() {
  if (!std::current_exception()) throw;
}

// Only inside a catch block.
Status CurrentFailure();

// Gives a Status for a body that returns nothing, and otherwise a Result.
template <typename Body>
auto Guard(Body&& body) {
  using Returned = std::invoke_result_t<Body>;
  using Guarded = std::conditional_t<std::is_void_v<Returned>, Status, Result<Returned>>;
  try {
    if constexpr (std::is_void_v<Returned>) {
      body();
      return Status();
    } else {
      return Guarded(body());
    }
  } catch (...) {
    return Guarded(CurrentFailure());
  }
}

// Calls one of the host's functions, whose exceptions must not pass for the library's own.
template <typename Function, typename... Arguments>
auto CallHost(const Function& function, Arguments&&... arguments) {
  const HeldLocks::Suspended suspended;
  try {
    return function(std::forward<Arguments>(arguments)...);
  } catch (const std::exception& thrown) {
    Fail(Code::kCancelled, "the caller's function threw " + Quote(thrown.what()));
  } catch (...) {
    RethrowThreadExit();
    Fail(Code::kCancelled, "the caller's function threw an exception");
  }
}

}  // namespace ladder::detail
