#include "board/member_board_index.h"

#include <optional>
#include <vector>

#include "board/catalog.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

std::vector<std::string> RosterKeysOf(WriteTxn& txn, std::string_view name,
                                      const BoardRecord& board) {
  const BoardOptions& options = board.options;
  if (!board.listed) return UnlistedKeys(options, name);
  std::vector<std::string> keys;
  const auto add_owned = [&](Owned kind, IdRole role) {
    const std::string prefix = OwnedKey(board.id, kind);
    txn.ScanRecords(PrefixRange(prefix), [&](std::string_view key, std::string_view /*value*/) {
      key.remove_prefix(prefix.size());
      keys.push_back(
          MemberIndexKey(options, name, role, role == IdRole::kVoter ? VoterOf(key) : key));
      return true;
    });
  };
  // A poll knows a member by its alias, which can be there before any vote for it counts.
  if (options.votes != Votes::kNone) {
    add_owned(Owned::kAliasOfMember, IdRole::kMember);
    add_owned(Owned::kVote, IdRole::kVoter);
    return keys;
  }
  if (!board.trees.entries) return keys;  // It is yet to be published.
  txn.Read([&](View& view) {
    EntryList rows;
    view.Rows(board.trees.entries, 0, view.Size(board.trees.entries), rows);
    keys.clear();
    for (const Entry& row : rows) {
      if (row.value.anonymous()) continue;
      keys.push_back(
          MemberIndexKey(options, name, IdRole::kMember, MemberOfId(options.ties, row.id)));
    }
    return true;
  });
  add_owned(Owned::kHiddenEntry, IdRole::kMember);
  return keys;
}

}  // namespace

void SetListed(WriteTxn& txn, const BoardCell& board, IdRole role, std::string_view id,
               bool listed) {
  txn.SetFlag(MemberIndexKey(board.options, board.name, role, id), listed);
}

void SetRoster(WriteTxn& txn, std::string_view name, const BoardRecord& board, bool present) {
  for (const std::string& key : RosterKeysOf(txn, name, board)) txn.SetFlag(key, present);
}

void Unlist(WriteTxn& txn, std::string_view name, BoardRecord& board) {
  if (!board.listed) return;
  SetRoster(txn, name, board, false);
  if (board.options.votes != Votes::kNone) {
    txn.SetRecord(OwnedKey(board.id, Owned::kRosterWeight), std::nullopt);
  }
  board.listed = false;
  SetRoster(txn, name, board, true);
}

void UnlistIfLarge(WriteTxn& txn, const BoardCell& board, uint64_t weight) {
  if (weight <= txn.tuning().most_listed) return;
  BoardRecord record = RequireBoard(txn, board.name);
  Unlist(txn, board.name, record);
  WriteBoard(txn, board.name, record);
}

std::set<std::string> BoardsThatMayKnow(WriteTxn& txn, std::string_view space,
                                        std::string_view id) {
  std::set<std::string> names;
  const auto add = [&](const std::string& prefix, std::size_t role_bytes) {
    txn.ScanRecords(PrefixRange(prefix), [&](std::string_view key, std::string_view /*value*/) {
      ByteReader rest(key, "a roster key");
      rest.Bytes(prefix.size() + role_bytes);
      names.emplace(rest.Rest());
      return true;
    });
  };
  add(MemberIndexPrefix(space, id), 1);
  add(SpaceKey(RecordKind::kUnlisted, space), 0);
  return names;
}

}  // namespace ladder::detail
