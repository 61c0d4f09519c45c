// An earlier release of Ladder. Its module has that library and ladder.cc, and hides their names.
#include <dlfcn.h>

#include <cstdlib>

#include "contender.h"

namespace ladder::bench {

std::unique_ptr<Contender> StartRelease(const Setting& setting) {
  const char* path = std::getenv("LADDER_RELEASE_MODULE");  // NOLINT(concurrency-mt-unsafe)
  if (path == nullptr) throw Skipped("LADDER_RELEASE_MODULE is not set");
  void* module = dlopen(path, RTLD_NOW);
  void* start = module != nullptr ? dlsym(module, "StartReleasedLadder") : nullptr;
  if (start == nullptr) throw std::runtime_error(dlerror());  // NOLINT(concurrency-mt-unsafe)
  return std::unique_ptr<Contender>(
      reinterpret_cast<decltype(&StartReleasedLadder)>(start)(setting));
}

}  // namespace ladder::bench
