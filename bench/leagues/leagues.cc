#include "leagues/leagues.h"

#include <array>

#include "contenders/sql.h"
#include "harness/must.h"

namespace ladder::bench {
namespace {

using harness::Must;

class LadderLeagues final : public Leagues {
 public:
  explicit LadderLeagues(const std::filesystem::path& folder)
      : store_(Must(Store::Open(folder, {.memory_budget_bytes = kLeagueBudgetBytes}))) {}

  void Create(uint64_t league) override {
    const std::string name = NameOf(league);
    Batch batch;
    batch.CreateBoard(name, {.op = Op::kAdd});
    for (uint64_t i = 0; i < kLeagueSize; ++i)
      batch.Submit(name, PlayerName(league * kLeagueSize + i), i);
    Must(store_.Write(batch));
  }
  void Add(uint64_t player, int64_t points) override {
    Must(Must(store_.OpenBoard(NameOf(player / kLeagueSize))).Submit(PlayerName(player), points));
  }
  int64_t SumOfTopTen(uint64_t league) override {
    int64_t sum = 0;
    for (const Standing& row : Must(Must(store_.OpenBoard(NameOf(league))).Top(10)))
      sum += row.score[0].AsInt();
    return sum;
  }
  void SetHidden(uint64_t player, bool hidden) override {
    Must(hidden ? store_.Hide(PlayerName(player)) : store_.Unhide(PlayerName(player)));
  }

 private:
  static std::string NameOf(uint64_t league) { return "league-" + std::to_string(league); }

  Store store_;
};

class SqliteLeagues final : public Leagues {
 public:
  explicit SqliteLeagues(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    database_ = OpenSqlite({.folder = folder, .memory_bytes = kLeagueBudgetBytes});
    database_->Execute(
        "CREATE TABLE IF NOT EXISTS scores (player BLOB, league INTEGER, score INTEGER,"
        " hidden INTEGER, PRIMARY KEY (player, league)) WITHOUT ROWID");
    database_->Execute("CREATE INDEX IF NOT EXISTS ranking ON scores (league, hidden, score DESC)");
  }

  void Create(uint64_t league) override {
    database_->Execute("BEGIN");
    for (uint64_t i = 0; i < kLeagueSize; ++i) {
      Write("INSERT INTO scores VALUES (?1, ?2, ?3, 0)", league * kLeagueSize + i,
            static_cast<int64_t>(i));
    }
    database_->Execute("COMMIT");
  }
  void Add(uint64_t player, int64_t points) override {
    Write("UPDATE scores SET score = score + ?3 WHERE player = ?1 AND league = ?2", player, points);
  }
  int64_t SumOfTopTen(uint64_t league) override {
    int64_t sum = 0;
    database_->Run(
        "SELECT score, player FROM scores WHERE league = ? AND hidden = 0 ORDER BY score DESC "
        "LIMIT 10",
        std::array{SqlValue(static_cast<int64_t>(league))},
        [&](std::string_view /*player*/, int64_t score) { sum += score; });
    return sum;
  }
  void SetHidden(uint64_t player, bool hidden) override {
    Write("UPDATE scores SET hidden = ?3 WHERE player = ?1", player, hidden ? 1 : 0);
  }

 private:
  // The parameters are the player, its league and the number.
  void Write(const std::string& sql, uint64_t player, int64_t number) {
    const std::string name = PlayerName(player);
    const auto league = static_cast<int64_t>(player / kLeagueSize);
    database_->Run(sql, std::array<SqlValue, 3>{name, league, number}, nullptr);
  }

  std::unique_ptr<SqlConnection> database_;
};

}  // namespace

std::unique_ptr<Leagues> OpenLadderLeagues(const std::filesystem::path& folder) {
  return std::make_unique<LadderLeagues>(folder);
}

std::unique_ptr<Leagues> OpenSqliteLeagues(const std::filesystem::path& folder) {
  return std::make_unique<SqliteLeagues>(folder);
}

}  // namespace ladder::bench
