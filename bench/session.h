// Takes one job through its rows, checking, loading and churning the board once for all of them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "worker.h"

namespace ladder::bench {

struct Workplace {
  std::filesystem::path scratch;
  bool keep = false;               // Leave stores in `scratch`, and reuse those that are there.
  std::filesystem::path profiles;  // If not empty, perf records each row into this folder.
  double fsync_us = 0;
};

class Session {
 public:
  Session(const Job& job, const Workplace& workplace);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  const Job& job() const { return rig_.job; }

  // If something that the row needs did not succeed, gives that reason.
  Finding Run(const Row& row);

 private:
  Finding Prepare(const Row& row);
  Finding Once(std::string_view row_name);
  Finding Load();
  Finding CompareWithLadder();
  Finding Sample(const Row& row);
  Finding Ask(const Request& request, std::string_view profile_name = {});

  const Workplace& workplace_;
  std::filesystem::path home_;
  Rig rig_;
  std::optional<Worker> worker_;
  std::map<std::string_view, Finding> done_;  // The rows that run only once.
  std::optional<Finding> lost_;               // Why the board is gone.
};

}  // namespace ladder::bench
