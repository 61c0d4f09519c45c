// The demo ends at its first error. A real server would go on.
#pragma once

#include <ladder/status.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <utility>

namespace demo {

[[noreturn]] inline void Fail(const std::string& reason) {
  std::cout.flush();
  std::cerr << "ladder-demo: " << reason << '\n';
  std::_Exit(EXIT_FAILURE);
}

inline void Check(const ladder::Status& status) {
  if (!status.ok()) Fail(status.ToString());
}

template <typename T>
T Checked(ladder::Result<T> result) {
  Check(result.status());
  return *std::move(result);
}

}  // namespace demo
