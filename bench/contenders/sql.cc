#include "contenders/sql.h"

namespace ladder::bench {
namespace {

// Ties go to the larger id, so that the index read backwards is the board.
class SqlClient final : public Client {
 public:
  SqlClient(std::unique_ptr<SqlConnection> connection, SqlDialect dialect)
      : connection_(std::move(connection)), dialect_(dialect) {}

  uint64_t Rank(std::string_view member) override { return RankOf(ScoreOf(member)); }

  Place Find(std::string_view member) override {
    const int64_t score = ScoreOf(member);
    const uint64_t rank = RankOf(score);
    return {rank, rank + Number("SELECT COUNT(*) FROM scores WHERE score = ? AND member > ?",
                                {score, member})};
  }

  void Page(uint64_t offset, std::size_t count, const RowVisitor& visit) override {
    const std::array<SqlValue, 2> values = {static_cast<int64_t>(count),
                                            static_cast<int64_t>(offset)};
    connection_->Run(
        "SELECT score, member FROM scores ORDER BY score DESC, member DESC LIMIT ? OFFSET ?",
        values, visit);
  }

  void Write(const Update& update) override { WriteBatch({&update, 1}); }

  // One statement, and so one transaction. A workload never mixes adding and setting.
  void WriteBatch(std::span<const Update> updates) override {
    std::string sql = "INSERT INTO scores VALUES ";
    std::vector<SqlValue> values;
    for (const Update& update : updates) {
      sql += values.empty() ? "(?,?)" : ",(?,?)";
      values.insert(values.end(), {update.member.view(), update.value});
    }
    sql.append(dialect_.upsert).append(updates.front().add ? " score = score + " : " score = ");
    connection_->Run(sql.append(dialect_.offered_score), values, nullptr);
  }

  std::string RemoveTop() override {
    std::string top;
    Page(0, 1, [&](std::string_view member, int64_t) { top = member; });
    connection_->Run("DELETE FROM scores WHERE member = ?", std::array{SqlValue(top)}, nullptr);
    return top;
  }

  SqlConnection& connection() { return *connection_; }

 private:
  int64_t Number(const std::string& sql, std::initializer_list<SqlValue> values) {
    int64_t result = 0;
    connection_->Run(sql, values, [&](std::string_view, int64_t number) { result = number; });
    return result;
  }

  int64_t ScoreOf(std::string_view member) override {
    return Number("SELECT score FROM scores WHERE member = ?", {member});
  }

  // A statement of its own: as a subquery, MariaDB would scan the whole index and not a range.
  uint64_t RankOf(int64_t score) {
    return 1 + Number("SELECT COUNT(*) FROM scores WHERE score > ?", {score});
  }

  std::unique_ptr<SqlConnection> connection_;
  SqlDialect dialect_;
};

}  // namespace

// One transaction, with the index built afterwards.
void SqlContender::Load(uint64_t /*members*/, const Population& population) {
  SqlClient client(Open(), dialect_);
  SqlConnection& connection = client.connection();
  connection.Execute("DROP TABLE IF EXISTS scores");
  connection.Execute("CREATE TABLE scores " + std::string(dialect_.table));
  connection.Execute("BEGIN");
  population([&](std::span<const Update> chunk) { client.WriteBatch(chunk); });
  connection.Execute("COMMIT");
  connection.Execute("CREATE INDEX by_score ON scores (score, member)");
}

std::shared_ptr<Client> SqlContender::Connect(Sharing /*sharing*/) {
  return std::make_shared<SqlClient>(Open(), dialect_);
}

}  // namespace ladder::bench
