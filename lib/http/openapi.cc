// /openapi.json, from the table of routes.
#include <algorithm>
#include <map>

#include "http/output.h"
#include "http/pages.h"
#include "http/routes.h"
#include "service/json.h"

namespace ladder::http {
namespace {

using service::Datum, service::Record, service::Type, service::Verbatim;

void Put(Datum& record, std::string name, Datum value) {
  record.names.push_back(std::move(name));
  record.items.push_back(std::move(value));
}

Datum SchemaOf(const service::Parameter& parameter) {
  const Type& type = parameter.type;
  Datum one = Record({{"type", "string"}});
  if (type.kind == Type::kFlag) one = Record({{"type", "boolean"}});
  if (type.kind == Type::kChoice) Put(one, "enum", service::List(type.words));
  if (type.kind == Type::kCount || type.kind == Type::kInteger) {
    const int64_t least = type.kind == Type::kCount ? std::max<int64_t>(type.min, 0) : type.min;
    one = Record({{"type", "integer"},
                  {"format", "int64"},
                  {"minimum", least > INT64_MIN ? least : Datum()},
                  {"maximum", type.max < INT64_MAX ? type.max : Datum()}});
  }
  Datum schema = one;
  if (parameter.most > 1) {
    const Datum many = Record({{"type", "array"}, {"items", one}});
    schema = Record({{"oneOf", service::List(std::vector<Datum>{one, many})}});
  }
  Put(schema, "description", parameter.help);
  return schema;
}

Datum ResponsesOf(const Route& route) {
  const std::map<std::string, std::string> schemas = {
      {"rank", "Standing"},          {"top", "Standings"},    {"around", "Standings"},
      {"among", "Standings"},        {"league", "Standings"}, {"payout", "Standings"},
      {"season payout", "Standings"}};
  const auto found = schemas.find(route.request->name);
  const std::string schema =
      route.streams ? "Events" : (found != schemas.end() ? found->second : "Reply");
  return Verbatim(R"({"200":{"$ref":"#/components/responses/)" + schema +
                  R"("},"default":{"$ref":"#/components/responses/Error"}})");
}

Datum OperationOf(const Route& route) {
  const bool has_body = route.method == "POST" || route.method == "PUT";
  Datum parameters(Datum::kList);
  Datum properties(Datum::kRecord);
  Datum required(Datum::kList);
  for (const Field& field : route.fields) {
    const service::Parameter& parameter = *field.parameter;
    if (has_body && !field.in_path) {
      Put(properties, field.name, SchemaOf(parameter));
      if (parameter.least > 0) required.items.emplace_back(field.name);
      continue;
    }
    parameters.items.push_back(Record({{"name", field.name},
                                       {"in", field.in_path ? "path" : "query"},
                                       {"required", parameter.least > 0},
                                       {"schema", SchemaOf(parameter)}}));
  }
  if (route.method != "GET")
    parameters.items.push_back(Verbatim(R"({"$ref":"#/components/parameters/IdempotencyKey"})"));
  const service::Request& request = *route.request;
  std::string id = request.name + (route.streams ? " events" : "");
  std::ranges::replace(id, ' ', '-');
  const Datum schema = Record({{"type", "object"},
                               {"additionalProperties", false},
                               {"properties", properties},
                               {"required", required.items.empty() ? Datum() : required}});
  const Datum content = Record({{"application/json", Record({{"schema", schema}})}});
  return Record({{"operationId", id},
                 {"summary", request.summary},
                 {"x-role", RoleWord(request.role)},
                 {"parameters", parameters},
                 {"requestBody", has_body ? Record({{"content", content}}) : Datum()},
                 {"responses", ResponsesOf(route)}});
}

constexpr const char* kComponents = R"({
"securitySchemes":{"user":{"type":"http","scheme":"basic"}},
"parameters":{"IdempotencyKey":{"name":"Idempotency-Key","in":"header","schema":{"type":"string"},
  "description":"The same write with this key counts once."}},
"schemas":{
  "Score":{"description":"A string, or for several columns a list of strings.",
    "oneOf":[{"type":"string"},{"type":"array","items":{"type":"string"}}]},
  "Standing":{"type":"object","required":["member","score","rank","position","total"],"properties":{
    "member":{"type":"string","nullable":true},"score":{"$ref":"#/components/schemas/Score"},
    "rank":{"type":"integer"},"position":{"type":"integer"},"total":{"type":"integer"},
    "dense":{"type":"integer"},"previous_rank":{"type":"integer"},"metadata":{"type":"string"},
    "profile":{"type":"string"},"division":{"type":"string"},"cohort":{"type":"integer"},
    "place":{"type":"integer"},"zone":{"type":"string","enum":["promote","stay","demote"]}}}},
"responses":{
  "Standing":{"description":"One row.","content":{"application/json":{
    "schema":{"$ref":"#/components/schemas/Standing"}}}},
  "Standings":{"description":"Rows, best first.","content":{"application/json":{"schema":{
    "type":"object","properties":{"rows":{"type":"array",
      "items":{"$ref":"#/components/schemas/Standing"}}}}}}},
  "Reply":{"description":"A record, or a table as the list `rows`, and any `notes` for people.",
    "content":{"application/json":{"schema":{"type":"object"}}}},
  "Events":{"description":"Server-sent events, each with JSON as its data.",
    "content":{"text/event-stream":{"schema":{"type":"string"}}}},
  "Error":{"description":"An error.","content":{"application/json":{"schema":{
    "type":"object","required":["error"],"properties":{"error":{"type":"object",
      "required":["code","message"],
      "properties":{"code":{"type":"string"},"message":{"type":"string"}}}}}}}}}})";

std::string MakeOpenApi() {
  std::map<std::string, Datum> by_path;
  for (const Route& route : AllRoutes()) {
    std::string method = route.method;
    for (char& letter : method) letter = static_cast<char>(letter - 'A' + 'a');
    Put(by_path.try_emplace(route.Pattern(), Datum::kRecord).first->second, method,
        OperationOf(route));
  }
  Datum paths(Datum::kRecord);
  for (auto& [pattern, item] : by_path) Put(paths, pattern, std::move(item));
  return JsonText(
      Record({{"openapi", "3.0.3"},
              {"info", Record({{"title", "Ladder"}, {"version", std::string(Version())}})},
              {"security", Verbatim(R"([{"user":[]},{}])")},
              {"paths", paths},
              {"components", Verbatim(kComponents)}}));
}

}  // namespace

const std::string& OpenApiJson() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kDocument = new auto(MakeOpenApi());
  return *kDocument;
}

}  // namespace ladder::http
