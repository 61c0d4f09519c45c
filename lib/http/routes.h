// The route of each request of the service, derived from its name and its parameters.
#pragma once

#include <string>
#include <vector>

#include "service/request.h"

namespace ladder::http {

// For each field that counts rows.
inline constexpr uint64_t kMaxRowsInReply = 10'000;

struct Field {
  std::string name;  // Such as "id_space" for --id-space.
  const service::Parameter* parameter = nullptr;
  bool in_path = false;
};

struct Route {
  // Such as "/v1/boards/{board}/top".
  std::string Pattern() const;
  // `parts` are a path's, decoded.
  bool Matches(const std::vector<std::string>& parts) const;

  std::string method;
  std::vector<std::string> segments;  // "{board}" and the like stand for the fields in the path.
  std::vector<Field> fields;
  const service::Request* request = nullptr;
  bool streams = false;  // It answers with server-sent events.
};

const std::vector<Route>& AllRoutes();

}  // namespace ladder::http
