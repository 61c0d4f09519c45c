#include "features/registry.h"

#include <array>

#include "board/member_board_index.h"
#include "command/apply_load.h"
#include "command/board_commands.h"
#include "command/entry_commands.h"
#include "command/remove_rows.h"
#include "command/request_ids.h"
#include "command/running_job.h"
#include "command/set_cap.h"
#include "features/ageing/ageing.h"
#include "features/audit/audit.h"
#include "features/expiry/expiry.h"
#include "features/feed/feed.h"
#include "features/groups/groups.h"
#include "features/history/history.h"
#include "features/history/revert.h"
#include "features/leagues/leagues.h"
#include "features/marks/marks.h"
#include "features/moderation/moderation.h"
#include "features/moderation/moderator.h"
#include "features/polls/polls.h"
#include "features/profiles/profiles.h"
#include "features/replication/replication.h"
#include "features/seasons/change_series.h"
#include "features/seasons/seasons.h"

namespace ladder::detail {

namespace {

template <typename... Commands>
std::array<CommandType, sizeof...(Commands)> TableOf() {
  static_assert(
      [] {
        uint8_t tag = 0;
        return ((Commands::kInfo.tag == tag++) && ...);
      }(),
      "each command's tag is its place in the table");
  return {CommandType::Of<Commands>()...};
}

}  // namespace

CommandTable AllCommands() {
  static const auto table =
      TableOf<SubmitCommand, RemoveCommand, SetMetadataCommand, RequireCommand, RemoveRowsCommand,
              VoteCommand, RetractCommand, CreateBoardCommand, DropBoardCommand, RenameBoardCommand,
              ExpireBoardCommand, CreateSeriesCommand, DropSeriesCommand, CloseSeasonCommand,
              SealSeasonCommand, StartPayoutCommand, AcknowledgePayoutCommand, HideCommand,
              UnhideCommand, PurgeVotesCommand, EraseCommand, SetCapCommand, ChangeSeriesCommand,
              EraseKeepingBanCommand, UpgradeReplicasCommand, ApplyLoadCommand, SetProfileCommand,
              MarkRanksCommand, SetGroupCommand, RevertCommand, SetFeedLimitCommand,
              SealBoardCommand, NominateCommand, AuditCommand>();
  return table;
}

// They hear of events in this order.
Features MakeFeatures(const Tuning& tuning) {
  std::vector<std::unique_ptr<Feature>> features;
  features.push_back(std::make_unique<MemberBoardIndex>());
  features.push_back(std::make_unique<RequestIds>());
  features.push_back(std::make_unique<Replication>());
  features.push_back(std::make_unique<Seasons>());
  features.push_back(std::make_unique<Expiry>());
  features.push_back(std::make_unique<Polls>());
  features.push_back(std::make_unique<Marks>());
  features.push_back(std::make_unique<Ageing>());
  features.push_back(std::make_unique<Leagues>());
  features.push_back(std::make_unique<Groups>());
  features.push_back(std::make_unique<History>());
  features.push_back(std::make_unique<Feed>());
  features.push_back(std::make_unique<Profiles>());
  features.push_back(std::make_unique<AuditTrail>());
  features.push_back(std::make_unique<Moderation>(tuning));
  // Last, because a job may need any of the others open.
  features.push_back(std::make_unique<JobRecovery>(AllCommands()));
  return Features(std::move(features));
}

}  // namespace ladder::detail
