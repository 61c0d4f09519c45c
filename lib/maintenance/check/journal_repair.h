// Mends the journal of a store that no engine has open.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "format/catalog.h"
#include "maintenance/check/findings.h"
#include "storage/database.h"

namespace ladder::detail {

using BoardTreeVisitor = std::function<void(std::string_view name, const BoardRecord&, TreeId)>;
// Passes over boards that cannot be decoded.
void ForEachBoardTree(Database& database, const BoardTreeVisitor& visit);
// Once it is written, every board answers with kDamaged until it is rebuilt.
Image VoidedRoots(Database& database);

// Without salvage, fails with kDamaged and says that it would help. With it, notes the problem.
void RequireSalvage(bool salvage, const std::string& problem, RepairNotes& notes);

// Drops every later commit, says what it can of them, and lowers the head file's promise.
void CutJournalAfter(Database& database, uint64_t last, RepairNotes& notes);

// Leaves a mark, and after it a journal that is whole and reaches what the head file promises.
// Returns false if it had to make the mark, and then the journal may repeat what the disk holds.
bool MendJournal(Database& database, bool salvage, RepairNotes& notes);

// Applies the journal to the members and records alone, without reading order or counts, and
// voids the root of each tree that it changes. If a read fails, the commits before it are applied.
void FoldJournal(Database& database, std::size_t memory_bytes);

}  // namespace ladder::detail
