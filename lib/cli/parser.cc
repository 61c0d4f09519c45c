#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "cli/config.h"
#include "cli/text.h"
#include "ladder/store.h"

namespace ladder::cli {
namespace {

// CLI11 reads meaning into words such as -inf, [a,b], ++ and the names of commands, and any of them
// can be a member. So each value goes through it behind this mark.
constexpr char kValueMark = '\x1f';

std::string Unmarked(std::string word) {
  std::erase(word, kValueMark);
  return word;
}

Format DefaultFormat(const Request& command) {
  return command.name == "export" ? Format::kCsv : Format::kTable;
}

std::vector<Parameter> AllParameters(const Request& command) {
  if (command.run == nullptr) return {};
  const bool has_store = command.scope != service::Scope::kNoStore;
  std::vector<Parameter> all;
  if (has_store) all.push_back(service::Required("STORE", {Type::kText}, "The store's folder"));
  all.insert(all.end(), command.parameters.begin(), command.parameters.end());
  const std::string format = DefaultFormat(command) == Format::kCsv ? "csv" : "table";
  all.push_back({"--format", service::OneOf({"table", "csv", "json"}),
                 "table, csv or json (default: " + format + ")", "FORMAT"});
  if (has_store)
    all.push_back({"--memory", {Type::kText}, "The memory budget, such as 256M or 2G", "SIZE"});
  return all;
}

void Declare(const Parameter& parameter, CLI::App& app) {
  if (parameter.type.kind == Type::kFlag) {
    app.add_flag(parameter.name)->description(parameter.help);
    return;
  }
  CLI::Option* option = app.add_option(parameter.name)->description(parameter.help);
  option->type_name(parameter.value_name)->required(parameter.least > 0);
  if (parameter.most > 1) {
    option->take_all();
    if (parameter.positional()) option->expected(1, -1)->allow_extra_args();
  }
}

std::string ExampleText(const Request& command) {
  if (command.examples.empty()) return "";
  const std::string heading = command.examples.size() == 1 ? "Example:" : "Examples:";
  return heading + "\n  " + Join(command.examples, "\n  ");
}

bool IsOptionWord(std::string_view word) {
  if (word == "-h") return true;
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() > 2 && name.starts_with("--") && name[2] != '-' && !name.ends_with('-') &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string_view::npos;
}

class Parser {
 public:
  explicit Parser(const std::vector<Request>& commands) {
    root_.set_version_flag("--version", "ladder " + std::string(Version()));
    root_.footer(
        "Example:\n  ladder import scores.db arena scores.csv --member name --score points\n"
        "  ladder top scores.db arena\n\n`ladder COMMAND --help` explains one command.\n"
        "Exit status: 0 done, 1 the member isn't ranked, 2 anything else.");
    root_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    for (const Request& command : commands) Add(command);
  }

  CommandLine Parse(const std::vector<std::string>& words) {
    std::vector<std::string> marked = MarkValues(words);
    std::ranges::reverse(marked);
    try {
      root_.parse(marked);
    } catch (const CLI::CallForHelp&) {
      return CommandLine{.help = root_.help()};
    } catch (const CLI::CallForVersion& version) {
      return CommandLine{.help = std::string(version.what()) + '\n'};
    } catch (const CLI::ParseError& error) {
      FailUsage(Unmarked(error.what()));
    }
    if (!Runnable()) FailUsage("name one of the commands " + CommandNames());
    CommandLine line{.command = commands_.at(app_)};
    for (const Parameter& parameter : AllParameters(*line.command)) {
      for (std::string value : app_->get_option(parameter.name)->results()) {
        value.erase(0, value.starts_with(kValueMark) ? 1 : 0);
        line.arguments.Add(parameter, parameter.type.kind == Type::kId ? Unescape(value) : value);
      }
    }
    if (line.arguments.Has("--config")) ReadConfig(AllParameters(*line.command), line.arguments);
    line.format = line.arguments.Get<Format>("--format").value_or(DefaultFormat(*line.command));
    if (line.command->name == "inspect" && line.format == Format::kCsv) {
      FailInvalid("inspect has no CSV form: use table or json");
    }
    return line;
  }

 private:
  void Add(const Request& command) {
    const std::size_t space = command.name.find(' ');
    const bool grouped = space != std::string::npos;
    CLI::App* parent = grouped ? root_.get_subcommand(command.name.substr(0, space)) : &root_;
    CLI::App* app =
        parent->add_subcommand(command.name.substr(grouped ? space + 1 : 0), command.summary);
    app->group("Commands")->footer(ExampleText(command));
    for (const Parameter& parameter : AllParameters(command)) Declare(parameter, *app);
    commands_[app] = &command;
  }

  bool Runnable() const { return app_ != &root_ && commands_.at(app_)->run != nullptr; }

  bool TakesValue(const std::string& option) const {
    const CLI::Option* known = app_->get_option_no_throw(option);
    return known != nullptr ? known->get_items_expected_max() > 0
                            : option == "--format" || option == "--memory";
  }

  // The command's words, then the others in their order, with a mark on each value.
  std::vector<std::string> MarkValues(const std::vector<std::string>& words) {
    std::vector<std::string> path;
    std::vector<std::string> rest;
    bool options_ended = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (!options_ended && word == "--") {
        options_ended = true;
      } else if (!options_ended && IsOptionWord(word)) {
        const std::size_t equals = word.find('=');
        const std::string option = word.substr(0, equals);
        if (Runnable() && app_->get_option_no_throw(option) == nullptr) {
          FailUsage("there is no option " + option + " (if it is a value, put -- before it)");
        }
        rest.push_back(option);
        if (equals != std::string::npos) {
          if (!TakesValue(option)) FailUsage(option + " takes no value");
          rest.push_back(kValueMark + word.substr(equals + 1));
        } else if (TakesValue(option)) {
          if (++i == words.size()) FailUsage(option + " needs a value");
          rest.push_back(kValueMark + words[i]);
        }
      } else if (Runnable()) {
        rest.push_back(kValueMark + word);
      } else if (word == "help") {
        rest.emplace_back("--help");
      } else {
        Enter(word);
        path.push_back(word);
      }
    }
    path.insert(path.end(), rest.begin(), rest.end());
    return path;
  }

  void Enter(const std::string& word) {
    const auto found =
        app_->get_subcommands([&](const CLI::App* app) { return app->get_name() == word; });
    if (found.empty()) {
      FailUsage("there is no command " + Quote(word) + "; there are " + CommandNames());
    }
    app_ = found.front();
  }

  std::string CommandNames() const {
    std::vector<std::string> names;
    for (const CLI::App* app : app_->get_subcommands({})) names.push_back(app->get_name());
    return Join(names, ", ");
  }

  [[noreturn]] void FailUsage(const std::string& message) const {
    const std::string name = app_ == &root_ ? "" : commands_.at(app_)->name + ' ';
    FailInvalid(message + ". See `ladder " + name + "--help`.");
  }

  CLI::App root_{"Leaderboards with exact ranks, kept in a folder.", "ladder"};
  std::map<const CLI::App*, const Request*> commands_;
  const CLI::App* app_ = &root_;  // The command or group that the words have named so far.
};

}  // namespace

CommandLine ParseCommandLine(const std::vector<Request>& commands,
                             const std::vector<std::string>& words) {
  return Parser(commands).Parse(words);
}

}  // namespace ladder::cli
