#include "http/routes.h"

#include <algorithm>
#include <map>

#include "service/text.h"

namespace ladder::http {
namespace {

using service::Parameter;
using service::Request;

std::string FieldName(const Parameter& parameter) {
  if (parameter.name == "N") return "count";
  if (parameter.name == "VALUE") return "score";
  std::string name = service::FoldName(parameter.name.substr(parameter.positional() ? 0 : 2));
  std::ranges::replace(name, '-', '_');
  return name;
}

// The collection whose items the parameter names, if it can stand in a path.
const char* CollectionOf(const Parameter& parameter) {
  if (parameter.least != 1 || parameter.most != 1) return nullptr;
  if (parameter.name == "BOARD") return "boards";
  if (parameter.name == "SERIES") return "series";
  if (parameter.name == "SEASON") return "seasons";
  return parameter.name == "MEMBER" ? "members" : nullptr;
}

Route RouteOf(const Request& request) {
  // These are the thing itself, and need no word after its path.
  const std::map<std::string, std::string> own_methods = {
      {"board", "GET"},          {"create", "PUT"},        {"drop", "DELETE"},
      {"rank", "GET"},           {"submit", "POST"},       {"describe", "GET"},
      {"season current", "GET"}, {"season create", "PUT"}, {"season drop", "DELETE"}};
  Route route{request.access == service::Access::kRead ? "GET" : "POST", {"v1"}, {}, &request};
  bool in_path = true;
  for (const Parameter& parameter : request.parameters) {
    in_path = in_path && CollectionOf(parameter) != nullptr;
    route.fields.push_back({FieldName(parameter), &parameter, in_path});
    if (!in_path) continue;
    route.segments.emplace_back(CollectionOf(parameter));
    route.segments.push_back('{' + route.fields.back().name + '}');
  }
  if (const auto own = own_methods.find(request.name); own != own_methods.end()) {
    route.method = own->second;
    return route;
  }
  std::string words = request.name == "season list" ? "seasons" : request.name;
  if (words.starts_with("season ")) words.erase(0, words.find(' ') + 1);
  std::ranges::replace(words, ' ', '-');
  route.segments.push_back(words);
  return route;
}

std::vector<Route> MakeRoutes() {
  std::vector<Route> routes;
  for (const Request& request : service::AllRequests()) {
    if (!request.run || request.scope != service::Scope::kAnywhere) continue;
    routes.push_back(RouteOf(request));
    if (request.name != "top" && request.name != "league" && request.name != "feed") continue;
    Route stream = routes.back();
    stream.segments.emplace_back("events");
    stream.streams = true;
    std::erase_if(stream.fields, [](const Field& field) { return field.name == "wait"; });
    routes.push_back(std::move(stream));
  }
  return routes;
}

}  // namespace

std::string Route::Pattern() const { return '/' + service::Join(segments, "/"); }

bool Route::Matches(const std::vector<std::string>& parts) const {
  return std::ranges::equal(segments, parts, [](const std::string& own, const std::string& given) {
    return own[0] == '{' || own == given;
  });
}

const std::vector<Route>& AllRoutes() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kRoutes = new auto(MakeRoutes());
  return *kRoutes;
}

}  // namespace ladder::http
