// How the words of each LADDER.* command map to a request of the service.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "resp/service_reply.h"
#include "service/request.h"

namespace ladder::resp {

struct Form {
  const service::Request* request = nullptr;
  std::vector<const service::Parameter*> positional{};
  std::vector<const service::Parameter*> options{};  // Each follows its name, without the dashes.
  // A short form takes its options by position, and may also have the two functions.
  bool is_short = false;
  void (*write)(const service::Reply&, Replies&) = WriteServiceReply;
  bool needs_metadata = true;
  void (*write_missing)(Replies&) = nullptr;  // For an unknown board, series or member.
};

// By the command's name, in lower case.
const std::map<std::string, Form, std::less<>>& Forms();

}  // namespace ladder::resp
