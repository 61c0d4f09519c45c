// Rank change: a board remembers its order at a mark, and rows carry their rank of then.
//
// A mark copies nothing. Two side trees hold only the members that have changed since: one as they
// were, and one as they are. The order of then is the board, less the second, plus the first.
#pragma once

#include "command/command.h"

namespace ladder::detail {

class Marks final : public Feature {
 public:
  void Configure(const BoardRecord& board, BoardState& state) const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  void Annotate(const RowsRead& read) const override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  Time Ring(StoreTxn& txn, const BoardCell& board, std::size_t units) override;
  bool KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) override;
  bool ApplyToId(StoreTxn& txn, const BoardCell& board, IdWork& work) override;
  void VerifyBoard(const BoardAudit& audit) const override;
};

struct MarkRanksCommand {
  static constexpr CommandInfo kInfo{
      27, CommandInfo::Subject::kEntries, "mark-ranks",
      "Keep a board's order as it is now, so that its rows carry a previous rank."};

  static MarkRanksCommand Parse(Parameters& in, Address& address) {
    address.name = in.Text("board", "The board");
    return {};
  }
  static Change Apply(CommandContext& context, const Operation& operation);
};

}  // namespace ladder::detail
