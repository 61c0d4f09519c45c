// A connection through hiredis to a Unix socket. Failures and error replies are exceptions.
#pragma once

#include <hiredis.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::bench {

using RedisReply = std::unique_ptr<redisReply, void (*)(void*)>;

inline std::string_view TextOf(const redisReply& reply) { return {reply.str, reply.len}; }

class RedisConnection {
 public:
  explicit RedisConnection(const std::filesystem::path& socket)
      : context_(redisConnectUnix(socket.c_str()), redisFree) {}

  bool connected() const { return context_->err == 0; }

  // Queues a command. Nothing is sent before the next Receive.
  void Send(std::span<const std::string_view> words);
  void Send(std::initializer_list<std::string_view> words) { Send(std::span(words)); }
  RedisReply Receive();

  RedisReply Ask(std::initializer_list<std::string_view> words) {
    Send(words);
    return Receive();
  }

  // Empty if the server has no such field.
  std::string Info(std::string_view section, const std::string& field);

 private:
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
  std::vector<const char*> starts_;
  std::vector<std::size_t> sizes_;
};

// Starts Redis or Valkey with the durability that Ladder has by default: a sync each second.
std::vector<std::string> RedisCommandLine(const std::string& program,
                                          const std::filesystem::path& folder,
                                          const std::filesystem::path& socket);

}  // namespace ladder::bench
