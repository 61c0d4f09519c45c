// The roster finds the boards that know an id, among any number of boards.
//
// A small board is listed: it has one record for each of its members and voters. A board that has
// grown large is unlisted for good, and has to be probed, but its writes cost the roster nothing.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "engine/write_txn.h"
#include "format/live_records.h"

namespace ladder::detail {

// Only for a listed board.
void SetListed(WriteTxn& txn, const BoardCell& board, IdRole role, std::string_view id,
               bool listed);
// Puts in or takes out all of a board's records, of either kind.
void SetRoster(WriteTxn& txn, std::string_view name, const BoardRecord& board, bool present);
// The caller writes the changed record.
void Unlist(WriteTxn& txn, std::string_view name, BoardRecord& board);
void UnlistIfLarge(WriteTxn& txn, const BoardCell& board, uint64_t weight);

// Every board that has the id as a member or a voter, and the unlisted ones of its space.
std::set<std::string> BoardsThatMayKnow(WriteTxn& txn, std::string_view space, std::string_view id);

}  // namespace ladder::detail
