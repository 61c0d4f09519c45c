// Running victim.cc.
#pragma once

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "harness/dialogue.h"
#include "victim_path.h"

namespace ladder::test {

// Gives the lines that it printed. Throws unless SIGKILL ended it.
template <typename... Arguments>
std::vector<std::string> RunVictim(const std::string& verb, const std::filesystem::path& store,
                                   const Arguments&... arguments) {
  const auto text = [](const auto& value) { return (std::ostringstream() << value).str(); };
  harness::Dialogue victim({LADDER_KILL_VICTIM, verb, store, text(arguments)...},
                           store.string() + ".log");
  std::vector<std::string> lines;
  while (std::optional<std::string> line = victim.ReadLine()) lines.push_back(*std::move(line));
  victim.process().Wait(SIGKILL);
  return lines;
}

inline void CopyOver(const std::filesystem::path& from, const std::filesystem::path& to) {
  remove_all(to);
  copy(from, to, std::filesystem::copy_options::recursive);
}

}  // namespace ladder::test
