// What is done to one id on all the boards of its space. store.h gives the contracts.
#pragma once

#include <string_view>

#include "command/command.h"

namespace ladder::detail {

// Fails with kInvalidArgument past the limits on ids and names.
std::unique_ptr<Job> PlanModeration(StoreTxn& txn, const Operation& operation,
                                    IdWork::Action action, std::string_view saved,
                                    bool keep_ban = false);

MemberReport DescribeId(StoreTxn& txn, std::string_view space, std::string_view id);

template <uint8_t kTag, IdWork::Action kAction>
struct ModerationCommand {
  static constexpr CommandInfo kInfo{kTag, CommandInfo::Subject::kIdSpace};

  static std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                                   std::string_view saved) {
    return PlanModeration(context.txn, operation, kAction, saved);
  }
};
using HideCommand = ModerationCommand<17, IdWork::Action::kHide>;
using UnhideCommand = ModerationCommand<18, IdWork::Action::kUnhide>;
using PurgeVotesCommand = ModerationCommand<19, IdWork::Action::kPurge>;
using EraseCommand = ModerationCommand<20, IdWork::Action::kErase>;

struct EraseKeepingBanCommand {
  static constexpr CommandInfo kInfo{
      23, CommandInfo::Subject::kIdSpace, "erase-keeping-ban",
      "Forget an id's entries and votes. If it is hidden, it stays so."};

  static EraseKeepingBanCommand Parse(Parameters& in, Address& address) {
    address.member = in.Text("member", "The id");
    address.name = in.Text("id-space", "Its id space", kDefaultIdSpace);
    return {};
  }
  static std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                                   std::string_view saved) {
    return PlanModeration(context.txn, operation, IdWork::Action::kErase, saved, /*keep_ban=*/true);
  }
};

}  // namespace ladder::detail
