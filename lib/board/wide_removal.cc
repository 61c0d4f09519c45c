#include "board/wide_removal.h"

#include <string>
#include <vector>

#include "board/board_builder.h"
#include "board/catalog.h"
#include "board/mutator.h"
#include "board/rebuild.h"

namespace ladder::detail {
namespace {

struct DoomedRows {
  uint64_t count = 0;
  std::string first_key;
  std::string last_key;
};

DoomedRows FindDoomedRows(View& view, const BoardCell& board, const RowSelection& rows) {
  const BoardQuery::Span span = BoardQuery(view, board).SpanOf(rows);
  if (view.missed() || span.begin == span.end) return {};
  const TreeId tree = view.TreesOf(board).entries;
  EntryList ends;
  view.Rows(tree, span.begin, 1, ends);
  view.Rows(tree, span.end - 1, 1, ends);
  if (view.missed()) return {};
  return {span.end - span.begin, std::string(SortKey(tree, ends[0].id, ends[0].value)),
          std::string(SortKey(tree, ends[1].id, ends[1].value))};
}

}  // namespace

Change RemoveByRebuilding(Engine& engine, const BoardCell& board, const RowSelection& rows) {
  Rebuild rebuild(engine, board.name, board.options, 0,
                  [&](WriteTxn& txn) { Mutator(txn, board).RequireNotPast(SeasonState::kClosed); });
  const DoomedRows doomed =
      engine.reader().Read([&](View& view) { return FindDoomedRows(view, board, rows); });
  if (doomed.count == 0) return {.commit = engine.committer().last_commit()};

  const ProgressFunction silent;
  ProgressMeter progress(engine.database(), silent);
  const TreeId tree = rebuild.old_trees().entries;
  rebuild.CopyMembers(progress, [&](const Entry& entry) {
    const SortKey key(tree, entry.id, entry.value);
    return std::string_view(key) < doomed.first_key || std::string_view(key) > doomed.last_key;
  });
  const uint64_t commit = rebuild.Publish(
      Rebuild::Members::kChanged, [&](WriteTxn& txn) { Mutator(txn, board).DropIfEmpty(); });
  return {.outcome = Outcome::kRemoved, .commit = commit, .count = doomed.count};
}

}  // namespace ladder::detail
