// How standings are printed, and how import knows such a file again.
#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "cli/output.h"
#include "ladder/board.h"

namespace ladder::cli {

class StandingWriter {
 public:
  enum class Extra : uint8_t {
    kNone,
    kLocalRank,  // For FriendStanding rows.
    kPayout,     // For PayoutRow rows.
    kTotal,      // A table also says out of how many.
  };

  StandingWriter(std::ostream& out, Format format, const BoardOptions& board,
                 Extra extra = Extra::kNone);

  // As in RowWriter. `cells` are the local rank, or a payout's key and tier.
  bool Add(const Standing& row, std::vector<std::string> cells = {});
  void Finish() { writer_.Finish(); }

 private:
  std::vector<Field> Fields() const;
  std::string JsonScore(const Score& score) const;

  Format format_;
  BoardOptions board_;
  Extra extra_;
  RowWriter writer_;
};

// The message for a member that has no standing.
std::string NotRanked(std::string_view member, std::string_view board);

// The heading of a score column: its name, or "rank (score)" if another column has that heading.
std::string ScoreHeading(std::string_view name);

// Whether these are the headings of an export.
bool IsExportHeader(const std::vector<std::string>& headings);

// A number, or a string for a time or an infinity.
std::string ValueJson(const Column& column, Value value);

}  // namespace ladder::cli
