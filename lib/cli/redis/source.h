// Reads one sorted set from a running Redis. The only code that names hiredis.
//
// hiredis speaks the protocol, but does not get the socket. This code also runs inside game
// servers, where hiredis would raise SIGPIPE, leak the socket to child processes and wait
// uninterruptibly.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "ladder/status.h"
#include "net/socket.h"

struct redisReader;
struct redisReadTask;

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

// Every call throws Failure, with a message for the user.
class RedisSource {
 public:
  // `interrupted` is polled while it waits for a reply.
  RedisSource(const RedisAddress& address, std::function<bool()> interrupted);
  RedisSource(const RedisSource&) = delete;
  RedisSource& operator=(const RedisSource&) = delete;

  // Fails unless the key is a sorted set.
  uint64_t Size(const std::string& key);
  // Visits each member that is there throughout, perhaps more than once. Redis goes on serving.
  void Scan(const std::string& key,
            const std::function<void(std::string_view member, std::string_view score)>& visit);

 private:
  // One value of a reply. An array is its length, and its items follow. Taking them as they arrive
  // bounds the memory that a reply can use.
  struct Part {
    int type = 0;
    int64_t number = 0;
    std::string text;
  };

  static void* AddPart(const redisReadTask* task, int64_t number, std::string_view text) noexcept;
  void Send(std::initializer_list<std::string_view> words);
  void ReceiveMore();
  // Fails unless it has this hiredis type.
  Part Next(int type);
  [[noreturn]] void Fail(const std::string& what) const;

  std::string name_;
  std::function<bool()> interrupted_;
  net::Descriptor socket_;
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_;
  std::deque<Part> parts_;
};

}  // namespace ladder::cli
