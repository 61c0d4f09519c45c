// serve's flags, but for those of a replica.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "ladder/http.h"
#include "ladder/resp.h"

namespace ladder::cli {

struct ServeOptions {
  SupervisorOptions supervisor;
  resp::ServerOptions resp;
  std::optional<http::ServerOptions> http;
};

std::vector<Parameter> ServeParameters();
ServeOptions ReadServeFlags(const Arguments& arguments);

// The file's one line, without what editors put around it.
std::string ReadSecretFile(const std::string& path, const std::string& noun);

}  // namespace ladder::cli
