#include "base/assert.h"

#include <cstdio>
#include <cstdlib>

namespace ladder::detail {

void FailAssertion(const char* condition, const char* file, int line) {
  (void)std::fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, condition);
  std::abort();
}

}  // namespace ladder::detail
