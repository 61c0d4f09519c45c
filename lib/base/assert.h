// Checks of invariants, for test builds.
#pragma once

namespace ladder::detail {

// For a mistake in Ladder's own code, never for input, stored data or I/O. Only a build with
// LADDER_ASSERTIONS checks it, because the library must not end its host.
#ifdef LADDER_ASSERTIONS
inline constexpr bool kChecksInvariants = true;
#else
inline constexpr bool kChecksInvariants = false;
#endif

[[noreturn]] void FailAssertion(const char* condition, const char* file, int line);

#define LADDER_ASSERT(condition)                       \
  (!::ladder::detail::kChecksInvariants || (condition) \
       ? void()                                        \
       : ::ladder::detail::FailAssertion(#condition, __FILE__, __LINE__))

}  // namespace ladder::detail
