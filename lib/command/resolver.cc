#include "command/resolver.h"

#include <algorithm>
#include <memory_resource>

#include "board/board_writer.h"
#include "board/catalog.h"
#include "command/request_ids.h"
#include "command/write_codec.h"
#include "features/moderation/moderator.h"
#include "features/polls/poll.h"
#include "features/seasons/payouts.h"
#include "features/seasons/series.h"
#include "live/board_life.h"

namespace ladder::detail {
namespace {

// Few enough that they are still in the processor's cache, and in ours, when their turn comes.
constexpr std::size_t kOperationsWarmedTogether = 128;

Change ChangeIf(bool changed, Outcome outcome) {
  const Outcome otherwise = outcome == Outcome::kRemoved ? Outcome::kSkipped : Outcome::kUnchanged;
  return {.outcome = changed ? outcome : otherwise};
}

}  // namespace

void RequireOwnHandle(const Engine& engine, const std::shared_ptr<BoardRegistry>& registry,
                      std::string_view name) {
  if (registry == engine.boards()) return;
  Fail(Code::kInvalidArgument, Quote(name) + " was opened from another store");
}

std::vector<Change> Resolver::Resolve(const std::vector<Operation>& operations,
                                      const WriteOptions& write) {
  if (write.request_id.empty()) return ResolveEach(operations);
  ValidateRequest(write);
  const uint64_t content = HashOfOperations(operations);
  if (auto first = RecallRequest(commit_, write, content)) return std::move(*first);
  std::vector<Change> changes = ResolveEach(operations);
  RememberRequest(commit_, write, content, changes);
  return changes;
}

std::vector<Change> Resolver::ResolveEach(const std::vector<Operation>& operations) {
  std::vector<Change> changes;
  changes.reserve(operations.size());
  overlooked_.clear();
  for (std::size_t i = 0; i < operations.size(); ++i) {
    const Operation& operation = operations[i];
    if (i % kOperationsWarmedTogether == 0 && operations.size() > 1) {
      // It is only for speed, and what fails here fails again at its own operation.
      (void)Guard([&] {
        Warm(std::span(operations)
                 .subspan(i, std::min(kOperationsWarmedTogether, operations.size() - i)));
      });
    }
    try {
      if (operation.has_target()) {
        ResolveOnBoard(operation, changes);
      } else {
        changes.push_back(ResolveByName(operation));
      }
    } catch (const Error& error) {
      if (operations.size() == 1) throw;
      const std::string member = operation.member.empty() ? "" : Quote(operation.member) + " on ";
      Fail(error.status().code(), "operation " + std::to_string(i + 1) + " of the batch (" +
                                      member + Quote(operation.name()) + "): " + error.what());
    }
  }
  return changes;
}

void Resolver::Warm(std::span<const Operation> operations) {
  std::vector<TreeMember> members;
  members.reserve(operations.size());
  std::pmr::monotonic_buffer_resource escaped;
  for (const Operation& operation : operations) {
    if (operation.kind > Operation::Kind::kRequire) continue;
    const BoardCell* board = TargetOf(operation);
    const TreeId tree = board != nullptr ? txn_.StateOf(*board).trees.entries : TreeId();
    if (!tree) continue;
    std::string_view id = operation.member;
    if (!tree.has_tie_word()) {
      const StoredId stored(board->options.ties, id);
      const std::string_view bytes = stored;
      auto* kept = static_cast<char*>(escaped.allocate(bytes.size(), 1));
      id = {kept, bytes.copy(kept, bytes.size())};
    }
    members.push_back({tree, id});
  }
  txn_.Warm(members);
}

void Resolver::ResolveOnBoard(const Operation& operation, std::vector<Change>& changes) {
  using enum Operation::Kind;
  const BoardCell* board = TargetOf(operation);
  if (board == nullptr) {
    if (operation.kind != kRemove && operation.kind != kRemoveRows)
      FailNoSuchBoard(operation.name());
    txn_.Charge(operation.member.size());
    changes.emplace_back();
    return;
  }
  const std::string& member = operation.member;
  const OperationDetails* details = operation.details.get();
  switch (operation.kind) {
    case kSubmit:
      if (!overlooked_.empty() && overlooked_.contains({board->id, member}))
        return changes.push_back({});
      return changes.push_back(
          BoardWriter(txn_, *board).Submit(member, *operation.score, operation.options));
    case kRemove:
      return changes.push_back(RemoveMember(txn_, *board, member, {operation.options.ranks}));
    case kSetMetadata:
      return changes.push_back(
          BoardWriter(txn_, *board).SetMetadata(member, *operation.options.metadata));
    case kRemoveRows:
      return changes.push_back(
          BoardWriter(txn_, *board).RemoveRows(std::get<RowSelection>(details->value)));
    case kVote:
      return changes.push_back(
          Poll(txn_, *board).Cast(details->other, member, static_cast<int32_t>(details->weight)));
    case kRetract:
      return changes.push_back(Poll(txn_, *board).Retract(details->other, member));
    default:
      if (!BoardWriter(txn_, *board).Require(member, operation.score))
        overlooked_.emplace(board->id, member);
  }
}

Change Resolver::ResolveByName(const Operation& operation) {
  using enum Operation::Kind;
  const OperationDetails& details = *operation.details;
  const std::string& name = details.name;
  txn_.Charge(name.size() + operation.member.size());
  const auto moderator = [&] { return Moderator(commit_.engine(), txn_, name, operation.member); };
  switch (operation.kind) {
    case kCreateBoard:
      ValidateBoardName(name);
      ValidateBoardOptions(std::get<BoardOptions>(details.value));
      return ChangeIf(CreateBoard(txn_, name, std::get<BoardOptions>(details.value)),
                      Outcome::kInserted);
    case kDropBoard:
      return ChangeIf(DropBoard(txn_, name), Outcome::kRemoved);
    case kRenameBoard:
      return ChangeIf(RenameBoard(commit_, name, details.other), Outcome::kUpdated);
    case kExpireBoard:
      return {.outcome = ExpireBoard(commit_, name, details.time)};
    case kCreateSeries:
      return ChangeIf(CreateSeries(commit_, name, std::get<SeriesDefinition>(details.value)),
                      Outcome::kInserted);
    case kDropSeries:
      return ChangeIf(DropSeries(txn_, name), Outcome::kRemoved);
    case kCloseSeason:
      return ChangeIf(CloseSeason(commit_, name, details.season), Outcome::kUpdated);
    case kSealSeason:
      return ChangeIf(SealSeason(txn_, name, details.season), Outcome::kUpdated);
    case kStartPayout:
      return ChangeIf(StartPayout(commit_.engine(), txn_, name, details.season,
                                  std::get<std::vector<Tier>>(details.value)),
                      Outcome::kInserted);
    case kAcknowledgePayout:
      return ChangeIf(AcknowledgePayout(txn_, name, details.season, details.position),
                      Outcome::kUpdated);
    case kHide:
    case kUnhide:
      return moderator().SetHidden(operation.kind == kHide);
    case kPurgeVotes:
      return moderator().PurgeVotes();
    default:
      return moderator().Erase();
  }
}

const BoardCell* Resolver::TargetOf(const Operation& operation) {
  Engine& engine = commit_.engine();
  if (operation.board) {
    RequireOwnHandle(engine, operation.board->registry, operation.board->name);
    return operation.board.get();
  }
  const std::string& name = operation.details->name;
  if (SeriesCell* series = operation.details->series.get()) {
    RequireOwnHandle(engine, series->registry, name);
    if (!series->latest || txn_.StateOf(*series->latest).season != SeasonState::kOpen) {
      series->latest = OpenSeasonOf(name, RequireSeries(ReadSeries(txn_, name), *series));
    }
    return series->latest.get();
  }
  std::shared_ptr<BoardCell>& board = by_name_[name];
  if (board) {
    const BoardState state = txn_.StateOf(*board);
    if (state.trees.entries && (board->name == name || state.season == SeasonState::kOpen)) {
      return board.get();
    }
  }
  board = FindBoard(engine, txn_, name);
  if (!board) {
    if (const auto series = ReadSeries(txn_, name)) board = OpenSeasonOf(name, *series);
  }
  return board.get();
}

std::shared_ptr<BoardCell> Resolver::OpenSeasonOf(std::string_view name,
                                                  const SeriesRecord& series) {
  auto season = FindBoard(commit_.engine(), txn_, SeasonName(name, series.open_season));
  if (!season) Fail(Code::kDamaged, "the open season of series " + Quote(name) + " is missing");
  return season;
}

}  // namespace ladder::detail
