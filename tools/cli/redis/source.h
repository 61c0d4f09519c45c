// Reads one sorted set from a running Redis. It links no Redis client library, because this code
// also goes into game servers, which may well have their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/status.h"
#include "net/socket.h"

namespace ladder::cli {

// redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], or unix://[[USER]:PASSWORD@]PATH[?db=DATABASE].
struct RedisAddress {
  std::string user;
  std::string password;
  std::string host;
  std::string port;
  std::string socket;
  std::string database;
};

bool IsRedisUrl(std::string_view text);
// No error repeats the URL, which may hold a password.
Result<RedisAddress> ParseRedisUrl(std::string_view url);

// Every call throws std::runtime_error, with a message for the user.
class RedisSource {
 public:
  // `interrupted` is polled while it waits for a reply.
  RedisSource(const RedisAddress& address, std::function<bool()> interrupted);

  // Fails unless the key is a sorted set.
  uint64_t Size(const std::string& key);
  // Visits each member that is there throughout, perhaps more than once. Redis goes on serving.
  void Scan(const std::string& key,
            const std::function<void(std::string_view member, std::string_view score)>& visit);

 private:
  void Send(const std::vector<std::string>& words);
  void ReceiveMore();
  // The rest of the next line, which must start with `type`.
  std::string Line(char type);
  uint64_t Number(char type);
  std::string Bulk();
  [[noreturn]] void Fail(const std::string& what) const;

  std::string name_;
  std::function<bool()> interrupted_;
  net::Descriptor socket_;
  std::string received_;
  std::size_t taken_ = 0;
};

}  // namespace ladder::cli
