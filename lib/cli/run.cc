#include "cli/run.h"

#include <algorithm>
#include <exception>
#include <new>
#include <string_view>

#include "cli/admin/client.h"
#include "cli/parser.h"
#include "cli/session.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

// Such as 256M, 1.5G or 64MiB. Units are powers of 1024.
Result<std::size_t> ParseMemorySize(const std::string& text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const Result<Value> hundredths =
      ParseValue({.type = ColumnType::kDecimal, .decimals = 2}, text.substr(0, digits));
  const std::string unit = FoldName(text.substr(digits));
  uint64_t scale = 1;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    uint64_t product = 0;
    if (matches && hundredths.ok() &&
        !__builtin_mul_overflow(hundredths->AsInt(), scale, &product)) {
      if (product / 100 >= kMinMemoryBudgetBytes) return product / 100;
      return Invalid("--memory must be at least " + std::to_string(kMinMemoryBudgetBytes >> 20) +
                     "M, not " + Quote(text));
    }
    scale *= 1024;
  }
  return Invalid("--memory must be a size such as 256M or 2G, not " + Quote(text));
}

Result<Exit> ParseAndRun(const std::vector<Command>& commands,
                         const std::vector<std::string>& words, const Environment& environment) {
  const Result<CommandLine> line = ParseCommandLine(commands, words);
  if (!line.ok()) return line.status();
  if (line->command == nullptr) {
    environment.out << line->help;
    return Exit::kDone;
  }
  const Arguments& arguments = line->arguments;
  const auto format = arguments.Choice<Format>("--format", {"table", "csv", "json"});
  if (!format.ok()) return format.status();
  StoreOptions options;
  if (arguments.Has("--memory")) {
    const Result<std::size_t> bytes = ParseMemorySize(arguments.Text("--memory"));
    if (!bytes.ok()) return bytes.status();
    options.memory_budget_bytes = *bytes;
  }
  if (environment.open_store && line->command->own_process) {
    return Invalid(line->command->name + " needs a store that is not open");
  }
  if (!environment.open_store && !line->command->own_process) {
    if (auto exit = RunOnAdminServer(*line->command, arguments, words, environment)) return *exit;
  }
  Session session(environment, format->value_or(line->command->default_format),
                  arguments.Text("STORE"), options);
  return line->command->run(arguments, session);
}

}  // namespace

Exit RunCommand(const std::vector<Command>& commands, const std::vector<std::string>& words,
                const Environment& environment) {
  std::string message;
  try {
    const Result<Exit> exit = ParseAndRun(commands, words, environment);
    if (exit.ok()) return *exit;
    message = exit.status().message();
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  } catch (const std::exception& error) {
    message = error.what();
  }
  environment.err << "ladder: " + Printable(message) + '\n';
  return Exit::kFailed;
}

}  // namespace ladder::cli
