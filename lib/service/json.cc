#include "service/json.h"

#include <nlohmann/json.hpp>

#include "service/text.h"

namespace ladder::service {

std::string JsonString(std::string_view bytes) {
  const std::string text = EscapeNonUtf8(bytes);
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/!IsPrintable(text));
}

// Numbers go out as their own digits: a JSON library would round a decimal to a double.
std::string Json(const Datum& datum) {
  if (datum.kind == Datum::kText) return JsonString(datum.text);
  if (datum.kind == Datum::kNull) return "null";
  if (datum.kind == Datum::kScore && datum.items.size() == 1) return Json(datum.items[0]);
  const bool record = datum.kind == Datum::kRecord;
  if (!record && datum.kind != Datum::kList && datum.kind != Datum::kScore) return datum.ToText();
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < datum.items.size(); ++i) {
    if (datum.items[i].kind == Datum::kAbsent) continue;
    parts.push_back((record ? JsonString(datum.names[i]) + ':' : "") + Json(datum.items[i]));
  }
  return record ? '{' + Join(parts, ",") + '}' : '[' + Join(parts, ",") + ']';
}

}  // namespace ladder::service
