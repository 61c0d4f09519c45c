#include "common/redis_connection.h"

#include <sstream>
#include <stdexcept>

namespace ladder::bench {

void RedisConnection::Send(std::span<const std::string_view> words) {
  if (!connected()) throw std::runtime_error(context_->errstr);
  starts_.clear();
  sizes_.clear();
  for (const std::string_view word : words) {
    starts_.push_back(word.data());
    sizes_.push_back(word.size());
  }
  redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), starts_.data(),
                         sizes_.data());
}

RedisReply RedisConnection::Receive() {
  void* received = nullptr;
  if (redisGetReply(context_.get(), &received) != REDIS_OK) {
    throw std::runtime_error(context_->errstr);
  }
  RedisReply reply(static_cast<redisReply*>(received), freeReplyObject);
  if (reply->type == REDIS_REPLY_ERROR) throw std::runtime_error(reply->str);
  return reply;
}

std::string RedisConnection::Info(std::string_view section, const std::string& field) {
  std::istringstream info(Ask({"INFO", section})->str);
  for (std::string word; info >> word;) {
    if (word.starts_with(field + ':')) return word.substr(field.size() + 1);
  }
  return "";
}

std::vector<std::string> RedisCommandLine(const std::string& program,
                                          const std::filesystem::path& folder,
                                          const std::filesystem::path& socket) {
  std::vector<std::string> words = {program, "--dir",        folder, "--port",
                                    "0",     "--unixsocket", socket};
  words.insert(words.end(), {"--appendonly", "yes", "--appendfsync", "everysec", "--save", ""});
  return words;
}

}  // namespace ladder::bench
