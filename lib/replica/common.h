// What the parts of a replica share.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "ladder/status.h"
#include "ladder/write.h"

namespace ladder::replica {

using Clock = std::chrono::steady_clock;
using WriteResult = Result<std::vector<Change>>;

// Owns an object of a C library.
template <auto kDestroy>
struct Deleter {
  void operator()(auto* object) const { kDestroy(object); }
};
template <typename T, auto kDestroy>
using Owned = std::unique_ptr<T, Deleter<kDestroy>>;

// Asks a function of the host, which may be empty. An exception counts as a yes.
inline bool IsCancelled(const std::function<bool()>& cancelled) {
  try {
    return cancelled && cancelled();
  } catch (...) {
    detail::RethrowThreadExit();
    return true;
  }
}

// `body` gives a Status or a Result. Only a lack of memory or of threads can throw here.
template <typename Body>
std::invoke_result_t<Body> CatchExceptions(const Body& body) {
  try {
    return body();
  } catch (const std::exception&) {
    // Short enough to need no memory.
    return Status(Code::kIoError, "out of memory");
  }
}

}  // namespace ladder::replica
