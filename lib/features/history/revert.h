// Gives a board's members, or one of them, the entries that they had at an earlier time.
#pragma once

#include <functional>
#include <optional>

#include "board/store_core.h"
#include "command/command.h"

namespace ladder::detail {

// As Board::PreviewRevert.
void PreviewRevert(StoreCore& core, const BoardCell& board, Time to,
                   std::optional<std::string_view> member,
                   const std::function<bool(const Restoration&)>& visit);

struct RevertCommand {
  static constexpr CommandInfo kInfo{29, CommandInfo::Subject::kEntries};

  static void Fields(auto& archive, auto& command) {
    archive.Signed(command.to);
    archive.Choice(command.is_one_member, true);
  }
  std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                            std::string_view saved) const;

  Time to;
  bool is_one_member = false;
};

}  // namespace ladder::detail
