#include "board/roster.h"

#include <optional>
#include <vector>

#include "board/boards.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

std::vector<std::string> RosterKeysOf(Draft& draft, std::string_view name,
                                      const BoardRecord& board) {
  const BoardOptions& options = board.options;
  if (!board.listed) return UnlistedKeys(options, name);
  std::vector<std::string> keys;
  const auto add_owned = [&](Owned kind, Role role) {
    const std::string prefix = OwnedKey(board.id, kind);
    draft.ScanRecords(PrefixRange(prefix), [&](std::string_view key, std::string_view /*value*/) {
      key.remove_prefix(prefix.size());
      keys.push_back(RosterKey(options, name, role, role == Role::kVoter ? VoterOf(key) : key));
      return true;
    });
  };
  // A poll knows a member by its alias, which can be there before any vote for it counts.
  if (options.votes != Votes::kNone) {
    add_owned(Owned::kAliasOfMember, Role::kMember);
    add_owned(Owned::kVote, Role::kVoter);
    return keys;
  }
  if (!board.trees.entries) return keys;  // It is yet to be published.
  draft.Read([&](View& view) {
    EntryList rows;
    view.Rows(board.trees.entries, 0, view.Size(board.trees.entries), rows);
    keys.clear();
    for (const Entry& row : rows) {
      if (row.place.anonymous()) continue;
      keys.push_back(RosterKey(options, name, Role::kMember, MemberOfId(options.ties, row.id)));
    }
    return true;
  });
  add_owned(Owned::kHiddenEntry, Role::kMember);
  return keys;
}

}  // namespace

void SetListed(Draft& draft, const BoardCell& board, Role role, std::string_view id, bool listed) {
  draft.SetFlag(RosterKey(board.options, board.name, role, id), listed);
}

void SetRoster(Draft& draft, std::string_view name, const BoardRecord& board, bool present) {
  for (const std::string& key : RosterKeysOf(draft, name, board)) draft.SetFlag(key, present);
}

void Unlist(Draft& draft, std::string_view name, BoardRecord& board) {
  if (!board.listed) return;
  SetRoster(draft, name, board, false);
  if (board.options.votes != Votes::kNone) {
    draft.SetRecord(OwnedKey(board.id, Owned::kRosterWeight), std::nullopt);
  }
  board.listed = false;
  SetRoster(draft, name, board, true);
}

void UnlistIfLarge(Draft& draft, const BoardCell& board, uint64_t weight) {
  if (weight <= draft.tuning().most_listed) return;
  BoardRecord record = RequireBoard(draft, board.name);
  Unlist(draft, board.name, record);
  WriteBoard(draft, board.name, record);
}

std::set<std::string> BoardsThatMayKnow(Draft& draft, std::string_view space, std::string_view id) {
  std::set<std::string> names;
  const auto add = [&](const std::string& prefix, std::size_t role_bytes) {
    draft.ScanRecords(PrefixRange(prefix), [&](std::string_view key, std::string_view /*value*/) {
      ByteReader rest(key, "a roster key");
      rest.Bytes(prefix.size() + role_bytes);
      names.emplace(rest.Rest());
      return true;
    });
  };
  add(RosterPrefix(space, id), 1);
  add(SpaceKey(RecordKind::kUnlisted, space), 0);
  return names;
}

}  // namespace ladder::detail
