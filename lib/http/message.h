// Requests and responses as the routes see them, apart from the wire.
#pragma once

#include <string>
#include <string_view>

namespace ladder::http {

// It lasts until the next request is read. A header that is missing is empty.
struct Incoming {
  std::string_view method;
  std::string_view path;  // Still percent-encoded, as is the query.
  std::string_view query;
  std::string_view body;

  std::string_view host;
  std::string_view origin;
  std::string_view fetch_site;  // Browsers say here whose page is asking.
  std::string_view authorization;
  std::string_view cookie;
  std::string_view last_event_id;
  std::string_view idempotency_key;
  bool has_idempotency_key = false;
  bool is_from_console = false;
};

struct Response {
  int status = 200;
  std::string body{};
  const char* type = "application/json";
  std::string headers{};  // More lines, each with its CR LF, and never with a client's text.
};

// Thrown for an error that is HTTP's own. Those of the store are service::Failure.
struct Rejection {
  int status;
  std::string code;
  std::string message;
  std::string headers{};
};

}  // namespace ladder::http
