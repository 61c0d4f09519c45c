// The key that a STORE command replaces: in its commit, or by a load if that is too small.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "resp/command.h"

namespace ladder::resp {

using ScoredMembers = std::vector<std::pair<std::string, double>>;

// Throws the Failure that leads to Command::oversized, before the rows are read.
void RequireFewRows(uint64_t rows);
// Within a transaction. Replies with the number of members.
void StoreMembers(const Call& call, std::string_view name, std::string_view id_space,
                  const ScoredMembers& members);

// Builds a board of any size beside the key, and then swaps it in with one commit.
class LargeDestination {
 public:
  // `op` combines the scores of a member that is added more than once.
  LargeDestination(const Call& call, std::string_view name, std::string_view id_space, Op op);
  LargeDestination(const LargeDestination&) = delete;
  LargeDestination& operator=(const LargeDestination&) = delete;
  ~LargeDestination();

  // Streams one state of the board, and adds each row that `score_of` gives a score.
  void AddFrom(const Board& board,
               const std::function<std::optional<double>(const Standing&)>& score_of);
  // Replies with the number of members.
  void Finish();

 private:
  const Call& call_;
  const std::string_view name_;
  const std::string draft_;
  std::optional<Loader> loader_;
};

}  // namespace ladder::resp
