// A batch from its array of operations.
#include "c/call.h"

namespace ladder::c {
namespace {

struct NamedArgument {
  std::string name;
  ParameterType type = ParameterType::kText;
  std::string text;
  int64_t integer = 0;
  bool flag = false;
};

constexpr void (Batch::*kSubmit)(Target, std::string_view, const Score&,
                                 const SubmitOptions&) = &Batch::Submit;

template <typename... T, typename... C>
void Append(Batch& batch, void (Batch::*add)(T...), const C&... arguments) {
  (batch.*add)(Argument<std::remove_cvref_t<T>, C>(arguments).get()...);
}

void AppendNamed(Batch& batch, const ladder_named_arguments& named) {
  Arguments arguments;
  for (const NamedArgument& given : Unpacked<std::vector<NamedArgument>>(named.arguments)) {
    auto& value = arguments[given.name] = given.text;
    if (given.type == ParameterType::kInteger) value = given.integer;
    if (given.type == ParameterType::kFlag) value = given.flag;
  }
  batch.Add(Unpacked<std::string_view>(named.operation), arguments);
}

void AppendOperation(Batch& batch, const ladder_operation& operation) {
  const auto& as = operation.as;
  switch (NumberOf(operation.kind)) {
    case LADDER_DO_SUBMIT:
      return Append(batch, kSubmit, as.submit.board, as.submit.member, as.submit.score,
                    as.submit.options);
    case LADDER_DO_REMOVE:
      return Append(batch, &Batch::Remove, as.remove.board, as.remove.member, as.remove.options);
    case LADDER_DO_SET_METADATA:
      return Append(batch, &Batch::SetMetadata, as.set_metadata.board, as.set_metadata.member,
                    as.set_metadata.metadata);
    case LADDER_DO_REMOVE_POSITIONS:
      return Append(batch, &Batch::RemovePositions, as.remove_positions.board,
                    as.remove_positions.first, as.remove_positions.last);
    case LADDER_DO_REMOVE_IN_RANGE:
      return Append(batch, &Batch::RemoveInRange, as.remove_in_range.board,
                    as.remove_in_range.range);
    case LADDER_DO_VOTE:
      return Append(batch, &Batch::Vote, as.vote.poll, as.vote.voter, as.vote.member,
                    as.vote.options);
    case LADDER_DO_RETRACT:
      return Append(batch, &Batch::Retract, as.retract.poll, as.retract.voter, as.retract.member);
    case LADDER_DO_NOMINATE:
      return Append(batch, &Batch::Nominate, as.nominate.poll, as.nominate.member);
    case LADDER_DO_REVERT:
      return Append(batch, &Batch::Revert, as.revert.board, as.revert.to, as.revert.member);
    case LADDER_DO_REQUIRE:
      return Append(batch, &Batch::Require, as.require.board, as.require.member, as.require.score);
    case LADDER_DO_CREATE_BOARD:
      return Append(batch, &Batch::CreateBoard, as.create_board.name, as.create_board.options);
    case LADDER_DO_DROP_BOARD:
      return Append(batch, &Batch::DropBoard, as.drop_board.name);
    case LADDER_DO_CREATE_SERIES:
      return Append(batch, &Batch::CreateSeries, as.create_series.name, as.create_series.options);
    case LADDER_DO_DROP_SERIES:
      return Append(batch, &Batch::DropSeries, as.drop_series.name);
    case LADDER_DO_HIDE:
      return Append(batch, &Batch::Hide, as.hide.member, IdSpaceOr(as.hide.id_space));
    case LADDER_DO_UNHIDE:
      return Append(batch, &Batch::Unhide, as.unhide.member, IdSpaceOr(as.unhide.id_space));
    case LADDER_DO_PURGE_VOTES:
      return Append(batch, &Batch::PurgeVotes, as.purge_votes.member,
                    IdSpaceOr(as.purge_votes.id_space));
    case LADDER_DO_ERASE:
      return Append(batch, &Batch::Erase, as.erase.member, IdSpaceOr(as.erase.id_space));
    case LADDER_DO_ERASE_KEEPING_BAN:
      return Append(batch, &Batch::EraseKeepingBan, as.erase_keeping_ban.member,
                    IdSpaceOr(as.erase_keeping_ban.id_space));
    case LADDER_DO_SET_CAP:
      return Append(batch, &Batch::SetCap, as.set_cap.board, as.set_cap.cap);
    case LADDER_DO_CHANGE_SERIES:
      return Append(batch, &Batch::ChangeSeries, as.change_series.name, as.change_series.change);
    case LADDER_DO_SEAL_BOARD:
      return Append(batch, &Batch::SealBoard, as.seal_board.name);
    case LADDER_DO_MARK_RANKS:
      return Append(batch, &Batch::MarkRanks, as.mark_ranks.board);
    case LADDER_DO_SET_GROUP:
      return Append(batch, &Batch::SetGroup, as.set_group.member, as.set_group.grouping,
                    as.set_group.group, IdSpaceOr(as.set_group.id_space));
    case LADDER_DO_SET_PROFILE:
      return Append(batch, &Batch::SetProfile, as.set_profile.member, as.set_profile.profile,
                    IdSpaceOr(as.set_profile.id_space));
    case LADDER_DO_SET_FEED_LIMIT:
      return Append(batch, &Batch::SetFeedLimit, as.set_feed_limit.events);
    case LADDER_DO_RENAME_BOARD:
      return Append(batch, &Batch::RenameBoard, as.rename_board.name, as.rename_board.new_name);
    case LADDER_DO_EXPIRE_BOARD:
      return Append(batch, &Batch::ExpireBoard, as.expire_board.name, as.expire_board.when);
    case LADDER_DO_CLOSE_SEASON:
      return Append(batch, &Batch::CloseSeason, as.close_season.series, as.close_season.season);
    case LADDER_DO_SEAL_SEASON:
      return Append(batch, &Batch::SealSeason, as.seal_season.series, as.seal_season.season);
    case LADDER_DO_START_PAYOUT:
      return Append(batch, &Batch::StartPayout, as.start_payout.series, as.start_payout.season,
                    as.start_payout.tiers);
    case LADDER_DO_ACKNOWLEDGE_PAYOUT:
      return Append(batch, &Batch::AcknowledgePayout, as.acknowledge_payout.series,
                    as.acknowledge_payout.season, as.acknowledge_payout.position);
    case LADDER_DO_ADD:
      return AppendNamed(batch, as.add);
    case LADDER_DO_AUDIT:
      return Append(batch, &Batch::Audit, as.audit.note);
    default:
      FailArgument(std::to_string(NumberOf(operation.kind)) + " is no kind of operation");
  }
}

}  // namespace

Batch BatchOf(const ladder_batch& batch) {
  Batch built;
  ForEachRecord(batch.items, batch.count,
                [&](const ladder_operation& operation) { AppendOperation(built, operation); });
  return built;
}

}  // namespace ladder::c
