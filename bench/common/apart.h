// Measuring in a process of its own, so that the memory measured is the work's alone.
#pragma once

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <type_traits>

#include "harness/process.h"

namespace ladder::bench {

// The caller must not have opened a store: RocksDB's threads do not survive a fork.
template <typename Work, typename Outcome = std::invoke_result_t<Work>>
Outcome RunApart(const Work& work) {
  static_assert(std::is_trivially_copyable_v<Outcome>);
  void* shared =
      mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  harness::CheckSystemCall(shared != MAP_FAILED, "mmap");
  const pid_t child = harness::ForkChild([&] {
    *static_cast<Outcome*>(shared) = work();
    _exit(EXIT_SUCCESS);
  });
  int status = 0;
  waitpid(child, &status, 0);
  const Outcome outcome = *static_cast<Outcome*>(shared);
  munmap(shared, sizeof(Outcome));
  if (status != 0) throw std::runtime_error("the measuring process failed");
  return outcome;
}

}  // namespace ladder::bench
