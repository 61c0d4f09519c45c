// Reads sorted sets and hashes from a running Redis. The only code that names hiredis.
//
// hiredis speaks the protocol, but does not get the socket. This code also runs inside game
// servers, where hiredis would raise SIGPIPE, leak the socket to child processes and wait
// uninterruptibly.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

  enum class Kind : uint8_t { kSortedSet, kHash, kOther, kGone };
  struct Key {
    std::string name;
    Kind kind = Kind::kSortedSet;
    std::optional<std::chrono::milliseconds> time_to_live{};
  };
  // A member with its score, or a field with its value.
  using PairVisitor = std::function<void(std::string_view, std::string_view)>;

  // These two visit all that is there throughout, perhaps more than once. Redis goes on serving.
  void Scan(const Key& key, const PairVisitor& visit);
  // `visit` may use this source.
  void ScanKeys(const std::string& pattern, const std::function<void(std::vector<Key>)>& visit);

  // For many small keys in one round trip: ask for each, and then take each in the same order.
  // Taking says whether that was all of the key.
  void AskForStart(const Key& key) { AskToScan(key, "0"); }
  bool TakeStart(const PairVisitor& visit) { return TakeScanned(visit) == "0"; }

 private:
  // One value of a reply. An array is its length, and its items follow. Taking them as they arrive
  // bounds the memory that a reply can use.
  struct Part {
    int type = 0;
    int64_t number = 0;
    std::string text;
  };

  static void* AddPart(const redisReadTask* task, int64_t number, std::string_view text) noexcept;
  void AskToScan(const Key& key, const std::string& cursor);
  std::string TakeScanned(const PairVisitor& visit);  // Gives the next cursor.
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
