#include "http/input.h"

#include <algorithm>
#include <charconv>

#include "service/json_values.h"
#include "service/text.h"

namespace ladder::http {
namespace {

using service::FailInvalid, service::Quote, service::Type;

std::string PercentDecoded(std::string_view text, bool plus_is_space) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '+' && plus_is_space) {
      byte = ' ';
    } else if (byte == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2)
        FailInvalid("a % in an address needs two hexadecimal digits; write % itself as %25");
      i += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string_view TakeUntil(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

void AddField(const Field& field, const std::string& value, service::Arguments& arguments) {
  const service::Parameter& parameter = *field.parameter;
  if (parameter.type.kind == Type::kFlag && value == "false") return;
  if (parameter.type.kind == Type::kFlag && value != "true" && !value.empty())
    FailInvalid(field.name + " must be true or false, not " + Quote(value));
  try {
    arguments.Add(parameter, parameter.type.kind == Type::kId ? service::Unescape(value) : value);
  } catch (const service::Failure& failure) {
    // Its message starts with the command line's name for the field.
    FailInvalid(field.name + failure.status.message().substr(parameter.name.size()));
  }
  const bool counts_rows = field.name == "count" || field.name == "top" || field.name == "above" ||
                           field.name == "below";
  if (counts_rows && *arguments.Get<uint64_t>(parameter.name) > kMaxRowsInReply)
    FailInvalid(field.name + " must be at most " + std::to_string(kMaxRowsInReply));
}

[[noreturn]] void FailUnknownField(const Route& route, const std::string& name) {
  std::vector<std::string> names;
  for (const Field& field : route.fields) {
    if (!field.in_path) names.push_back(field.name);
  }
  FailInvalid("there is no field " + Quote(name) + "; this request has " +
              (names.empty() ? "none" : service::Join(names, ", ")));
}

}  // namespace

std::vector<std::string> PartsOfPath(std::string_view path) {
  if (!path.starts_with('/')) FailInvalid("a path starts with /");
  std::vector<std::string> parts;
  parts.reserve(std::ranges::count(path, '/'));
  for (path.remove_prefix(1); !path.empty();)
    parts.push_back(PercentDecoded(TakeUntil(path, '/'), false));
  return parts;
}

Pairs PairsOfQuery(std::string_view query) {
  Pairs pairs;
  while (!query.empty()) {
    std::string_view value = TakeUntil(query, '&');
    if (value.empty()) continue;
    const std::string_view name = TakeUntil(value, '=');
    pairs.emplace_back(PercentDecoded(name, true), PercentDecoded(value, true));
  }
  return pairs;
}

Pairs PairsOfJson(std::string_view body) {
  Pairs pairs;
  if (body.empty()) return pairs;
  for (service::JsonField& field : service::ReadJsonObject(body)) {
    if (field.is_nested)
      FailInvalid("the field " + Quote(field.name) +
                  " is nested; it takes a value or a list of values");
    for (service::JsonValue& value : field.values)
      pairs.emplace_back(field.name, std::move(value.text));
  }
  return pairs;
}

service::Arguments ArgumentsOf(const Route& route, const std::vector<std::string>& parts,
                               const Incoming& incoming) {
  service::Arguments arguments;
  for (std::size_t i = 0, field = 0; i < parts.size(); ++i) {
    if (route.segments[i][0] == '{') AddField(route.fields[field++], parts[i], arguments);
  }
  for (const Pairs& pairs : {PairsOfQuery(incoming.query), PairsOfJson(incoming.body)}) {
    for (const auto& [name, value] : pairs) {
      const auto field = std::ranges::find(route.fields, name, &Field::name);
      if (field == route.fields.end() || field->in_path) FailUnknownField(route, name);
      AddField(*field, value, arguments);
    }
  }
  for (const Field& field : route.fields) {
    if (field.name == "request_id" && incoming.has_idempotency_key)
      arguments.Add(*field.parameter, std::string(incoming.idempotency_key));
    if (arguments.All(field.parameter->name).size() < field.parameter->least)
      FailInvalid("the field " + Quote(field.name) + " is required");
  }
  return arguments;
}

}  // namespace ladder::http
