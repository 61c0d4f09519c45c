#include "leagues/leagues.h"

#include <sqlite3.h>

#include <map>

namespace ladder::bench {
namespace {

class LadderLeagues final : public Leagues {
 public:
  explicit LadderLeagues(const std::filesystem::path& folder)
      : store_(Succeeded(Store::Open(folder, {.memory_budget_bytes = kLeagueBudgetBytes}))) {}

  void Create(uint64_t league) override {
    const std::string name = NameOf(league);
    Batch batch;
    batch.CreateBoard(name, {.op = Op::kAdd});
    for (uint64_t i = 0; i < kLeagueSize; ++i)
      batch.Submit(name, PlayerName(league * kLeagueSize + i), i);
    Succeeded(store_.Write(batch));
  }
  void Add(uint64_t player, int64_t points) override {
    Succeeded(Succeeded(store_.OpenBoard(NameOf(player / kLeagueSize)))
                  .Submit(PlayerName(player), points));
  }
  int64_t SumOfTopTen(uint64_t league) override {
    int64_t sum = 0;
    for (const Standing& row : Succeeded(Succeeded(store_.OpenBoard(NameOf(league))).Top(10)))
      sum += row.score[0].AsInt();
    return sum;
  }
  void SetHidden(uint64_t player, bool hidden) override {
    Succeeded(hidden ? store_.Hide(PlayerName(player)) : store_.Unhide(PlayerName(player)));
  }

 private:
  static std::string NameOf(uint64_t league) { return "league-" + std::to_string(league); }

  Store store_;
};

class SqliteLeagues final : public Leagues {
 public:
  explicit SqliteLeagues(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    sqlite3* opened = nullptr;
    const int code = sqlite3_open((folder / "leagues.db").c_str(), &opened);
    database_.reset(opened);
    Expect(code, SQLITE_OK);
    const std::string setup =
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -" +
        std::to_string(kLeagueBudgetBytes >> 10) +
        "; PRAGMA mmap_size = " + std::to_string(kLeagueBudgetBytes) +
        "; CREATE TABLE IF NOT EXISTS scores (player TEXT, league INTEGER, score INTEGER,"
        " hidden INTEGER, PRIMARY KEY (player, league)) WITHOUT ROWID;"
        " CREATE INDEX IF NOT EXISTS ranking ON scores (league, hidden, score DESC)";
    Expect(sqlite3_exec(opened, setup.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
  }

  void Create(uint64_t league) override {
    Run("BEGIN");
    for (uint64_t i = 0; i < kLeagueSize; ++i) {
      Run("INSERT INTO scores VALUES (?1, ?2, ?3, 0)", league * kLeagueSize + i,
          static_cast<int64_t>(i));
    }
    Run("COMMIT");
  }
  void Add(uint64_t player, int64_t points) override {
    Run("UPDATE scores SET score = score + ?3 WHERE player = ?1 AND league = ?2", player, points);
  }
  int64_t SumOfTopTen(uint64_t league) override {
    return Run(
        "SELECT score, player FROM scores WHERE league = ?2 AND hidden = 0 ORDER BY score DESC "
        "LIMIT 10",
        league * kLeagueSize);
  }
  void SetHidden(uint64_t player, bool hidden) override {
    Run("UPDATE scores SET hidden = ?3 WHERE player = ?1", player, hidden ? 1 : 0);
  }

 private:
  void Expect(int code, int expected) const {
    if (code != expected) throw std::runtime_error(sqlite3_errmsg(database_.get()));
  }

  // The parameters are the player, its league and the number. Gives the sum of the first column.
  int64_t Run(const char* sql, uint64_t player = 0, int64_t number = 0) {
    auto& kept = statements_.try_emplace(sql, nullptr, sqlite3_finalize).first->second;
    sqlite3_stmt* statement = kept.get();
    if (statement == nullptr) {
      Expect(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr), SQLITE_OK);
      kept.reset(statement);
    }
    const std::string name = PlayerName(player);
    const int parameters = sqlite3_bind_parameter_count(statement);
    if (parameters >= 1) sqlite3_bind_text(statement, 1, name.c_str(), -1, nullptr);
    if (parameters >= 2)
      sqlite3_bind_int64(statement, 2, static_cast<int64_t>(player / kLeagueSize));
    if (parameters >= 3) sqlite3_bind_int64(statement, 3, number);
    int64_t sum = 0;
    while (sqlite3_step(statement) == SQLITE_ROW) sum += sqlite3_column_int64(statement, 0);
    Expect(sqlite3_reset(statement), SQLITE_OK);
    return sum;
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace

std::unique_ptr<Leagues> OpenLadderLeagues(const std::filesystem::path& folder) {
  return std::make_unique<LadderLeagues>(folder);
}

std::unique_ptr<Leagues> OpenSqliteLeagues(const std::filesystem::path& folder) {
  return std::make_unique<SqliteLeagues>(folder);
}

}  // namespace ladder::bench
