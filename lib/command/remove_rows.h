// Removes a range of positions or scores.
#pragma once

#include "board/board_query.h"
#include "command/command.h"
#include "format/option_fields.h"

namespace ladder::detail {

struct RemoveRowsCommand {
  static constexpr CommandInfo kInfo{4, CommandInfo::Subject::kEntries};

  static void Fields(auto& archive, auto& command) {
    archive.Choice(command.by_score, true);
    if (!command.by_score) {
      archive.Signed(command.positions.first);
      return archive.Signed(command.positions.last);
    }
    auto& range = command.scores;
    if (archive.Present(range.best)) ScoreFields(archive, *range.best);
    if (archive.Present(range.worst)) ScoreFields(archive, *range.worst);
    archive.Choice(range.exclude_best, true);
    archive.Choice(range.exclude_worst, true);
  }
  std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                            std::string_view saved) const;

  bool by_score = false;
  PositionRange positions{};
  ScoreRange scores{};
};

}  // namespace ladder::detail
