// SQLite with a write-ahead log that it syncs only at checkpoints.
#include <sqlite3.h>

#include <unordered_map>

#include "contenders/sql.h"

namespace ladder::bench {
namespace {

struct FreeSqliteObject {
  void operator()(sqlite3* database) const { sqlite3_close(database); }
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};

class SqliteConnection final : public SqlConnection {
 public:
  explicit SqliteConnection(const Setting& setting) {
    sqlite3* database = nullptr;
    const int code =
        sqlite3_open_v2((setting.folder / "scores.sqlite").c_str(), &database,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(database);
    Check(code);
    sqlite3_busy_timeout(database, 60'000);
    Execute("PRAGMA journal_mode = WAL");
    Execute("PRAGMA synchronous = NORMAL");
    // A mapping is a cache that all connections share, and that a new one finds warm.
    Execute("PRAGMA mmap_size = " + std::to_string(setting.memory_bytes));
    Execute("PRAGMA cache_size = -" + std::to_string(setting.memory_bytes >> 10));
  }

  void Run(const std::string& sql, std::span<const SqlValue> values,
           const RowVisitor& visit) override {
    sqlite3_stmt* statement = Prepare(sql);
    int slot = 0;
    for (const SqlValue& value : values) {
      if (const auto* text = std::get_if<std::string_view>(&value)) {
        Check(sqlite3_bind_blob64(statement, ++slot, text->data(), text->size(), nullptr));
      } else {
        Check(sqlite3_bind_int64(statement, ++slot, std::get<int64_t>(value)));
      }
    }
    while (sqlite3_step(statement) == SQLITE_ROW) {
      std::string_view member;
      if (sqlite3_column_count(statement) > 1) {
        member = {static_cast<const char*>(sqlite3_column_blob(statement, 1)),
                  static_cast<std::size_t>(sqlite3_column_bytes(statement, 1))};
      }
      visit(member, sqlite3_column_int64(statement, 0));
    }
    Check(sqlite3_reset(statement));
  }

 private:
  void Check(int code) const {
    if (code != SQLITE_OK) throw std::runtime_error(sqlite3_errmsg(database_.get()));
  }

  sqlite3_stmt* Prepare(const std::string& sql) {
    auto& cached = statements_[sql];
    if (!cached) {
      sqlite3_stmt* statement = nullptr;
      Check(sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr));
      cached.reset(statement);
    }
    return cached.get();
  }

  std::unique_ptr<sqlite3, FreeSqliteObject> database_;
  std::unordered_map<std::string, std::unique_ptr<sqlite3_stmt, FreeSqliteObject>> statements_;
};

class SqliteContender final : public SqlContender {
 public:
  explicit SqliteContender(Setting setting)
      : SqlContender({.table = "(member BLOB PRIMARY KEY, score INTEGER NOT NULL) WITHOUT ROWID",
                      .upsert = " ON CONFLICT (member) DO UPDATE SET",
                      .offered_score = "excluded.score"}),
        setting_(std::move(setting)),
        held_open_(OpenSqlite(setting_)) {}

  std::string Version() override { return std::string("SQLite ") + sqlite3_libversion(); }
  void Stop() override { held_open_.reset(); }

 private:
  std::unique_ptr<SqlConnection> Open() override { return OpenSqlite(setting_); }

  Setting setting_;
  // The last connection to close folds the log away, which only a clean stop should do.
  std::unique_ptr<SqlConnection> held_open_;
};

}  // namespace

std::unique_ptr<SqlConnection> OpenSqlite(const Setting& setting) {
  return std::make_unique<SqliteConnection>(setting);
}

std::unique_ptr<Contender> StartSqlite(const Setting& setting) {
  return std::make_unique<SqliteContender>(setting);
}

}  // namespace ladder::bench
