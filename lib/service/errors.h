// Requests and fronts report an error by throwing Failure. Each front catches it in one place.
#pragma once

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "ladder/status.h"

namespace ladder::service {

struct Failure {
  Status status;
  bool denied = false;  // The user may not make the request.
};

inline Status Invalid(std::string message) { return {Code::kInvalidArgument, std::move(message)}; }
inline Status Interrupted() { return {Code::kCancelled, "interrupted"}; }

// `what`, then the system's words for errno.
inline Status SystemError(const std::string& what) {
  const int error = errno;
  return {Code::kIoError, what + ": " + std::generic_category().message(error)};
}

[[noreturn]] inline void FailInvalid(std::string message) {
  throw Failure{Invalid(std::move(message))};
}

inline void Must(const Status& status) {
  if (!status.ok()) throw Failure{status};
}

template <typename T>
T Must(Result<T>&& result) {
  Must(result.status());
  return *std::move(result);
}

}  // namespace ladder::service
