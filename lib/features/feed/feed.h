// The feed: the newest changes of the boards that ask for it, as numbered records. Writers only
// append and trim. They know nothing of readers, which are in feed_reader.h.
#pragma once

#include "command/command.h"

namespace ladder::detail {

class Feed final : public Feature {
 public:
  std::vector<RecordType> RecordTypes() const override;
  void Configure(const BoardRecord& board, BoardState& state) const override;
  bool Listens(const BoardState& state, const BoardOptions& options) const override;
  void OnEntryChanged(StoreTxn& txn, const EntryEvent& event) override;
  void OnBoardChanging(StoreTxn& txn, const BoardEvent& event) override;
  bool ApplyToIdInStore(StoreTxn& txn, IdWork& work) override;
  void DescribeIdInStore(StoreTxn& txn, std::string_view space, std::string_view id,
                         MemberReport& report) override;
  void VerifyRecords(RecordAudit& audit) const override;
};

struct SetFeedLimitCommand {
  static constexpr CommandInfo kInfo{30, CommandInfo::Subject::kName, "set-feed-limit",
                                     "Choose how many of the newest events the feed keeps."};
  // An operation needs a name, and the store has one feed.
  static constexpr std::string_view kName = "feed";

  static void Fields(auto& archive, auto& command) { archive.Number(command.events); }
  static SetFeedLimitCommand Parse(Parameters& in, Address& address) {
    address.name = kName;
    return {in.Count("events", "How many, at least 1")};
  }
  std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                            std::string_view saved) const;

  uint64_t events = 0;
};

}  // namespace ladder::detail
