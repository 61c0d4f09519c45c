#include "maintenance/check/inspect.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>

#include "board/board_options.h"
#include "board/board_scan.h"
#include "board/catalog.h"
#include "format/frame.h"
#include "format/score_codec.h"
#include "format/stored_node.h"
#include "maintenance/check/histogram.h"
#include "maintenance/check/stored_tree.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

constexpr const char* kOwnedRecords = "votes, payouts, hidden entries";

// Adds a range's keys to `size`, and shows each to `visit`.
template <typename Visit>
void Measure(const Snapshot& snapshot, const FamilyRange& keys, ProgressMeter& progress,
             KeyRangeSize& size, const Visit& visit) {
  for (Scanner scan = snapshot.Scan(keys.family, keys.range); scan.Valid(); scan.Next()) {
    progress.Step();
    ++size.keys;
    size.bytes += scan.key().size() + scan.value().size();
    visit(scan);
  }
}

void OnlyMeasure(const Scanner& /*scan*/) {}

uint64_t BytesOfFiles(const std::filesystem::path& folder) {
  uint64_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    std::error_code gone;
    const uint64_t size = file.file_size(gone);
    if (!gone) bytes += size;
  }
  return bytes;
}

BoardSummary SummaryOf(const Snapshot& snapshot, std::string_view name, const BoardRecord& board) {
  return Summarize(name, board, StoredSize(snapshot, board.trees.entries));
}

class BoardSurvey {
 public:
  BoardSurvey(const Snapshot& snapshot, const BoardRecord& board, ProgressMeter& progress,
              BoardReport& report)
      : snapshot_(snapshot),
        board_(board),
        tree_(board.trees.entries),
        progress_(progress),
        report_(report) {}

  void Run(const TreeShape& shape) {
    progress_.Begin("reading the board", 2 * report_.board.size);
    const auto [members, counts, metadata, unused] = RangesBesideOrder(tree_);
    std::vector<KeyRangeSize>& sizes = report_.key_ranges;
    sizes = {{"members"}, {"order"}, {"counts"}, {"metadata"}};
    Measure(snapshot_, counts, progress_, sizes[2], [&](const Scanner& scan) { NoteNode(scan); });
    ListTopLevels();
    Measure(snapshot_, members, progress_, sizes[0], [&](const Scanner& scan) {
      histogram_.Survey(
          DecodeScore(board_.options, DecodeEntryValue(tree_, scan.value()).score)[0]);
    });
    histogram_.MakeBars();
    ReadOrder(sizes[1]);
    Measure(snapshot_, metadata, progress_, sizes[3], OnlyMeasure);
    KeyRangeSize owned{kOwnedRecords};
    Measure(snapshot_,
            {Family::kRecords, PrefixRange(RecordKey(RecordKind::kOwned, OwnerOf(board_.id)))},
            progress_, owned, OnlyMeasure);
    if (owned.keys > 0) sizes.push_back(owned);
    if (board_.trees.distinct) sizes.push_back({"distinct scores"});
    MeasureTree(board_.trees.distinct, sizes.back());
    if (board_.trees.used_sides != 0) sizes.push_back({"side trees"});
    for (const TreeId side : board_.trees.sides) MeasureTree(side, sizes.back());
    report_.histogram = histogram_.bars();
    uint64_t children = 0;
    for (const uint64_t level : children_by_level_) children += level;
    report_.node_fill = Share(children, report_.nodes * shape.max_children);
    report_.segment_fill = Share(report_.board.size, report_.segments * shape.max_entries);
  }

 private:
  static double Share(uint64_t part, uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  }

  void MeasureTree(TreeId tree, KeyRangeSize& size) {
    if (!tree) return;
    for (const FamilyRange& keys : RangesOfTree(tree))
      Measure(snapshot_, keys, progress_, size, OnlyMeasure);
  }

  void NoteNode(const Scanner& scan) {
    const StoredNode node = DecodeNode(tree_, scan.value());
    if (node.level >= children_by_level_.size()) children_by_level_.resize(node.level + 1);
    children_by_level_[node.level] += node.children.size();
    ++report_.nodes;
    report_.depth = static_cast<int>(children_by_level_.size());
    report_.segments = children_by_level_[0];
  }

  void ListTopLevels() {
    if (report_.nodes == 0) return;
    uint64_t lines = 1;
    int levels = 0;
    for (std::size_t level = children_by_level_.size(); level-- > 0; ++levels) {
      lines += children_by_level_[level];
      if (lines > kMaxReportLines) break;
    }
    ListRange({.first_position = 1, .count = report_.board.size}, kRootNodeId, levels);
  }

  void ListRange(const CountedRange& range, uint64_t node_id, int levels) {
    // Only nodes with two parents can lead here.
    if (report_.top_levels.size() == kMaxReportLines)
      Fail(Code::kDamaged, "the counts are tangled");
    report_.top_levels.push_back(range);
    if (range.count > 0) {
      scores_at_[range.first_position] = {};
      scores_at_[range.first_position + range.count - 1] = {};
    }
    if (range.depth == levels) return;
    const auto node = snapshot_.Record(NodeKey(tree_, node_id));
    if (!node) Fail(Code::kDamaged, "a count node is missing");
    CountedRange part{.depth = range.depth + 1, .first_position = range.first_position};
    for (const StoredChild& child : DecodeNode(tree_, *node).children) {
      part.first_position += std::exchange(part.count, child.count);
      ListRange(part, child.node_id, levels);
    }
  }

  void ReadOrder(KeyRangeSize& size) {
    auto wanted = scores_at_.begin();
    for (SegmentStore::Scan scan(snapshot_, tree_); scan.Valid(); scan.Next()) {
      progress_.Step();
      ++size.keys;
      size.bytes = scan.stored_bytes();
      const Score score = DecodeScore(board_.options, scan.entry().value.score);
      histogram_.Count(score[0]);
      if (wanted != scores_at_.end() && wanted->first == size.keys) (wanted++)->second = score;
    }
    for (CountedRange& range : report_.top_levels) {
      if (range.count == 0) continue;
      range.best = scores_at_[range.first_position];
      range.worst = scores_at_[range.first_position + range.count - 1];
    }
  }

  const Snapshot& snapshot_;
  const BoardRecord& board_;
  const TreeId tree_;
  ProgressMeter& progress_;
  BoardReport& report_;
  std::vector<uint64_t> children_by_level_;
  std::map<uint64_t, Score> scores_at_;  // The positions at which listed ranges begin and end.
  Histogram histogram_;
};

}  // namespace

StoreReport DescribeStore(StoreCore& core, ProgressMeter& progress) {
  // Before the snapshot, whose checkpoint empties the journal.
  const Metrics metrics = core.engine().GetMetrics();
  StoreReport report;
  report.format_version = kFormatVersion;
  report.last_commit = metrics.last_commit;
  report.journal_commits =
      metrics.last_commit - std::min(metrics.last_commit, metrics.checkpointed_commit);
  report.journal_bytes = metrics.dirty_bytes;

  const Snapshot snapshot = core.TakeSnapshot();
  report.file_bytes = BytesOfFiles(core.database().folder().path());
  const auto records = [](RecordKind kind) {
    return FamilyRange{Family::kRecords, PrefixRange(RecordKey(kind))};
  };
  KeyRangeSize catalog{"boards"};
  uint64_t members = 0;
  progress.Begin("listing boards", 0);
  Measure(snapshot, records(RecordKind::kBoard), progress, catalog, [&](const Scanner& scan) {
    const BoardSummary board = SummaryOf(snapshot, scan.key().substr(1), DecodeBoard(scan.value()));
    members += board.size;
    if (!core.timekeeper().HasPassed(board.expires.value_or(Time::max())))
      report.boards.push_back(board);
  });
  report.key_ranges.push_back(catalog);

  progress.Begin("measuring keys", 2 * members);
  for (const auto& [name, keys] : {std::pair{"members", FamilyRange{Family::kMembers, {}}},
                                   {"order", {SegmentStore::family(), {}}},
                                   {"counts", records(RecordKind::kCountNode)},
                                   {"metadata", records(RecordKind::kMetadata)}}) {
    report.key_ranges.push_back({name});
    Measure(snapshot, keys, progress, report.key_ranges.back(), OnlyMeasure);
  }
  std::map<std::string, KeyRangeSize> groups;
  Measure(snapshot, records(RecordKind::kOwned), progress, groups[kOwnedRecords], OnlyMeasure);
  for (const RecordType& type : core.features().record_types()) {
    if (type.group != nullptr)
      Measure(snapshot, records(type.kind), progress, groups[type.group], OnlyMeasure);
  }
  for (const auto& [name, size] : groups) {
    if (size.keys > 0) report.key_ranges.push_back({name, size.keys, size.bytes});
  }
  return report;
}

BoardReport DescribeBoard(StoreCore& core, std::string_view name, ProgressMeter& progress) {
  ValidateBoardName(name);
  const Snapshot snapshot = core.TakeSnapshot();
  const auto record = snapshot.Record(RecordKey(RecordKind::kBoard, name));
  if (!record) FailNoSuchBoard(name);
  const BoardRecord board = DecodeBoard(*record);
  if (core.timekeeper().HasPassed(board.expiry().value_or(Time::max()))) FailNoSuchBoard(name);
  BoardReport report;
  report.board = SummaryOf(snapshot, name, board);
  BoardSurvey(snapshot, board, progress, report).Run(core.tuning().shape);
  return report;
}

}  // namespace ladder::detail
