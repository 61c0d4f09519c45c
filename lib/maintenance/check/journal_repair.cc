#include "maintenance/check/journal_repair.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "engine/recovery.h"
#include "format/score_codec.h"
#include "format/stored_node.h"
#include "maintenance/check/stored_tree.h"
#include "maintenance/check/stray_keys.h"
#include "storage/journal_scan.h"

namespace ladder::detail {
namespace {

// The highest that a board or a dead tree has.
uint64_t LastSerialInUse(Database& database) {
  uint64_t serial = 0;
  ForEachBoardTree(database, [&](std::string_view /*name*/, const BoardRecord& board, TreeId tree) {
    serial = std::max({serial, board.id, tree.serial()});
  });
  for (Scanner scan(database, Family::kRecords, PrefixRange(RecordKey(RecordKind::kGarbage)));
       scan.Valid(); scan.Next()) {
    serial = std::max(serial, TreeOfGarbageKey(scan.key()).value_or(TreeId()).serial());
  }
  return serial;
}

// A checkpoint trims the journal, so the mark was about where the journal begins. The store opens
// from here on, so it must give out no tree twice. Its boards stay voided until they are rebuilt,
// because the journal may repeat what they hold, and arrivals are counted only later.
void RemakeMark(Database& database, RepairNotes& notes) {
  Counters mark{.commit = database.folder().head().synced_commit,
                .serial = LastSerialInUse(database)};
  if (const JournalScan scan(database, 0); scan.Valid())
    mark.commit = scan.record().previous_commit;
  Image image = VoidedRoots(database);
  image[Family::kRecords].Add(RecordKey(RecordKind::kMark), EncodeMark(mark));
  image[Family::kRecords].Sort();
  database.WriteImage(image);
  notes.dropped.Add("the checkpoint mark, without which commits up to " +
                    std::to_string(mark.commit) + " cannot be shown to be complete");
}

struct NamedBoard {
  std::string name;
  Ties ties;
};

std::map<TreeId, NamedBoard> BoardsByTree(Database& database) {
  std::map<TreeId, NamedBoard> boards;
  for (Scanner scan(database, Family::kRecords, PrefixRange(RecordKey(RecordKind::kBoard)));
       scan.Valid(); scan.Next()) {
    const Result<BoardRecord> board = Guard([&] { return DecodeBoard(scan.value()); });
    if (!board.ok()) continue;
    boards[board->trees.entries] = {std::string(scan.key().substr(1)), board->options.ties};
  }
  return boards;
}

// Names what the readable records after `last` would have done, and gives the highest commit.
uint64_t ListDroppedChanges(Database& database, uint64_t last, ReportLines& lines) {
  const std::map<TreeId, NamedBoard> boards = BoardsByTree(database);
  for (JournalScan scan(database, last); scan.Valid(); scan.Next()) {
    const JournalBatch& record = scan.record();
    last = std::max(last, record.counters.commit);
    const std::string commit = "commit " + std::to_string(record.counters.commit) + " changed ";
    for (const EntryChange& change : record.entries) {
      const auto board = boards.find(change.tree);
      if (board == boards.end()) continue;
      const auto member = Guard([&] { return MemberOfId(board->second.ties, change.id); });
      lines.Add(commit + "member " + Quote(member.ok() ? *member : change.id) + " of board " +
                Quote(board->second.name));
    }
    for (const RecordChange& change : record.records) {
      if (!IsRecordOf(RecordKind::kBoard, change.key)) continue;
      lines.Add(commit + "board " + Quote(change.key.substr(1)));
    }
  }
  return last;
}

// The newest value of each key.
class FoldedChanges {
 public:
  void Add(const JournalBatch& record) {
    for (const EntryChange& change : record.entries) {
      std::optional<std::string> entry_value;
      if (change.after) PutEntryValue(entry_value.emplace(), change.tree, *change.after);
      Set(Family::kMembers, TreeKey(change.tree, change.id), entry_value);
      Set(Family::kRecords, NodeKey(change.tree, kRootNodeId), kVoidedRoot);
    }
    for (const RecordChange& change : record.records) {
      Set(Family::kRecords, std::string(change.key), change.value);
    }
    counters_ = record.counters;
  }

  std::size_t bytes() const { return bytes_; }

  void WriteTo(Database& database) {
    if (!counters_) return;
    Set(Family::kRecords, RecordKey(RecordKind::kMark), EncodeMark(*counters_));
    Image image;
    for (const auto& [where, value] : values_) image[where.first].Add(where.second, value);
    database.WriteImage(image);
    *this = {};
  }

 private:
  void Set(Family family, std::string key, std::optional<std::string_view> value) {
    constexpr std::size_t kOverheadBytes = 128;
    bytes_ += kOverheadBytes + 2 * (key.size() + value.value_or("").size());
    values_[{family, std::move(key)}] = value;
  }

  std::map<std::pair<Family, std::string>, std::optional<std::string>> values_;
  std::optional<Counters> counters_;
  std::size_t bytes_ = 0;
};

}  // namespace

void ForEachBoardTree(Database& database, const BoardTreeVisitor& visit) {
  for (Scanner scan(database, Family::kRecords, PrefixRange(RecordKey(RecordKind::kBoard)));
       scan.Valid(); scan.Next()) {
    BoardRecord board;
    if (!Findings().Attempt(Remedy::kNone, "", [&] { board = DecodeBoard(scan.value()); }))
      continue;
    for (const TreeId tree : board.trees.All()) visit(scan.key().substr(1), board, tree);
  }
}

Image VoidedRoots(Database& database) {
  std::set<TreeId> trees;  // Damaged boards may share one.
  ForEachBoardTree(database, [&](std::string_view /*name*/, const BoardRecord& board, TreeId tree) {
    if (tree != board.trees[Side::kStagedRows]) trees.insert(tree);
  });
  Image image;
  for (const TreeId tree : trees)
    image[Family::kRecords].Add(NodeKey(tree, kRootNodeId), kVoidedRoot);
  image[Family::kRecords].Sort();
  return image;
}

void RequireSalvage(bool salvage, const std::string& problem, RepairNotes& notes) {
  if (!salvage) Fail(Code::kDamaged, problem + "; only salvage can go on, and it may drop commits");
  notes.problems.Add(problem);
}

void CutJournalAfter(Database& database, uint64_t last, RepairNotes& notes) {
  ReportLines changes;
  const uint64_t highest =
      std::max(ListDroppedChanges(database, last, changes), database.folder().head().synced_commit);
  notes.dropped.Add("every commit after " + std::to_string(last) +
                    ", of which there were at least " + std::to_string(highest - last));
  notes.dropped.Add(changes);
  database.journal().CutAfter(last);
  database.Flush();
  database.folder().WriteHead({.created = true, .synced_commit = last});
}

bool MendJournal(Database& database, bool salvage, RepairNotes& notes) {
  const Status marked = Guard([&] { ReadMark(database); });
  if (marked.code() == Code::kDamaged) {
    RequireSalvage(salvage, marked.message(), notes);
    RemakeMark(database, notes);
  }
  uint64_t last = 0;
  bool unreadable = false;
  bool gap = false;
  {
    JournalScan scan(database, ReadMark(database).commit);
    while (scan.Follows()) scan.Next();
    last = scan.reached();
    unreadable = !scan.damage().ok();
    gap = scan.Valid();
  }
  // A gap past the last sync is what a power cut leaves, and any open closes it.
  if (unreadable || last < database.folder().head().synced_commit || (gap && salvage)) {
    RequireSalvage(salvage,
                   std::string("the journal ") + (unreadable ? "is malformed" : "breaks off") +
                       " after commit " + std::to_string(last),
                   notes);
    CutJournalAfter(database, last, notes);
  }
  return marked.ok();
}

void FoldJournal(Database& database, std::size_t memory_bytes) {
  const uint64_t mark = ReadMark(database).commit;
  FoldedChanges changes;
  const Status read = Guard([&] {
    JournalScan scan(database, mark);
    for (; scan.Follows(); scan.Next()) {
      changes.Add(scan.record());
      if (changes.bytes() >= memory_bytes) changes.WriteTo(database);
    }
    Check(scan.damage());
  });
  changes.WriteTo(database);
  Check(read);
}

}  // namespace ladder::detail
