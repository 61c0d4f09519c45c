#include "live/moderation.h"

#include <string>
#include <vector>

#include "board/boards.h"
#include "board/roster.h"
#include "live/poll.h"

namespace ladder::detail {
namespace {

bool IsSealed(const Draft& draft, const BoardCell& board) {
  return draft.StateOf(board).season >= SeasonState::kSealed;
}

}  // namespace

Moderator::Moderator(Engine& engine, Draft& draft, std::string_view space, std::string_view id)
    : engine_(engine), draft_(draft), space_(space), id_(id) {
  ValidateName(space, "an id space's name");
  ValidateMember(id);
}

template <typename AsMember, typename AsVoter>
uint64_t Moderator::VisitBoards(const AsMember& as_member, const AsVoter& as_voter) {
  uint64_t changed = 0;
  for (const std::string& name : BoardsThatMayKnow(draft_, space_, id_)) {
    const std::shared_ptr<BoardCell> board = FindBoard(engine_, draft_, name);
    if (!board) continue;
    const BoardOptions& options = board->options;
    if (options.id_space == space_) changed += as_member(*board);
    if (options.votes != Votes::kNone && options.voter_space == space_) changed += as_voter(*board);
  }
  return changed;
}

bool Moderator::SetBanned(bool banned) {
  if (draft_.IsBanned(space_, id_) == banned) return false;
  draft_.SetFlag(SpaceKey(RecordKind::kBan, space_, id_), banned);
  return true;
}

Change Moderator::SetHidden(bool hidden) {
  // A load may be about to bring the id to a board.
  draft_.RequireNoRebuilds();
  if (!SetBanned(hidden)) return {.outcome = Outcome::kUnchanged};
  const uint64_t changed = VisitBoards(
      [&](const BoardCell& board) -> uint64_t {
        return !IsSealed(draft_, board) && BoardEntries(draft_, board).SetHidden(id_, hidden) ? 1
                                                                                              : 0;
      },
      [&](const BoardCell& board) -> uint64_t {
        return IsSealed(draft_, board) ? 0 : Poll(draft_, board).SetCounted(id_, !hidden);
      });
  return {.outcome = Outcome::kUpdated, .count = changed};
}

Change Moderator::PurgeVotes() {
  draft_.RequireNoRebuilds();
  const uint64_t purged =
      VisitBoards([](const BoardCell& /*board*/) { return uint64_t{0}; },
                  [&](const BoardCell& board) -> uint64_t {
                    return IsSealed(draft_, board) ? 0 : Poll(draft_, board).Purge(id_);
                  });
  return {.outcome = purged > 0 ? Outcome::kRemoved : Outcome::kSkipped, .count = purged};
}

Change Moderator::Erase() {
  draft_.RequireNoRebuilds();
  const uint64_t erased =
      VisitBoards([&](const BoardCell& board) { return EraseEntry(board); },
                  [&](const BoardCell& board) { return Poll(draft_, board).Purge(id_); });
  // Last, because the ban is what leads to hidden entries.
  const bool was_banned = SetBanned(false);
  return {.outcome = erased > 0 || was_banned ? Outcome::kRemoved : Outcome::kSkipped,
          .count = erased};
}

uint64_t Moderator::EraseEntry(const BoardCell& board) {
  const bool had_alias = board.options.votes != Votes::kNone && Poll(draft_, board).Forget(id_);
  BoardEntries entries(draft_, board);
  MemberSlot slot(board.options.ties, id_);
  entries.Locate(slot);
  if (!slot.place) return had_alias ? 1 : 0;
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
  report.hidden = draft_.IsBanned(space_, id_);
  VisitBoards(
      [&](const BoardCell& board) {
        BoardEntries entries(draft_, board);
        MemberSlot slot(board.options.ties, id_);
        entries.Locate(slot);
        if (slot.place) {
          report.entries.push_back({board.name, DecodeScore(board.options, slot.place->score),
                                    entries.MetadataOf(slot), entries.RankAt(slot.visible())});
        }
        return uint64_t{0};
      },
      [&](const BoardCell& board) {
        Poll(draft_, board).DescribeVotes(id_, report.votes);
        return uint64_t{0};
      });
  return report;
}

}  // namespace ladder::detail
