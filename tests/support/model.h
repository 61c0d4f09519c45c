// What a board should do, written as plainly as possible and with none of the library's code.
#pragma once

#include <ladder/ladder.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ladder::test {

// Scores must already have their columns' types, and sums must not overflow.
class ModelBoard {
 public:
  explicit ModelBoard(BoardOptions options) : options_(std::move(options)) {}

  const BoardOptions& options() const { return options_; }

  // Change::commit is left at zero.
  Change Submit(const std::string& member, const Score& score, const SubmitOptions& options = {});
  Change Remove(const std::string& member, const RemoveOptions& options = {});
  Change SetMetadata(const std::string& member, const std::string& metadata);

  std::optional<Score> ScoreOf(const std::string& member) const;
  bool IsBetter(const Score& a, const Score& b) const;
  uint64_t RankOfScore(const Score& score) const;
  // Best first.
  std::vector<Standing> Standings() const;

 private:
  struct Row {
    Score score;
    uint64_t arrival = 0;
    std::string metadata;
  };

  BoardOptions options_;
  std::map<std::string, Row> rows_;
  uint64_t arrivals_ = 0;
};

}  // namespace ladder::test
