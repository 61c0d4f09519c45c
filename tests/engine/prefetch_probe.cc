// Compiled to assembly only, which must still hold a prefetch.
#include "base/prefetch.h"

namespace ladder::test {
namespace {

[[gnu::noinline]] void OnlyPrefetch(const char* const* blocks) { detail::Prefetch(blocks[1], 256); }

}  // namespace

void PrefetchSecond(const char* const* blocks) { OnlyPrefetch(blocks); }

}  // namespace ladder::test
