// What a store should hold after some steps, worked out with none of the library's code.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "kill/step.h"

namespace ladder::test {

// All that reads show, as lines of text under headings such as "board arena".
using Contents = std::map<std::string, std::vector<std::string>>;

Contents ReadContents(const Store& store);
// The first line that differs, or nothing.
std::string FirstDifference(const Contents& found, const Contents& expected);

class StepModel {
 public:
  void Apply(const GameStep& step);
  Contents contents() const;

 private:
  using Row = std::pair<std::string, int64_t>;
  struct SeasonRecord {
    SeasonState state = SeasonState::kOpen;
    uint64_t acknowledged = 0;
  };

  void Edit(const GameEdit& edit);
  void StartDay(uint64_t day);
  void PurgeVotes(const std::string& voter);
  std::vector<Row> Visible(const std::string& board) const;

  std::map<std::string, std::map<std::string, int64_t>> scores_;  // Zero in a poll.
  // By poll, voter and member.
  std::map<std::tuple<std::string, std::string, std::string>, int32_t> votes_;
  std::set<std::string> hidden_;
  std::vector<std::string> series_;
  std::map<std::string, SeasonRecord> seasons_;  // By the name of the board.
};

}  // namespace ladder::test
