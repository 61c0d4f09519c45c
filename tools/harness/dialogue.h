// A child process that is spoken to in lines, through its standard input and output.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/process.h"

namespace ladder::harness {

class Dialogue {
 public:
  // Its errors go to `log`.
  Dialogue(std::vector<std::string> arguments, std::filesystem::path log);

  Process& process() { return *process_; }

  // Nullopt once the process has ended and all its whole lines are read.
  std::optional<std::string> ReadLine();
  // Sends a line and reads one. Throws, with the end of the log, if the process ends instead.
  std::string Ask(const std::string& line);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> socket_{nullptr, std::fclose};
  std::optional<Process> process_;
};

}  // namespace ladder::harness
