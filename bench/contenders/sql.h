// Design 1: a table with an index on the score, ranked by COUNT. The part common to all databases.
#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "contender.h"

namespace ladder::bench {

using SqlValue = std::variant<int64_t, std::string_view>;

class SqlConnection {
 public:
  virtual ~SqlConnection() = default;

  // Prepares each distinct statement once. A row is a number, and perhaps a member after it.
  virtual void Run(const std::string& sql, std::span<const SqlValue> values,
                   const RowVisitor& visit) = 0;
  // For a statement that takes no values, and whose rows do not matter.
  void Execute(const std::string& sql) {
    Run(sql, {}, [](std::string_view, int64_t) {});
  }
};

std::unique_ptr<SqlConnection> OpenSqlite(const Setting& setting);

struct SqlDialect {
  std::string_view table;   // After "CREATE TABLE scores".
  std::string_view upsert;  // After an INSERT's values, and before "score = ...".
  std::string_view offered_score;
};

class SqlContender : public Contender {
 public:
  void Load(uint64_t members, const Population& population) final;
  std::shared_ptr<Client> Connect(Sharing sharing) final;

 protected:
  explicit SqlContender(SqlDialect dialect) : dialect_(dialect) {}

  virtual std::unique_ptr<SqlConnection> Open() = 0;

 private:
  SqlDialect dialect_;
};

}  // namespace ladder::bench
