// The table of requests, from which every front is served. To add a request, list it at the end of
// a file under requests/. The fronts need no change.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "service/access.h"
#include "service/arguments.h"
#include "service/context.h"
#include "service/reply.h"

namespace ladder::service {

enum class Access : uint8_t {
  kRead,
  kBatch,   // It writes only through Context::Write, so it also works on a replica.
  kCreate,  // The same, and a front that opens the store makes it if it is missing.
  kWrite,   // It changes the store's files, which on a replica are its own.
};

enum class Scope : uint8_t {
  kAnywhere,
  kLocal,       // It uses the caller's files or streams, so no network front offers it.
  kOwnProcess,  // The same, and it never runs in a process that already holds the store.
  kNoStore,     // The same, and it needs no store at all.
};

struct Request {
  std::string name;  // Two words, as in "season close", put it in the group listed before it.
  Role role;
  Access access;
  std::string summary;
  std::vector<std::string> examples;  // As command lines.
  std::vector<Parameter> parameters{};
  std::function<Reply(const Arguments&, Context&)> run{};  // Empty for a group.
  Scope scope = Scope::kAnywhere;
  // If set, it adds the request's one operation to a batch that other requests may share.
  void (*add_operation)(const Arguments&, Batch&) = nullptr;
  // A user that is limited to some boards may make it, though it names none.
  bool keeps_to_own_boards = false;
};

// Whether it can be asked to wait for a change, and so is never slow.
bool MayWait(const Request& request);

inline Request KeepingToOwnBoards(Request request) {
  request.keeps_to_own_boards = true;
  return request;
}

// In the order in which help lists them.
const std::vector<Request>& AllRequests();
// Null if there is none.
const Request* FindRequest(std::string_view name);

}  // namespace ladder::service
