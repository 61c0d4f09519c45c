#include "resp/help.h"

#include <algorithm>

#include "resp/forms.h"
#include "service/text.h"

namespace ladder::resp {
namespace {

std::string InCapitals(std::string_view text) {
  std::string capitals(text);
  for (char& letter : capitals) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return capitals;
}

// A parameter as a command takes it.
struct Word {
  const service::Parameter& parameter;
  std::string token;  // Empty if it goes by position.
  std::string value;  // Empty for a flag.

  std::string Text() const { return token + (token.empty() || value.empty() ? "" : " ") + value; }
};

std::vector<Word> WordsOf(const Form& form) {
  const auto bare = [](const service::Parameter* parameter) {
    return InCapitals(std::string_view(parameter->name).substr(parameter->positional() ? 0 : 2));
  };
  std::vector<Word> words;
  words.reserve(form.positional.size() + form.options.size());
  for (const auto* parameter : form.positional)
    words.push_back({*parameter, "", service::FoldName(bare(parameter))});
  for (const auto* parameter : form.options)
    words.push_back({*parameter, bare(parameter), service::FoldName(parameter->value_name)});
  return words;
}

std::string Syntax(std::string_view name, const Form& form) {
  std::string line = InCapitals(name);
  for (const Word& word : WordsOf(form)) {
    const std::string text = word.Text() + (word.parameter.most > 1 ? " ..." : "");
    line += word.parameter.least > 0 ? ' ' + text : " [" + text + ']';
  }
  return line;
}

void WriteArgumentDocs(const Word& word, Replies& replies) {
  using service::Type;
  const Type::Kind kind = word.parameter.type.kind;
  std::vector<std::string_view> flags;
  if (word.parameter.least == 0) flags.emplace_back("optional");
  if (word.parameter.most > 1) flags.emplace_back("multiple");
  if (word.parameter.most > 1 && !word.token.empty()) flags.emplace_back("multiple_token");
  replies.Map(word.token.empty() ? 4 : 5);
  replies.Bulks({"name", word.value.empty() ? service::FoldName(word.token) : word.value, "summary",
                 word.parameter.help, "type"});
  replies.Bulk(kind == Type::kFlag
                   ? "pure-token"
                   : (kind == Type::kCount || kind == Type::kInteger ? "integer" : "string"));
  if (!word.token.empty()) replies.Bulks({"token", word.token});
  replies.Bulk("flags");
  replies.Set(flags.size());
  for (const std::string_view flag : flags) replies.Simple(flag);
}

}  // namespace

void LadderHelp(const Call& call) {
  if (call.size() > 2) RefuseSyntax();
  std::vector<std::string> lines;
  for (const auto& [name, form] : Forms()) {
    const std::string_view short_name = std::string_view(name).substr(name.find('.') + 1);
    if (call.size() == 2 && !call.Is(1, name) && !call.Is(1, short_name)) continue;
    lines.push_back(Syntax(name, form));
    lines.push_back("    " + form.request->summary + '.');
    if (call.size() == 1) continue;
    for (const Word& word : WordsOf(form))
      lines.push_back("    " + word.Text() + ": " + word.parameter.help);
  }
  if (lines.empty()) Refuse("there is no command '" + call.Shown(1) + "'; LADDER.HELP lists them");
  call.replies.Array(lines.size());
  for (std::string& line : lines) {
    std::ranges::replace(line, '\n', ' ');
    call.replies.Simple(line);
  }
}

void WriteDocs(const Command& command, Replies& replies) {
  replies.Bulk(command.name);
  const auto form = Forms().find(command.name);
  if (form == Forms().end()) {
    const bool is_help = command.run == LadderHelp;
    replies.Map(2);
    return replies.Bulks({"summary",
                          is_help ? "List the LADDER.* commands, or explain one" : "As in Redis",
                          "group", is_help ? "module" : "generic"});
  }
  const std::vector<Word> words = WordsOf(form->second);
  replies.Map(words.empty() ? 2 : 3);
  replies.Bulks({"summary", form->second.request->summary, "group", "module"});
  if (words.empty()) return;
  replies.Bulk("arguments");
  replies.Array(words.size());
  for (const Word& word : words) WriteArgumentDocs(word, replies);
}

}  // namespace ladder::resp
