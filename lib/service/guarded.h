// Keeps exceptions from crossing the public API.
#pragma once

#include "base/error.h"
#include "service/errors.h"

namespace ladder::service {

// As detail::Guard, for a body that may also throw Failure.
template <typename Body>
auto Guarded(const Body& body) {
  return detail::Guard([&] {
    try {
      return body();
    } catch (const Failure& failure) {
      throw detail::Error(failure.status);
    }
  });
}

}  // namespace ladder::service
