// A game with leagues, groups, rolling windows, marks, history, a feed and profiles, kept in plain
// maps and recomputed for every answer.
#pragma once

#include <ladder/ladder.h>

#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace ladder::test {

class LiveModel {
 public:
  explicit LiveModel(Ties ties) : ties_(ties) {}

  Time now() const { return now_; }
  Batch Start();
  void PassTime(std::chrono::milliseconds time);
  // Moves the clock on, and makes up a write that the model has applied.
  Batch Next(std::mt19937_64& dice);
  // Throws if the store, having caught up, gives another answer to anything.
  void Compare(const Store& store) const;
  void CompareFeed(const Store& store) const;

 private:
  struct Entry {
    int64_t score = 0;
    uint64_t arrival = 0;
    std::string metadata;
    std::map<std::string, int64_t> earned;  // By clan.
    std::vector<std::pair<Time, int64_t>> submits;
  };
  using Entries = std::map<std::string, Entry>;
  struct Season {
    Entries entries;
    std::map<std::string, std::pair<int, int>> seats;  // The division and the cohort.
    std::map<std::string, int> results;  // The next divisions, once it has been dropped.
    std::map<int, int> last_cohort, taken;
    std::map<int, std::vector<std::string>> guests;
  };

  void Submit(Entries& board, const std::string& member, int64_t score);
  void SubmitToArena(Batch& batch, const std::string& member, std::mt19937_64& dice);
  void Revert(Batch& batch, const std::string& member, std::mt19937_64& dice);
  void Erase(const std::string& member);
  void CloseSeason(Batch& batch);
  void SeatVisibleMembers();
  void SeatIn(std::size_t number, const std::string& member);
  int DivisionFor(std::size_t number, const std::string& member) const;
  int ResultOf(const Season& season, const std::string& member) const;
  Entries Visible(Entries entries) const;
  std::string GroupOf(const std::string& member, const std::string& grouping) const;

  // The visible ones, with ranks.
  std::vector<Standing> Ranked(const Entries& entries, bool low_first = false) const;
  std::vector<Standing> WithMarks(const Entries& entries,
                                  const std::optional<Entries>& marked) const;
  std::vector<Standing> CohortRows(const Season& season, const std::string& member) const;
  void CompareGroups(const Board& arena) const;
  void CompareLeague(const Store& store) const;

  Ties ties_;
  Time now_ = std::chrono::sys_days(std::chrono::March / 1 / 2030);
  uint64_t arrivals_ = 0;
  std::set<std::string> hidden_;
  std::map<std::string, std::map<std::string, std::string>> groups_;
  std::map<std::string, std::string> profiles_;
  Entries arena_, week_, laps_, idle_;
  std::optional<Entries> arena_marked_, week_marked_;
  std::map<Time, Entries> arena_at_;
  std::vector<Season> seasons_{1};
};

}  // namespace ladder::test
