// A MariaDB server with InnoDB, over a Unix socket.
#include <mysql.h>
#include <unistd.h>

#include <csignal>
#include <unordered_map>

#include "contenders/sql.h"
#include "harness/process.h"

namespace ladder::bench {
namespace {

struct FreeMariaDbObject {
  void operator()(MYSQL* connection) const { mysql_close(connection); }
  void operator()(MYSQL_STMT* statement) const { mysql_stmt_close(statement); }
};
using MariaDbHandle = std::unique_ptr<MYSQL, FreeMariaDbObject>;

// Null if the server does not answer.
MariaDbHandle ConnectToMariaDb(const std::filesystem::path& socket, const char* database) {
  MariaDbHandle handle(mysql_init(nullptr));
  if (mysql_real_connect(handle.get(), nullptr, "root", "", database, 0, socket.c_str(), 0) ==
      nullptr) {
    handle.reset();
  }
  return handle;
}

class MariaDbConnection final : public SqlConnection {
 public:
  MariaDbConnection(const std::filesystem::path& socket, const char* database)
      : handle_(ConnectToMariaDb(socket, database)) {
    if (!handle_) throw std::runtime_error("cannot connect to MariaDB");
  }

  void Run(const std::string& sql, std::span<const SqlValue> values,
           const RowVisitor& visit) override {
    MYSQL_STMT* statement = Prepare(sql);
    std::vector<MYSQL_BIND> bindings;
    bindings.reserve(values.size());
    for (const SqlValue& value : values) bindings.push_back(Bind(value));
    Check(statement, values.empty() || mysql_stmt_bind_param(statement, bindings.data()) == 0);
    Check(statement, mysql_stmt_execute(statement) == 0);
    if (mysql_stmt_field_count(statement) > 0) Fetch(statement, visit);
  }

 private:
  static void Check(MYSQL_STMT* statement, bool succeeded) {
    if (!succeeded) throw std::runtime_error(mysql_stmt_error(statement));
  }

  static MYSQL_BIND Bind(const SqlValue& value) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      return {.buffer = const_cast<char*>(text->data()),
              .buffer_length = text->size(),
              .buffer_type = MYSQL_TYPE_BLOB};
    }
    return {.buffer = const_cast<int64_t*>(&std::get<int64_t>(value)),
            .buffer_type = MYSQL_TYPE_LONGLONG};
  }

  static void Fetch(MYSQL_STMT* statement, const RowVisitor& visit) {
    int64_t number = 0;
    MemberId member;
    std::array<MYSQL_BIND, 2> columns = {{{.buffer = &number, .buffer_type = MYSQL_TYPE_LONGLONG},
                                          {.buffer = member.bytes.data(),
                                           .buffer_length = member.bytes.size(),
                                           .buffer_type = MYSQL_TYPE_BLOB}}};
    Check(statement, mysql_stmt_bind_result(statement, columns.data()) == 0);
    for (int code = 0; (code = mysql_stmt_fetch(statement)) != MYSQL_NO_DATA;) {
      Check(statement, code == 0);
      visit(member.view(), number);
    }
  }

  MYSQL_STMT* Prepare(const std::string& sql) {
    auto& cached = statements_[sql];
    if (!cached) {
      cached.reset(mysql_stmt_init(handle_.get()));
      Check(cached.get(), mysql_stmt_prepare(cached.get(), sql.data(), sql.size()) == 0);
    }
    return cached.get();
  }

  MariaDbHandle handle_;
  std::unordered_map<std::string, std::unique_ptr<MYSQL_STMT, FreeMariaDbObject>> statements_;
};

// With no accounts it starts on an empty folder. Only this user can reach the socket.
std::vector<std::string> MariaDbCommand(const Setting& setting) {
  std::vector<std::string> command = {
      "mariadbd", "--no-defaults", "--datadir=" + setting.folder.string(),
      "--socket=" + setting.socket.string(), "--skip-networking", "--skip-grant-tables",
      "--innodb-buffer-pool-size=" + std::to_string(setting.memory_bytes),
      // Written at each commit and synced each second: the durability that Ladder has by default.
      "--innodb-flush-log-at-trx-commit=2", "--innodb-log-file-buffering=ON"};
  if (geteuid() == 0) command.emplace_back("--user=root");
  return command;
}

class MariaDbServer final : public SqlContender {
 public:
  explicit MariaDbServer(const Setting& setting)
      : SqlContender({.table = "(member VARBINARY(64) PRIMARY KEY, score BIGINT NOT NULL)",
                      .upsert = " ON DUPLICATE KEY UPDATE",
                      .offered_score = "VALUES(score)"}),
        socket_(setting.socket),
        process_(MariaDbCommand(setting), setting.log) {
    process_.WaitUntil([this] { return ConnectToMariaDb(socket_, nullptr) != nullptr; });
    MariaDbConnection(socket_, nullptr).Execute("CREATE DATABASE IF NOT EXISTS game");
  }

  std::string Version() override {
    return mysql_get_server_info(ConnectToMariaDb(socket_, nullptr).get());
  }
  pid_t Server() const override { return process_.pid(); }
  void Stop() override { process_.Stop(SIGTERM); }

 private:
  std::unique_ptr<SqlConnection> Open() override {
    return std::make_unique<MariaDbConnection>(socket_, "game");
  }

  std::filesystem::path socket_;
  harness::Process process_;
};

}  // namespace

std::unique_ptr<Contender> StartMariaDb(const Setting& setting) {
  // InnoDB cannot recover files that it created and has never flushed.
  if (std::filesystem::is_empty(setting.folder)) MariaDbServer(setting).Stop();
  return std::make_unique<MariaDbServer>(setting);
}

}  // namespace ladder::bench
