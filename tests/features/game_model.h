// A whole live game, written as plainly as possible, and seeded steps that change it and a store
// alike.
#pragma once

#include <ladder/ladder.h>

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crash/disk_state.h"
#include "support/model.h"

namespace ladder::test {

class GameModel {
 public:
  Time now() const { return now_; }

  // Makes its boards and series in one commit.
  void Start(const Store& store);
  // Both throw if the store disagrees. `clock` is what the store's clock reads.
  void Step(const Store& store, Dice& dice, std::atomic<Time>& clock);
  void Compare(const Store& store) const;

 private:
  struct Table {
    ModelBoard all;  // With the hidden members. Of a poll, only who is on it.
    std::map<std::pair<std::string, std::string>, int32_t> votes{};  // By voter and member.
    std::optional<SeasonState> state{};
    Time grace_end{};
    std::vector<Standing> sealed{};
    uint64_t acknowledged = 0;
  };
  struct Run {
    SeriesOptions options;
    uint64_t open = 0;
  };

  Code Play(Batch& batch, Dice& dice);
  Code PlayOnBoard(Batch& batch, Dice& dice);
  Code PlayOnPoll(Batch& batch, Dice& dice, const std::string& name, Table& poll);
  Code PlayOnSeason(Batch& batch, Dice& dice);
  void Moderate(Batch& batch, Dice& dice);
  void Erase(const std::string& space, const std::string& id);
  void Load(const Store& store, Dice& dice);
  void PassTime(Time to);
  void OpenNext(const std::string& series);
  void EndOpen(const std::string& series, Time end);
  void Settle();

  bool IsHidden(const std::string& space, const std::string& id) const {
    return bans_.contains({space, id});
  }
  std::vector<Standing> Visible(const Table& table) const;

  Time now_ = std::chrono::sys_days(std::chrono::March / 8 / 2026);
  std::map<std::string, Table> tables_;
  std::map<std::string, Run> series_;
  std::set<std::pair<std::string, std::string>> bans_;  // By id space and id.
  uint64_t requests_ = 0;
  std::optional<Batch> last_request_;
};

}  // namespace ladder::test
