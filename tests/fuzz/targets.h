// One entry point for each decoder of untrusted bytes. libFuzzer and the seeded test share them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ladder::fuzz {

struct Target {
  std::string name;
  // Throws detail::Error if the decoder refuses the input, and std::logic_error if what it accepted
  // does not encode and decode to the same again.
  void (*decode)(std::string_view input);
  std::vector<std::string> seeds;  // All valid.
};

const std::vector<Target>& Targets();
// Those of the command, which are among the above if it is built.
std::vector<Target> ImportTargets();

std::vector<Target> LiveTargets();
Target ZoneFileTarget();

void FuzzRespRequests(std::string_view input);
// A Lua pattern, and after a line break its subject.
void FuzzPatternCost(std::string_view input);

// Whether the decoder accepts the input. Throws for any fault, a refusal with a wrong code
// included.
bool Accepts(const Target& target, std::string_view input);

}  // namespace ladder::fuzz
