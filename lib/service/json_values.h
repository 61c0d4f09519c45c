// Reading flat JSON objects, in which a number keeps every digit.
#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace ladder::service {

inline constexpr std::size_t kMaxJsonDepth = 64;

struct JsonValue {
  std::string text;
  bool is_number = false;
};

struct JsonField {
  std::string name;
  std::vector<JsonValue> values{};  // None for null.
  bool is_list = false;
  bool is_nested = false;  // It holds an object, or a list with more than values in it.
  std::string source{};    // Of either, the JSON without spaces.
};
using JsonObject = std::vector<JsonField>;

// Both throw Failure. A name may come only once in an object.
JsonObject ReadJsonObject(std::string_view text);
// Reads the next value of the stream, which is an object or a list of any number of objects.
void ReadJsonObjects(std::istream& stream, const std::function<void(JsonObject&)>& visit);

}  // namespace ladder::service
