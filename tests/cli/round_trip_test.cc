// Export, then import: the same members, scores and ranks.
#include <cmath>
#include <limits>
#include <random>

#include "cli/fixture.h"
#include "cli/text.h"
#include "ladder/ladder.h"
#include "service/board_flags.h"

namespace ladder::cli {
namespace {

using Rows = std::vector<std::pair<std::string, Score>>;

class RoundTrip : public CommandTest {
 protected:
  void Check(const BoardOptions& options, const Rows& rows, bool state_types) const {
    std::filesystem::remove_all(store());
    {
      const Board board = *Store::Open(store())->OpenBoard("from", options);
      for (const auto& [member, score] : rows) ASSERT_TRUE(board.Submit(member, score).ok());
    }
    Words import = {"import", "to", "-", "--member", "member"};
    for (const Column& column : options.columns) {
      import =
          import + Words{"--score", Escape(state_types ? service::SpecText(column) : column.name)};
    }
    Ok(import, Ok({"export", "from"}));
    const Store opened = *Store::Open(store());
    EXPECT_EQ(opened.OpenBoard("to")->options().columns, options.columns);
    EXPECT_TRUE(*opened.OpenBoard("to")->Top(kMaxRows) == *opened.OpenBoard("from")->Top(kMaxRows));
  }
};

TEST_F(RoundTrip, AnyId) {
  Words ids = {"",       " ",       " a ",  "\u00a0a\u3000", "\ufeffa", "a\r\nb", "\"",
               "\"a\"b", "a,b;c\t", "=1+1", "'=1",           "''",      "-5",     "007",
               "1e3",    "\\",      "\\x",  "\\xff",         "\\x5c",   "\\\xff", "member",
               "e\u0301"};
  ids.emplace_back(kMaxMemberBytes, '\xff');
  for (int byte = 0; byte < 256; ++byte) ids.emplace_back(1, static_cast<char>(byte));
  std::mt19937 random(1);
  for (int i = 0; i < 500; ++i) {
    std::string& id = ids.emplace_back(1 + random() % 12, '\0');
    for (char& byte : id) byte = static_cast<char>(random());
  }
  Rows rows;
  for (const std::string& id : ids) rows.emplace_back(id, random() % 50);
  Check({}, rows, /*state_types=*/false);
}

TEST_F(RoundTrip, AnyValue) {
  constexpr int64_t kHighest = std::numeric_limits<int64_t>::max();
  using Doubles = std::numeric_limits<double>;
  const BoardOptions options = {.columns = {{"i"},
                                            {"f", ColumnType::kDouble},
                                            {"d", ColumnType::kDecimal, Order::kHighFirst, 3},
                                            {"t", ColumnType::kTime, Order::kLowFirst}}};
  Rows rows;
  for (const int64_t raw : {kHighest, -kHighest - 1, int64_t{1234}, int64_t{-59'123}}) {
    for (const double real : {HUGE_VAL, -HUGE_VAL, Doubles::max(), Doubles::denorm_min(), 0x1p63,
                              0x1p70, 0.1 + 0.2, 1.234}) {
      rows.emplace_back(std::to_string(rows.size()), Score{raw, real, raw, raw});
    }
  }
  Check(options, rows, /*state_types=*/true);

  for (auto& [member, score] : rows) score = {score[0], score[1], score[2]};
  Check({.columns = {options.columns.begin(), options.columns.end() - 1}}, rows, false);
  Check({.columns = {options.columns[2]}}, {{"a", 1234}, {"b", 12'345}}, /*state_types=*/false);
}

TEST_F(RoundTrip, AnyColumnName) {
  const Rows rows = {{"a", {1, 2, 3, 4, 5}}, {"b", {9, 8, 7, 6, 5}}};
  Check({.columns = {{"rank"}, {"member"}, {"Position"}, {"rank (score)"}, {"1"}}}, rows, false);
  Check({.columns = {{}, {}, {"x"}, {}, {"x"}}}, rows, /*state_types=*/false);
  Check({.columns = {{"=x"}, {"X"}, {"x"}, {" a,\"b\n"}, {"k:low"}}}, rows, /*state_types=*/true);
}

TEST_F(RoundTrip, AMemberNamedTotal) {
  Check({.columns = {{"x", ColumnType::kInt64, Order::kLowFirst}}},
        {{"a", 1}, {"b", 2}, {"Total", 3}}, /*state_types=*/true);
}

TEST_F(RoundTrip, ScoreNamesTheOnlyScoreColumn) {
  ASSERT_EQ(Import("name,points\nana,5\n").exit, 0);
  Ok({"import", "copy", "-", "--member", "member", "--score", "score"}, Ok({"export", "b"}));
  EXPECT_EQ(Scores("copy"), "ana=5");
}

}  // namespace
}  // namespace ladder::cli
