#include "board/score_text.h"

#include <algorithm>

#include "base/error.h"

namespace ladder::detail {

std::string FormatScore(const BoardOptions& board, const Score& score) {
  std::string text;
  for (std::size_t i = 0; i < std::min(score.size(), board.columns.size()); ++i) {
    if (i > 0) text += ',';
    text += FormatValue(board.columns[i], score[i]);
  }
  return text;
}

Score ParseScore(const BoardOptions& board, std::string_view text) {
  const std::size_t values = std::ranges::count(text, ',') + 1;
  if (values != board.columns.size()) {
    Fail(Code::kInvalidArgument, "wrong number of score columns: the board has " +
                                     std::to_string(board.columns.size()) + " and " + Quote(text) +
                                     " has " + std::to_string(values));
  }
  Score score;
  for (const Column& column : board.columns) {
    const std::string_view field = text.substr(0, text.find(','));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    const Result<Value> value = ParseValue(column, field);
    Check(value.status());
    score.Append(*value);
  }
  return score;
}

}  // namespace ladder::detail
