// Turns Ladder's failures into exceptions, for programs that only report them.
#pragma once

#include <ladder/status.h>

#include <stdexcept>
#include <utility>

namespace ladder::harness {

inline void Must(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Must(Result<T> result) {
  Must(result.status());
  return *std::move(result);
}

}  // namespace ladder::harness
