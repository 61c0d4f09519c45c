// Links the replica library, which has to refuse empty options before it does anything.
#include <ladder/replica.h>

#include <cstdlib>

int main() {
  const auto replica = ladder::Replica::Open("replica.db", {});
  return replica.status().code() == ladder::Code::kInvalidArgument ? EXIT_SUCCESS : EXIT_FAILURE;
}
