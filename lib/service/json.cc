#include "service/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "service/text.h"

namespace ladder::service {

std::string JsonString(std::string_view bytes) {
  const auto is_plain = [](char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(bytes, is_plain)) return '"' + std::string(bytes) + '"';
  const std::string text = EscapeNonUtf8(bytes);
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/!IsPrintable(text));
}

Datum JsonMessage(std::string_view message) {
  return Verbatim(nlohmann::json(Printable(message)).dump());
}

// Numbers go out as their own digits: a JSON library would round a decimal to a double.
std::string Json(const Datum& datum, Scores scores) {
  const bool as_strings = scores == Scores::kAsStrings;
  if (datum.kind == Datum::kText || (datum.is_tally && as_strings))
    return JsonString(datum.ToText());
  if (datum.kind == Datum::kNull) return "null";
  const bool record = datum.kind == Datum::kRecord;
  const bool score = datum.kind == Datum::kScore;
  if (!record && !score && datum.kind != Datum::kList) return datum.ToText();
  std::string parts;
  for (std::size_t i = 0; i < datum.items.size(); ++i) {
    const Datum& item = datum.items[i];
    if (item.kind == Datum::kAbsent) continue;
    if (!parts.empty()) parts += ',';
    if (record) parts += JsonString(datum.names[i]) + ':';
    parts += score && as_strings ? JsonString(item.text) : Json(item, scores);
  }
  if (score && datum.items.size() == 1) return parts;
  return record ? '{' + parts + '}' : '[' + parts + ']';
}

}  // namespace ladder::service
