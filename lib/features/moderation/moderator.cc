#include "features/moderation/moderator.h"

#include <string>
#include <vector>

#include "board/catalog.h"
#include "board/member_board_index.h"
#include "features/polls/poll.h"

namespace ladder::detail {
namespace {

bool IsSealed(const WriteTxn& txn, const BoardCell& board) {
  return txn.StateOf(board).season >= SeasonState::kSealed;
}

}  // namespace

Moderator::Moderator(Engine& engine, WriteTxn& txn, std::string_view space, std::string_view id)
    : engine_(engine), txn_(txn), space_(space), id_(id) {
  ValidateName(space, "an id space's name");
  ValidateMember(id);
}

template <typename AsMember, typename AsVoter>
uint64_t Moderator::VisitBoards(const AsMember& as_member, const AsVoter& as_voter) {
  uint64_t changed = 0;
  for (const std::string& name : BoardsThatMayKnow(txn_, space_, id_)) {
    const std::shared_ptr<BoardCell> board = FindBoard(engine_, txn_, name);
    if (!board) continue;
    const BoardOptions& options = board->options;
    if (options.id_space == space_) changed += as_member(*board);
    if (options.votes != Votes::kNone && options.voter_space == space_) changed += as_voter(*board);
  }
  return changed;
}

bool Moderator::SetBanned(bool banned) {
  if (txn_.IsBanned(space_, id_) == banned) return false;
  txn_.SetFlag(SpaceKey(RecordKind::kBan, space_, id_), banned);
  return true;
}

Change Moderator::SetHidden(bool hidden) {
  // A load may be about to bring the id to a board.
  txn_.RequireNoRebuilds();
  if (!SetBanned(hidden)) return {.outcome = Outcome::kUnchanged};
  const uint64_t changed = VisitBoards(
      [&](const BoardCell& board) -> uint64_t {
        return !IsSealed(txn_, board) && Mutator(txn_, board).SetHidden(id_, hidden) ? 1 : 0;
      },
      [&](const BoardCell& board) -> uint64_t {
        return IsSealed(txn_, board) ? 0 : Poll(txn_, board).SetCounted(id_, !hidden);
      });
  return {.outcome = Outcome::kUpdated, .count = changed};
}

Change Moderator::PurgeVotes() {
  txn_.RequireNoRebuilds();
  const uint64_t purged =
      VisitBoards([](const BoardCell& /*board*/) { return uint64_t{0}; },
                  [&](const BoardCell& board) -> uint64_t {
                    return IsSealed(txn_, board) ? 0 : Poll(txn_, board).Purge(id_);
                  });
  return {.outcome = purged > 0 ? Outcome::kRemoved : Outcome::kSkipped, .count = purged};
}

Change Moderator::Erase() {
  txn_.RequireNoRebuilds();
  const uint64_t erased =
      VisitBoards([&](const BoardCell& board) { return EraseEntry(board); },
                  [&](const BoardCell& board) { return Poll(txn_, board).Purge(id_); });
  // Last, because the ban is what leads to hidden entries.
  const bool was_banned = SetBanned(false);
  return {.outcome = erased > 0 || was_banned ? Outcome::kRemoved : Outcome::kSkipped,
          .count = erased};
}

uint64_t Moderator::EraseEntry(const BoardCell& board) {
  const bool had_alias = board.options.votes != Votes::kNone && Poll(txn_, board).Forget(id_);
  Mutator entries(txn_, board);
  MemberSlot slot(board.options.ties, id_);
  entries.Locate(slot);
  if (!slot.value) return had_alias ? 1 : 0;
  if (entries.is_sealed() && !slot.hidden) {
    entries.Anonymize(slot);
  } else {
    entries.Replace(slot, std::nullopt, std::nullopt);
    entries.DropIfEmpty();
  }
  return 1;
}

MemberReport Moderator::Describe() {
  MemberReport report;
  report.hidden = txn_.IsBanned(space_, id_);
  VisitBoards(
      [&](const BoardCell& board) {
        Mutator entries(txn_, board);
        MemberSlot slot(board.options.ties, id_);
        entries.Locate(slot);
        if (slot.value) {
          report.entries.push_back({board.name, DecodeScore(board.options, slot.value->score),
                                    entries.MetadataOf(slot), entries.RankAt(slot.visible())});
        }
        return uint64_t{0};
      },
      [&](const BoardCell& board) {
        Poll(txn_, board).DescribeVotes(id_, report.votes);
        return uint64_t{0};
      });
  return report;
}

}  // namespace ladder::detail
