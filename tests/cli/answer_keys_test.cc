// Published rankings, reproduced in full. LADDER_ANSWER_KEYS names the folder that holds them.
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "cli/fixture.h"
#include "cli/import/csv_reader.h"
#include "ladder/ladder.h"

namespace ladder::cli {
namespace {

// The named columns of every row.
std::vector<Words> ReadColumns(std::istream&& stream, const Words& names) {
  CsvReader reader(stream, ',');
  std::map<std::string, std::size_t> index;
  if (const SourceRow* header = reader.Next()) {
    for (std::size_t i = 0; i < header->size(); ++i) index.emplace((*header)[i], i);
  }
  std::vector<Words> rows;
  while (const SourceRow* row = reader.Next()) {
    Words& cells = rows.emplace_back();
    for (const std::string& name : names) cells.emplace_back((*row)[index.at(name)]);
  }
  EXPECT_TRUE(reader.status().ok());
  return rows;
}

class AnswerKeys : public CommandTest {
 protected:
  void SetUp() override {
    const char* keys = std::getenv("LADDER_ANSWER_KEYS");
    if (keys == nullptr || *keys == '\0') GTEST_SKIP() << "LADDER_ANSWER_KEYS is not set";
    keys_ = keys;
  }

  std::string Path(std::string_view name) const { return keys_ / name; }

  // The other columns, under the value of the first.
  std::map<std::string, std::vector<Words>> Grouped(std::string_view name, const Words& columns) {
    std::map<std::string, std::vector<Words>> groups;
    for (const Words& row : ReadColumns(std::ifstream(Path(name)), columns)) {
      groups[row[0]].emplace_back(row.begin() + 1, row.end());
    }
    return groups;
  }

 private:
  std::filesystem::path keys_;
};

TEST_F(AnswerKeys, BabyNames) {
  const std::string file = Path("ni_babynames.csv");
  std::map<Words, std::multiset<Words>> published;
  for (const Words& row : ReadColumns(std::ifstream(file), {"year", "sex", "name", "n", "rank"})) {
    published[{row[0], row[1]}].insert({row[2], row[3], row[4]});
  }
  std::size_t checked = 0;
  for (const auto& [key, expected] : published) {
    const std::string board = key[0] + key[1];
    Ok({"import", board, file, "--member", "name", "--score", "n", "--where", "year=" + key[0],
        "--where", "sex=" + key[1]});
    const std::vector<Words> rows =
        ReadColumns(std::istringstream(Ok({"export", board})), {"member", "n", "rank"});
    EXPECT_EQ(std::multiset<Words>(rows.begin(), rows.end()), expected) << board;
    checked += rows.size();
  }
  EXPECT_EQ(published.size(), 48U);
  EXPECT_EQ(checked, 22'596U);
}

TEST_F(AnswerKeys, FormulaOneAsAStreamOfIncrements) {
  std::map<std::pair<int, int>, std::string> races;
  for (const Words& row :
       ReadColumns(std::ifstream(Path("f1/races.csv")), {"year", "round", "raceId"})) {
    const int year = std::stoi(row[0]);
    if (year >= 1991 && year <= 2024) races[{year, std::stoi(row[1])}] = row[2];
  }
  auto results = Grouped("f1/results.csv", {"raceId", "driverId", "points"});
  auto sprints = Grouped("f1/sprint_results.csv", {"raceId", "driverId", "points"});
  auto standings = Grouped("f1/driver_standings.csv", {"raceId", "driverId", "points", "position"});

  const Store opened = *Store::Open(store());
  const BoardOptions options = {.columns = {{"points", ColumnType::kDecimal, Order::kHighFirst, 1}},
                                .op = Op::kAdd};
  int checked = 0;
  std::map<int, int> misplaced_in_year;
  for (const auto& [when, race] : races) {
    const Board board = *opened.OpenBoard(std::to_string(when.first), options);
    for (const std::vector<Words>* rows : {&sprints[race], &results[race]}) {
      for (const Words& row : *rows) {
        ASSERT_TRUE(board.Submit(row[0], *board.ParseScore(row[1])).ok());
      }
    }
    // The standings list some drivers before their first result.
    for (const Words& row : standings[race]) ASSERT_TRUE(board.Submit(row[0], 0).ok());
    for (const Words& row : standings[race]) {
      const Standing standing = (*board.Find(row[0])).value();
      EXPECT_EQ(standing.score, *board.ParseScore(row[1])) << "race " << race << ", " << row[0];
      const uint64_t tied = *board.CountInRange({standing.score, standing.score});
      const uint64_t position = std::stoul(row[2]);
      if (position < standing.rank || position >= standing.rank + tied) {
        ++misplaced_in_year[when.first];
      }
      ++checked;
    }
  }
  EXPECT_EQ(checked, 14'398);
  // In 1997 Michael Schumacher kept his points but lost his place.
  EXPECT_EQ(misplaced_in_year, (std::map<int, int>{{1997, 16}}));
}

}  // namespace
}  // namespace ladder::cli
