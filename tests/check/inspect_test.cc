#include <limits>

#include "check/fixture.h"

namespace ladder::test {
namespace {

class InspectTest : public CheckTest {
 protected:
  // As in "0..4=2".
  Lines BarsOf(ColumnType type, const std::vector<Value>& values) const {
    const Store store = Open();
    const Column column{.type = type};
    const Board board = Must(store.OpenBoard("bars", {.columns = {column}}));
    int member = 0;
    for (const Value value : values) Must(board.Submit(std::to_string(member++), value));
    Lines bars;
    for (const HistogramBar& bar : Must(InspectBoard(store, "bars")).histogram) {
      if (bar.count == 0) continue;
      bars.push_back(FormatValue(column, bar.low) + ".." + FormatValue(column, bar.high) + "=" +
                     std::to_string(bar.count));
    }
    Must(store.DropBoard("bars"));
    return bars;
  }
};

std::map<std::string, uint64_t> KeysByRange(const std::vector<KeyRangeSize>& ranges) {
  std::map<std::string, uint64_t> keys;
  for (const KeyRangeSize& range : ranges) keys[range.name] = range.keys;
  return keys;
}

TEST_F(InspectTest, DescribesAStore) {
  const StoreReport report = Must(Inspect(OpenToRead()));
  EXPECT_EQ(report.format_version, 2U);
  EXPECT_EQ(report.file_bytes, FolderBytes(folder_));
  EXPECT_EQ(report.last_commit, 3U);
  EXPECT_EQ(report.journal_commits, 0U);
  ASSERT_EQ(report.boards.size(), 2U);
  EXPECT_EQ(report.boards[1].name, "laps");
  EXPECT_EQ(report.boards[1].size, 20U);
  EXPECT_EQ(report.boards[1].options.ties, Ties::kIdDesc);
  auto keys = KeysByRange(report.key_ranges);
  EXPECT_EQ(keys["boards"], 2U);
  EXPECT_EQ(keys["members"], 110U);  // With 30 distinct scores.
  EXPECT_EQ(keys["order"], 64U);     // A header and a page for each segment.
  EXPECT_EQ(keys["metadata"], 12U);
  // Three bytes of prefix, the id, and "about " with the id again.
  EXPECT_EQ(report.key_ranges.at(4).bytes, 2 * (3 + 2 + 8) + 10 * (3 + 3 + 9U));
}

TEST_F(InspectTest, GivesTheBacklogFromBeforeItsOwnCheckpoint) {
  const Store store = Open();
  Must(Must(store.OpenBoard("arena")).Submit("new", 1));
  const uint64_t bytes = store.GetMetrics().dirty_bytes;
  const StoreReport report = Must(Inspect(store));
  EXPECT_EQ(report.journal_commits, 1U);
  EXPECT_EQ(report.journal_bytes, bytes);
  EXPECT_EQ(report.boards[0].size, 61U);
}

TEST_F(InspectTest, GivesTheShapeOfALoadedTree) {
  const Store store = Open();
  // At these sizes a load puts one score in a segment, and three children in a node.
  Loader load = Must(store.Load("loaded", {}));
  for (int i = 0; i < 2 * 81; ++i) Must(load.Add(std::to_string(i), i / 2));
  Must(load.Finish());
  const BoardReport report = Must(InspectBoard(store, "loaded"));
  EXPECT_EQ(report.depth, 4);
  EXPECT_EQ(report.nodes, 40U);
  EXPECT_EQ(report.segments, 81U);
  EXPECT_EQ(report.node_fill, 0.75);
  EXPECT_EQ(report.segment_fill, 0.5);
  EXPECT_EQ(report.top_levels.size(), 40U);
  EXPECT_EQ(KeysByRange(report.key_ranges),
            (std::map<std::string, uint64_t>{
                {"members", 162}, {"order", 162}, {"counts", 40}, {"metadata", 0}}));
}

TEST_F(InspectTest, ListsRangesThatTileEachLevel) {
  const std::vector<Standing>& rows = contents_["arena"];
  const BoardReport report = Must(InspectBoard(Open(), "arena"));
  std::map<int, uint64_t> counted;
  for (const CountedRange& range : report.top_levels) {
    EXPECT_EQ(range.first_position, counted[range.depth] + 1);
    counted[range.depth] += range.count;
    EXPECT_EQ(range.best, rows.at(range.first_position - 1).score);
    EXPECT_EQ(range.worst, rows.at(counted[range.depth] - 1).score);
  }
  EXPECT_EQ(counted.size(), report.depth + 1U);
  for (const auto& [depth, count] : counted) EXPECT_EQ(count, 60U);
}

TEST_F(InspectTest, DescribesAnEmptyBoardAndRefusesAMissingOne) {
  const Store store = Open();
  Must(store.OpenBoard("empty", {}));
  const BoardReport report = Must(InspectBoard(store, "empty"));
  EXPECT_EQ(report.depth, 0);
  EXPECT_EQ(report.segment_fill, 0);
  EXPECT_TRUE(report.histogram.empty());
  EXPECT_EQ(InspectBoard(store, "none").status().code(), Code::kNotFound);
}

TEST_F(InspectTest, CountsScoresOfAnyRange) {
  EXPECT_EQ(BarsOf(ColumnType::kInt64, {0, 4, 5, 99}), (Lines{"0..4=2", "5..9=1", "95..99=1"}));
  EXPECT_EQ(BarsOf(ColumnType::kInt64, {7, 7}), Lines{"7..7=2"});
  EXPECT_EQ(BarsOf(ColumnType::kInt64, {INT64_MIN, INT64_MAX}),
            (Lines{"-9223372036854775808..-8301034833169298228=1",
                   "8301034833169298231..9223372036854775807=1"}));
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(BarsOf(ColumnType::kDouble, {-kInfinity, 0.0, 0.25, 5.0, 10.0, kInfinity}),
            (Lines{"-inf..-inf=1", "0..0.5=2", "5..5.5=1", "9.5..10=1", "inf..inf=1"}));
  EXPECT_EQ(BarsOf(ColumnType::kDouble, {-1.7e308, 1.7e308}).size(), 2U);
}

}  // namespace
}  // namespace ladder::test
