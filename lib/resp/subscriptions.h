// The channels of SUBSCRIBE: a board's top, and the feed. Nobody publishes to them. Each connection
// looks for its own messages now and then, so a slow one holds up nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "resp/keyspace.h"
#include "resp/reply.h"

namespace ladder::resp {

class Subscriptions {
 public:
  struct Channel {
    std::string board{};  // Empty for the feed.
    std::size_t rows = 0;
    std::string last_message{};
    uint64_t position = 0;
  };
  using Channels = std::map<std::string, Channel, std::less<>>;

  bool empty() const { return channels_.empty(); }
  Channels& channels() {
    seen_commit_ = UINT64_MAX;
    return channels_;
  }
  void Publish(Keyspace& keys, Replies& replies);

 private:
  Channels channels_;
  uint64_t seen_commit_ = UINT64_MAX;  // Until another comes, no channel has a message.
};

}  // namespace ladder::resp
