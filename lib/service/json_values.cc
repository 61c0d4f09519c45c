#include "service/json_values.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "service/errors.h"
#include "service/text.h"

namespace ladder::service {
namespace {

// NOLINTBEGIN(readability-identifier-naming)
class ObjectReader final : public nlohmann::json::json_sax_t {
 public:
  ObjectReader(bool takes_list, const std::function<void(JsonObject&)>& visit)
      : takes_list_(takes_list), visit_(visit) {}

  bool null() override {
    RequireInObject();
    if (depth_ == 1) return true;
    AddSource("null");
    return object_.back().is_nested = true;
  }
  bool boolean(bool value) override { return Add({value ? "true" : "false"}, false); }
  bool number_integer(int64_t value) override { return Add({std::to_string(value), true}, false); }
  bool number_unsigned(uint64_t value) override {
    return Add({std::to_string(value), true}, false);
  }
  bool number_float(double /*value*/, const std::string& text) override {
    // The parser has put the locale's own mark there.
    std::string digits = text;
    std::ranges::replace(digits, ',', '.');
    return Add({std::move(digits), true}, false);
  }
  bool string(std::string& text) override { return Add({std::move(text)}, true); }
  bool binary(binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override {
    if (depth_ > 0) return Open("{", true);
    object_.clear();
    names_.clear();
    depth_ = 1;
    return true;
  }
  bool key(std::string& name) override {
    if (depth_ > 1) {
      AddSource(nlohmann::json(name).dump() + ':');
      return true;
    }
    if (!names_.insert(name).second) FailInvalid("the field " + Quote(name) + " comes twice");
    object_.push_back({std::move(name)});
    return true;
  }
  bool end_object() override {
    if (depth_ > 1) return Close('}');
    depth_ = 0;
    visit_(object_);
    return true;
  }
  bool start_array(std::size_t /*size*/) override {
    if (depth_ == 0 && std::exchange(takes_list_, false)) return true;
    RequireInObject();
    if (depth_ == 1) object_.back().is_list = true;
    return Open("[", depth_ > 1);
  }
  bool end_array() override { return depth_ == 0 || Close(']'); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // Its own place counts from the start of this value, and its quote may be as long as the input.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find(' ') + 1);
    FailInvalid("this is not valid JSON: " +
                Printable(cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200))));
  }

 private:
  void RequireInObject() const {
    if (depth_ == 0) FailInvalid(R"(the JSON must have an object here, such as {"name": "ana"})");
  }
  void AddSource(const std::string& text) {
    std::string& source = object_.back().source;
    if (!source.empty() && std::string_view("{[:").find(source.back()) == std::string_view::npos)
      source += ',';
    source += text;
  }
  bool Add(JsonValue value, bool is_string) {
    RequireInObject();
    if (depth_ > 1) AddSource(is_string ? nlohmann::json(value.text).dump() : value.text);
    object_.back().values.push_back(std::move(value));
    return true;
  }
  bool Open(const std::string& bracket, bool nests) {
    AddSource(bracket);
    object_.back().is_nested |= nests;
    if (++depth_ > kMaxJsonDepth)
      FailInvalid("the JSON is nested more than " + std::to_string(kMaxJsonDepth) + " deep");
    return true;
  }
  bool Close(char bracket) {
    object_.back().source += bracket;
    --depth_;
    return true;
  }

  bool takes_list_;
  const std::function<void(JsonObject&)>& visit_;
  std::size_t depth_ = 0;  // 1 among the fields of an object.
  JsonObject object_;
  std::set<std::string> names_;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

JsonObject ReadJsonObject(std::string_view text) {
  JsonObject object;
  const std::function<void(JsonObject&)> keep = [&](JsonObject& read) { object.swap(read); };
  ObjectReader reader(false, keep);
  nlohmann::json::sax_parse(text, &reader);
  return object;
}

void ReadJsonObjects(std::istream& stream, const std::function<void(JsonObject&)>& visit) {
  ObjectReader reader(true, visit);
  nlohmann::json::sax_parse(stream, &reader, nlohmann::json::input_format_t::json,
                            /*strict=*/false);
}

}  // namespace ladder::service
