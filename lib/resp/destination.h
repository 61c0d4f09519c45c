// The key that a STORE command replaces: in one commit, or by a load if the result is large.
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
struct StoredResult {
  std::string id_space;
  ScoredMembers members;
};
// Within a transaction. It replaces the key that is the command's first argument, and replies with
// the number of members. `read` goes through about `rows` rows, and may be left for later.
void StoreResult(const Call& call, Words sources, uint64_t rows, StoredResult (*read)(const Call&));

// Builds a board of any size beside the key, and then swaps it in with one commit.
class LargeDestination {
 public:
  // `op` combines the scores of a member that is added more than once.
  LargeDestination(const Call& call, std::string_view id_space, Op op);
  LargeDestination(const LargeDestination&) = delete;
  LargeDestination& operator=(const LargeDestination&) = delete;
  ~LargeDestination();

  void Add(std::string_view member, double score) { Must(loader_->Add(member, score)); }
  // Streams one state of the board, and adds each row that `score_of` gives a score.
  void AddFrom(const BoardView& board,
               const std::function<std::optional<double>(const Standing&)>& score_of);
  // Replies with the number of members: `count` if it is known, which includes hidden ones.
  void Finish(std::optional<uint64_t> count = std::nullopt);

 private:
  const Call& call_;
  const std::string staging_;
  std::optional<Loader> loader_;
};

}  // namespace ladder::resp
