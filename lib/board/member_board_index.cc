#include "board/member_board_index.h"

#include <vector>

#include "board/catalog.h"
#include "board/record_audit.h"
#include "format/score_codec.h"

namespace ladder::detail {

namespace {

std::vector<std::string> UnlistedKeys(const BoardOptions& options, std::string_view board) {
  std::vector<std::string> keys = {SpaceKey(RecordKind::kUnlisted, options.id_space, board)};
  if (options.votes != Votes::kNone && options.voter_space != options.id_space) {
    keys.push_back(SpaceKey(RecordKind::kUnlisted, options.voter_space, board));
  }
  return keys;
}

// What follows it is one byte of IdRole, and then a board's name.
std::string MemberIndexPrefix(std::string_view space, std::string_view id) {
  std::string key = SpaceKey(RecordKind::kMemberIndex, space);
  PutString(key, id);
  return key;
}

std::vector<std::string> IndexKeysOf(StoreTxn& txn, std::string_view name,
                                     const BoardRecord& board) {
  const BoardOptions& options = board.options;
  if (!board.listed) return UnlistedKeys(options, name);
  std::vector<std::string> keys;
  const Feature::IdVisitor add = [&](IdRole role, std::string_view id) {
    keys.push_back(MemberIndexKey(options, name, role, id));
  };
  // A board that is yet to be published has no trees.
  if (board.trees.entries && txn.features().StateOf(board).computed_scores == nullptr) {
    txn.Read([&](View& view) {
      EntryList rows;
      view.Rows(board.trees.entries, 0, view.Size(board.trees.entries), rows);
      keys.clear();
      for (const Entry& row : rows) {
        if (!row.value.anonymous()) add(IdRole::kMember, MemberOfId(options.ties, row.id));
      }
      return true;
    });
    const std::string hidden = OwnedKey(board.id, Owned::kHiddenEntry);
    txn.ScanRecords(PrefixRange(hidden), [&](std::string_view key, std::string_view /*value*/) {
      add(IdRole::kMember, key.substr(hidden.size()));
      return true;
    });
  }
  for (const auto& feature : txn.features()) feature->ListIds(txn, board, add);
  return keys;
}

void SetIndexKeys(StoreTxn& txn, std::string_view name, const BoardRecord& board, bool present) {
  for (const std::string& key : IndexKeysOf(txn, name, board)) txn.SetFlag(key, present);
}

void AddBoardNames(StoreTxn& txn, const std::string& prefix, std::size_t role_bytes,
                   std::set<std::string>& names) {
  txn.ScanRecords(PrefixRange(prefix), [&](std::string_view key, std::string_view /*value*/) {
    ByteReader rest(key, "a key of the index of ids");
    rest.Bytes(prefix.size() + role_bytes);
    names.emplace(rest.Rest());
    return true;
  });
}

// The caller writes the changed record.
void Unlist(StoreTxn& txn, std::string_view name, BoardRecord& board) {
  if (!board.listed) return;
  SetIndexKeys(txn, name, board, false);
  board.listed = false;
  SetIndexKeys(txn, name, board, true);
}

}  // namespace

std::vector<RecordType> MemberBoardIndex::RecordTypes() const {
  return {{RecordKind::kMemberIndex, RecordType::Role::kDerived, "roster", "a roster record"},
          {RecordKind::kUnlisted, RecordType::Role::kDerived, "roster", "a roster record"}};
}

bool MemberBoardIndex::Listens(const BoardState& state, const BoardOptions& /*options*/) const {
  return state.listed && state.computed_scores == nullptr;
}

void MemberBoardIndex::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  if (event.before.has_value() == event.after.has_value()) return;
  const BoardState state = txn.PeekState(event.board);
  if (!state.listed) return;
  SetListed(txn, event.board, IdRole::kMember, event.member, event.after.has_value());
  if (event.after) UnlistIfLarge(txn, event.board, txn.Size(state.trees.entries));
}

void MemberBoardIndex::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (event.kind == BoardEvent::Kind::kUnlist) return Unlist(txn, event.name, event.board);
  if (event.kind != BoardEvent::Kind::kDrop && event.kind != BoardEvent::Kind::kRename) return;
  SetIndexKeys(txn, event.name, event.board, false);
  if (event.kind == BoardEvent::Kind::kRename) SetIndexKeys(txn, event.new_name, event.board, true);
}

void MemberBoardIndex::VerifyBoard(const BoardAudit& audit) const {
  const BoardOptions& options = audit.board.options;
  if (!audit.board.listed) {
    for (const std::string& key : UnlistedKeys(options, audit.name)) audit.store.Expect(key);
  }
  if (!Listens(audit.state, options)) return;
  const auto expect = [&](std::string_view member) {
    audit.store.Expect(MemberIndexKey(options, audit.name, IdRole::kMember, member));
  };
  audit.VisitMembers(expect);
  for (PrefixScan scan = audit.Scan(Owned::kHiddenEntry); scan.Valid(); scan.Next())
    expect(scan.key());
}

std::string MemberIndexKey(const BoardOptions& options, std::string_view board, IdRole role,
                           std::string_view id) {
  std::string key =
      MemberIndexPrefix(role == IdRole::kVoter ? options.voter_space : options.id_space, id);
  key.push_back(static_cast<char>(role));
  return key.append(board);
}

void SetListed(StoreTxn& txn, const BoardCell& board, IdRole role, std::string_view id,
               bool listed) {
  txn.SetFlag(MemberIndexKey(board.options, board.name, role, id), listed);
}

bool UnlistIfLarge(StoreTxn& txn, const BoardCell& board, uint64_t ids) {
  if (ids <= txn.tuning().most_listed) return false;
  BoardRecord record = *PeekBoard(txn, board.name);
  Unlist(txn, board.name, record);
  WriteBoard(txn, board.name, record);
  return true;
}

std::set<std::string> UnlistedBoards(StoreTxn& txn, std::string_view space) {
  std::set<std::string> names;
  AddBoardNames(txn, SpaceKey(RecordKind::kUnlisted, space), 0, names);
  return names;
}

std::set<std::string> BoardsThatMayKnow(StoreTxn& txn, std::string_view space,
                                        std::string_view id) {
  std::set<std::string> names = UnlistedBoards(txn, space);
  AddBoardNames(txn, MemberIndexPrefix(space, id), 1, names);
  return names;
}

}  // namespace ladder::detail
