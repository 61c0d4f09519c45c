// A whole score as text: its columns, with commas between.
#pragma once

#include <string>
#include <string_view>

#include "ladder/score.h"

namespace ladder::detail {

std::string FormatScore(const BoardOptions& board, const Score& score);
Score ParseScore(const BoardOptions& board, std::string_view text);

}  // namespace ladder::detail
