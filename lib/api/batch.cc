#include <algorithm>
#include <random>
#include <utility>

#include "api/access.h"
#include "command/board_commands.h"
#include "command/entry_commands.h"
#include "command/remove_rows.h"
#include "command/set_cap.h"
#include "features/audit/audit.h"
#include "features/expiry/expiry.h"
#include "features/feed/feed.h"
#include "features/groups/groups.h"
#include "features/history/revert.h"
#include "features/marks/marks.h"
#include "features/moderation/moderator.h"
#include "features/polls/polls.h"
#include "features/profiles/profiles.h"
#include "features/registry.h"
#include "features/seasons/change_series.h"
#include "features/seasons/seasons.h"
#include "features/seasons/time_zone.h"

namespace ladder {

using detail::Access;
using detail::MakeCommand;
using detail::Operation;

// Checks the limits before copying anything, and remembers the first refusal for Store::Write.
template <typename Build>
void Access::Append(Batch& batch, const Target& target, std::string_view member,
                    std::size_t other_bytes, const Build& make) {
  if (!batch.refusal_.ok()) return;
  batch.refusal_ = Guard([&] {
    ValidateMember(member);
    Operation& operation = batch.operations_.emplace_back();
    operation.member = member;
    operation.command = make(operation);
    if (target.board_ != nullptr) {
      batch.bytes_ += OperationBytes(Held(target.board_->cell_).options, member, other_bytes);
      operation.board = target.board_->cell_;
    } else if (target.series_ != nullptr) {
      Held(target.series_->cell_);
      operation.target = target.series_->cell_;
    } else {
      const bool is_space = operation.command->info.subject == CommandInfo::Subject::kIdSpace;
      ValidateName(target.name_, is_space ? "an id space's name" : "a name");
      operation.target = std::make_shared<NamedTarget>(NamedTarget{std::string(target.name_)});
    }
    if (!operation.board) batch.bytes_ += member.size() + other_bytes + target.name_.size();
    operation.command->Validate(operation);
    Check(CheckCommitSize(batch.operations_.size(), batch.bytes_));
  });
}

namespace {

uint64_t NewSalt() { return uint64_t{std::random_device()()} << 32 | std::random_device()(); }

// For a command whose fields are few and small.
template <typename Command, typename... Fields>
void AddCommand(Batch& batch, const Target& target, std::string_view member,
                const Fields&... fields) {
  Access::Append(batch, target, member, 0,
                 [&](Operation& /*operation*/) { return MakeCommand(Command{fields...}); });
}

}  // namespace

Batch::Batch() = default;
Batch::Batch(const Batch& other) = default;
Batch& Batch::operator=(const Batch& other) = default;
Batch::~Batch() = default;

Batch::Batch(Batch&& other) noexcept { *this = std::move(other); }

// Leaves `other` empty, so that a game loop can go on filling the batch that it has just queued.
Batch& Batch::operator=(Batch&& other) noexcept {
  operations_ = std::exchange(other.operations_, {});
  bytes_ = std::exchange(other.bytes_, 0);
  refusal_ = std::exchange(other.refusal_, {});
  return *this;
}

void Batch::Submit(Target board, std::string_view member, const Score& score,
                   const SubmitOptions& options) {
  const std::string_view metadata = options.metadata ? *options.metadata : std::string_view();
  Access::Append(*this, board, member, metadata.size(), [&](Operation& operation) {
    detail::ValidateMetadata(metadata);
    operation.score = score;
    operation.options = options;
    return MakeCommand(detail::SubmitCommand());
  });
}

void Batch::Remove(Target board, std::string_view member, const RemoveOptions& options) {
  Access::Append(*this, board, member, 0, [&](Operation& operation) {
    operation.options.ranks = options.ranks;
    return MakeCommand(detail::RemoveCommand());
  });
}

void Batch::SetMetadata(Target board, std::string_view member, std::string_view metadata) {
  Access::Append(*this, board, member, metadata.size(), [&](Operation& operation) {
    detail::ValidateMetadata(metadata);
    operation.options.metadata = metadata;
    return MakeCommand(detail::SetMetadataCommand());
  });
}

void Batch::Require(Target board, std::string_view member, const std::optional<Score>& score) {
  Access::Append(*this, board, member, 0, [&](Operation& operation) {
    operation.score = score;
    return MakeCommand(detail::RequireCommand());
  });
}

void Batch::RemovePositions(Target board, int64_t first, int64_t last) {
  AddCommand<detail::RemoveRowsCommand>(*this, board, {}, false,
                                        detail::PositionRange{first, last});
}

void Batch::RemoveInRange(Target board, const ScoreRange& range) {
  AddCommand<detail::RemoveRowsCommand>(*this, board, {}, true, detail::PositionRange(), range);
}

void Batch::Vote(Target poll, std::string_view voter, std::string_view member,
                 const VoteOptions& options) {
  Access::Append(*this, poll, member, voter.size(), [&](Operation& /*operation*/) {
    detail::ValidateMember(voter);
    return MakeCommand(detail::VoteCommand{std::string(voter), options.weight});
  });
}

void Batch::Retract(Target poll, std::string_view voter, std::string_view member) {
  Access::Append(*this, poll, member, voter.size(), [&](Operation& /*operation*/) {
    detail::ValidateMember(voter);
    return MakeCommand(detail::RetractCommand{std::string(voter)});
  });
}

void Batch::Nominate(Target poll, std::string_view member) {
  AddCommand<detail::NominateCommand>(*this, poll, member);
}

void Batch::Revert(Target board, Time to, std::optional<std::string_view> member) {
  AddCommand<detail::RevertCommand>(*this, board, member.value_or(""), to, member.has_value());
}

void Batch::SealBoard(std::string_view name) {
  Access::Append(*this, name, {}, 0, [](Operation& /*operation*/) {
    return MakeCommand(detail::SealBoardCommand{NewSalt()});
  });
}

void Batch::MarkRanks(Target board) { AddCommand<detail::MarkRanksCommand>(*this, board, {}); }

void Batch::SetGroup(std::string_view member, std::string_view grouping, std::string_view group,
                     std::string_view id_space) {
  Access::Append(
      *this, id_space, member, grouping.size() + group.size(), [&](Operation& /*operation*/) {
        detail::ValidateName(grouping, "a grouping's name");
        if (!group.empty()) detail::ValidateName(group, "a group's name");
        return MakeCommand(detail::SetGroupCommand{std::string(grouping), std::string(group)});
      });
}

void Batch::SetProfile(std::string_view member, std::string_view profile,
                       std::string_view id_space) {
  Access::Append(*this, id_space, member, profile.size(), [&](Operation& /*operation*/) {
    detail::ValidateProfile(profile);
    return MakeCommand(detail::SetProfileCommand{std::string(profile)});
  });
}

void Batch::Audit(const AuditNote& note) {
  std::size_t bytes = note.action.size() + note.user.size() + note.reason.size() +
                      note.board.size() + note.details.size();
  for (const std::string& member : note.members) bytes += member.size();
  Access::Append(*this, note.id_space, {}, bytes,
                 [&](Operation& /*operation*/) { return MakeCommand(detail::AuditCommand{note}); });
}

void Batch::SetFeedLimit(uint64_t events) {
  AddCommand<detail::SetFeedLimitCommand>(*this, detail::SetFeedLimitCommand::kName, {}, events);
}

void Batch::CreateBoard(std::string_view name, const BoardOptions& options) {
  AddCommand<detail::CreateBoardCommand>(*this, name, {}, options);
}

void Batch::DropBoard(std::string_view name) {
  AddCommand<detail::DropBoardCommand>(*this, name, {});
}

void Batch::RenameBoard(std::string_view name, std::string_view new_name) {
  Access::Append(*this, name, {}, new_name.size(), [&](Operation& /*operation*/) {
    detail::ValidateBoardName(new_name);
    return MakeCommand(detail::RenameBoardCommand{std::string(new_name)});
  });
}

void Batch::ExpireBoard(std::string_view name, std::optional<Time> when) {
  AddCommand<detail::ExpireBoardCommand>(*this, name, {}, when);
}

void Batch::SetCap(std::string_view board, uint64_t cap) {
  AddCommand<detail::SetCapCommand>(*this, board, {}, cap);
}

void Batch::CreateSeries(std::string_view name, const SeriesOptions& options) {
  Access::Append(*this, name, {}, 0, [&](Operation& /*operation*/) {
    detail::ValidateSeries(name, options);
    return MakeCommand(detail::CreateSeriesCommand{detail::SeriesDefinition{
        options, detail::EncodeZone(detail::LoadZone(options.schedule.zone)), NewSalt()}});
  });
}

void Batch::ChangeSeries(std::string_view name, const SeriesChange& change) {
  AddCommand<detail::ChangeSeriesCommand>(*this, name, {}, change);
}

void Batch::DropSeries(std::string_view name) {
  AddCommand<detail::DropSeriesCommand>(*this, name, {});
}

void Batch::CloseSeason(std::string_view series, uint64_t season) {
  AddCommand<detail::CloseSeasonCommand>(*this, series, {}, season);
}

void Batch::SealSeason(std::string_view series, uint64_t season) {
  AddCommand<detail::SealSeasonCommand>(*this, series, {}, season);
}

void Batch::StartPayout(std::string_view series, uint64_t season, const std::vector<Tier>& tiers) {
  Access::Append(*this, series, {}, 0, [&](Operation& /*operation*/) {
    detail::ValidateTiers(tiers);
    return MakeCommand(detail::StartPayoutCommand{season, tiers});
  });
}

void Batch::AcknowledgePayout(std::string_view series, uint64_t season, uint64_t position) {
  AddCommand<detail::AcknowledgePayoutCommand>(*this, series, {}, season, position);
}

void Batch::Hide(std::string_view member, std::string_view id_space) {
  AddCommand<detail::HideCommand>(*this, id_space, member);
}

void Batch::Unhide(std::string_view member, std::string_view id_space) {
  AddCommand<detail::UnhideCommand>(*this, id_space, member);
}

void Batch::PurgeVotes(std::string_view voter, std::string_view id_space) {
  AddCommand<detail::PurgeVotesCommand>(*this, id_space, voter);
}

void Batch::Erase(std::string_view member, std::string_view id_space) {
  AddCommand<detail::EraseCommand>(*this, id_space, member);
}

void Batch::EraseKeepingBan(std::string_view member, std::string_view id_space) {
  AddCommand<detail::EraseKeepingBanCommand>(*this, id_space, member);
}

void Batch::Add(std::string_view operation, const Arguments& arguments) {
  if (!refusal_.ok()) return;
  detail::Address address;
  std::shared_ptr<detail::Command> command;
  refusal_ = detail::Guard([&] {
    const detail::CommandTable commands = detail::AllCommands();
    const auto type = std::ranges::find_if(commands, [&](const detail::CommandType& known) {
      return known.parse != nullptr && known.info->name == operation;
    });
    if (type == commands.end())
      detail::Fail(Code::kInvalidArgument,
                   "there is no operation named " + detail::Quote(operation));
    detail::Parameters parameters(&arguments);
    command = type->parse(parameters, address);
    parameters.RequireNoOthers();
  });
  Access::Append(*this, address.name, address.member, 0,
                 [&](Operation& /*operation*/) { return command; });
}

std::span<const OperationInfo> NamedOperations() {
  const auto list = detail::Guard([] {
    // Never destroyed, because other static objects may refer to it.
    static const auto* const operations = [] {
      auto all = std::make_unique<std::vector<OperationInfo>>();
      for (const detail::CommandType& type : detail::AllCommands()) {
        if (type.parse == nullptr) continue;
        detail::Parameters parameters(nullptr);
        detail::Address unused;
        type.parse(parameters, unused);
        all->push_back({type.info->name, type.info->help, parameters.asked()});
      }
      return all.release();
    }();
    return std::span(*operations);
  });
  return list.ok() ? *list : std::span<const OperationInfo>();
}

std::size_t Batch::size() const { return operations_.size(); }

void Batch::Clear() {
  operations_.clear();
  bytes_ = 0;
  refusal_ = {};
}

}  // namespace ladder
