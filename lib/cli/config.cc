#include "cli/config.h"

#include <algorithm>

#include "cli/text.h"
#include "service/text_file.h"

namespace ladder::cli {
namespace {

// Without its quotes, or the comment after it.
std::string SettingValue(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    const std::size_t comment = std::min(text.find(" #"), text.find("\t#"));
    return std::string(text.starts_with('#') ? "" : Trim(text.substr(0, comment)));
  }
  const std::size_t end = text.find(text[0], 1);
  if (end == std::string_view::npos) FailInvalid("a quote is opened and never closed");
  const std::string_view rest = Trim(text.substr(end + 1));
  if (!rest.empty() && rest[0] != '#') FailInvalid("text follows a closing quote");
  return std::string(text.substr(1, end - 1));
}

void AddSetting(std::string_view line, const std::vector<Parameter>& parameters,
                const Arguments& flags, Arguments& arguments) {
  const std::size_t end = std::min(line.find_first_of("= \t"), line.size());
  std::string name = FoldName(line.substr(0, end));
  std::ranges::replace(name, '_', '-');
  if (!name.starts_with("--")) name.insert(0, "--");
  const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
  if (parameter == parameters.end() || name == "--config") {
    FailInvalid("there is no setting " + Quote(line.substr(0, end)) +
                "; a line is NAME = VALUE, with the name of a flag");
  }
  std::string_view rest = Trim(line.substr(end));
  if (rest.starts_with('=')) rest = Trim(rest.substr(1));
  const std::string value = SettingValue(rest);
  if (parameter->type.kind == Type::kFlag) {
    Arguments answer;
    answer.Add({name, service::OneOf({"false", "true", "no", "yes", "off", "on"}), ""},
               value.empty() ? "true" : value);
    if (*answer.Get<int>(name) % 2 == 0) return;
  } else if (value.empty()) {
    FailInvalid(name + " needs a value");
  }
  if (flags.Has(name)) return;
  arguments.Add(*parameter, parameter->type.kind == Type::kId ? Unescape(value) : value);
}

}  // namespace

void AddSettings(std::string_view text, const std::vector<Parameter>& parameters,
                 Arguments& arguments) {
  const Arguments flags = arguments;
  for (const service::TextLine& line : service::MeaningfulLines(text)) {
    try {
      AddSetting(line.text, parameters, flags, arguments);
    } catch (const Failure& failure) {
      FailInvalid("line " + std::to_string(line.number) + ": " + failure.status.message());
    }
  }
}

void ReadConfig(const std::vector<Parameter>& parameters, Arguments& arguments) {
  const std::string path = arguments.Text("--config");
  const std::string text = service::ReadTextFile(path);
  try {
    AddSettings(text, parameters, arguments);
  } catch (const Failure& failure) {
    FailInvalid(path + ", " + failure.status.message());
  }
}

}  // namespace ladder::cli
