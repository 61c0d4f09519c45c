// Keeps exceptions from crossing the public API.
#pragma once

#include <exception>
#include <string>

#include "ladder/status.h"
#include "service/errors.h"

namespace ladder::service {

template <typename Start>
auto Starting(const Start& start) -> Result<decltype(start())> {
  try {
    return start();
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::exception& error) {
    return Status(Code::kIoError, std::string("cannot start: ") + error.what());
  }
}

}  // namespace ladder::service
