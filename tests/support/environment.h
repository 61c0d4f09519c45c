// The settings by which a soak lengthens a test, or a failure is replayed.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace ladder::test {

inline uint64_t NumberFromEnvironment(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoull(text);
}

}  // namespace ladder::test
