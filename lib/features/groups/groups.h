// Groups: an id is in one group of each grouping, and a board can rank each group alone, and the
// groups among themselves.
#pragma once

#include <memory>
#include <string>

#include "board/board_query.h"
#include "command/command.h"
#include "features/groups/memberships.h"

namespace ladder::detail {

class Groups final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  void Configure(const BoardRecord& board, BoardState& state) const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  bool KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) override;
  bool ApplyToIdInStore(StoreTxn& txn, IdWork& work) override;
  void DescribeIdInStore(StoreTxn& txn, std::string_view space, std::string_view id,
                         MemberReport& report) override;
  void VerifyRecords(RecordAudit& audit) const override;
  void VerifyBoard(const BoardAudit& audit) const override;
};

// For BoardView::InGroup, or without a group for BoardView::Groups.
std::shared_ptr<const Lens> GroupLens(std::string_view grouping,
                                      std::optional<std::string_view> group);

struct SetGroupCommand {
  static constexpr CommandInfo kInfo{28, CommandInfo::Subject::kIdSpace};

  static void Fields(auto& archive, auto& command) {
    archive.Text(command.grouping, kMaxNameBytes);
    archive.Text(command.group, kMaxNameBytes);
  }
  Change Apply(CommandContext& context, const Operation& operation) const;

  std::string grouping;
  std::string group;
};

}  // namespace ladder::detail
