// The answers that are the server's own, and no request of the service.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "http/message.h"
#include "service/access.h"
#include "supervisor/core.h"

namespace ladder::http {

// Nullopt unless the path is one of the console's files.
std::optional<Response> ConsoleFile(std::string_view path);
const std::string& OpenApiJson();

// Who the user is, and the requests that it may make.
std::string SessionJson(const service::User& user, bool is_anonymous);
// The figures of /metrics, and the rates and times of the last minutes.
std::string StatusJson(supervisor::Core& core);
// The top of a public board, with no more than a screen shows. Throws Failure.
std::string PublicTopJson(const Store& store, const std::string& name);

}  // namespace ladder::http
