#include "cli/run.h"

#include <algorithm>
#include <exception>
#include <new>
#include <string_view>

#include "cli/admin/client.h"
#include "cli/parser.h"
#include "cli/print.h"
#include "cli/session.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

// Such as 256M, 1.5G or 64MiB. Units are powers of 1024.
std::size_t ParseMemorySize(const std::string& text) {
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
      FailInvalid("--memory must be at least " + std::to_string(kMinMemoryBudgetBytes >> 20) +
                  "M, not " + Quote(text));
    }
    scale *= 1024;
  }
  FailInvalid("--memory must be a size such as 256M or 2G, not " + Quote(text));
}

Exit RunHere(const CommandLine& line, const StoreOptions& options, const Environment& environment) {
  const Request& command = *line.command;
  if (environment.refuse_writes && command.access != Access::kRead) {
    throw Failure{{Code::kUnavailable, "the process that holds the store lets commands only read"}};
  }
  const std::string folder = line.arguments.Text("STORE");
  Session session(environment, command.access, line.format, {folder, options});
  service::Reply reply;
  try {
    reply = session.Run(command, line.arguments);
  } catch (Failure& failure) {
    // For a request that makes a store, kBusy has other causes.
    if (session.gave_folder() && command.access != Access::kCreate) {
      failure.status = ExplainIfHeld(failure.status, folder);
    }
    throw;
  }
  session.Finish();
  for (const std::string& note : reply.notes) session.Note(note);
  PrintReply(environment.out, line.format, command, reply);
  return reply.verdict;
}

Exit ParseAndRun(const std::vector<Request>& commands, const std::vector<std::string>& words,
                 const Environment& environment) {
  const CommandLine line = ParseCommandLine(commands, words);
  if (line.command == nullptr) {
    environment.out << line.help;
    return Exit::kDone;
  }
  StoreOptions options;
  if (line.arguments.Has("--memory")) {
    options.memory_budget_bytes = ParseMemorySize(line.arguments.Text("--memory"));
  }
  if (line.command->scope >= service::Scope::kOwnProcess) {
    if (environment.open_store) FailInvalid(line.command->name + " needs a store that is not open");
  } else if (!environment.open_store) {
    if (auto exit = RunOnAdminServer(*line.command, line.arguments, words, environment))
      return *exit;
  }
  return RunHere(line, options, environment);
}

}  // namespace

std::vector<Request> AllCommands() {
  std::vector<Request> all = service::AllRequests();
  all.insert(std::ranges::find(all, "submit", &Request::name), ImportCommand());
  all.insert(std::ranges::find(all, "submit", &Request::name), MigrateCommand());
  all.insert(std::ranges::find(all, "season", &Request::name), ExportCommand());
  return all;
}

Exit RunCommand(const std::vector<Request>& commands, const std::vector<std::string>& words,
                const Environment& environment) {
  std::string message;
  try {
    return ParseAndRun(commands, words, environment);
  } catch (const Failure& failure) {
    message = failure.status.message();
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  } catch (const std::exception& error) {
    message = error.what();
  }
  environment.err << "ladder: " + Printable(message) + '\n';
  return Exit::kFailed;
}

}  // namespace ladder::cli
