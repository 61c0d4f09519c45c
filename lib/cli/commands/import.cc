// import: its flags and its report. The work is done in ../import/ and ../redis/.
#include <string>
#include <utility>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/import/importer.h"
#include "cli/redis/migration.h"
#include "cli/redis/source.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

Result<LayoutRequest> ReadLayoutFlags(const Arguments& arguments) {
  LayoutRequest layout = {.member = arguments.Id("--member")};
  for (const std::string_view text : arguments.All("--where")) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      return Invalid("--where must be COLUMN=VALUE, not " + Quote(text));
    }
    layout.filters.push_back(
        {Unescape(Trim(text.substr(0, equals))), Unescape(Trim(text.substr(equals + 1)))});
  }
  if (arguments.Has("--separator")) {
    const std::string text = arguments.Text("--separator");
    const std::string separator = text == "tab" || text == "\\t" ? "\t" : text;
    if (separator.size() != 1 || !IsAscii(separator) || separator.find_first_of("\"\r\n") == 0) {
      return Invalid("--separator must be one character or the word tab, not " + Quote(text));
    }
    layout.separator = separator[0];
  }
  if (arguments.Has("--header-line")) {
    const Result<uint64_t> line = arguments.WholeNumber("--header-line", 0);
    if (!line.ok()) return line.status();
    layout.header_line = *line;
  }
  return layout;
}

Result<ImportRequest> ReadImportFlags(const Arguments& arguments) {
  const Result<BoardFlags> flags = ReadBoardFlags(arguments);
  if (!flags.ok()) return flags.status();
  const Result<LayoutRequest> layout = ReadLayoutFlags(arguments);
  if (!layout.ok()) return layout.status();
  ImportRequest request = {.board = arguments.Id("BOARD"),
                           .flags = *flags,
                           .layout = *layout,
                           .skip_bad = arguments.Has("--skip-bad")};
  if (arguments.Has("--decimal-point")) request.mark = Mark::kPoint;
  if (arguments.Has("--decimal-comma")) {
    if (request.mark) return Invalid("give --decimal-point or --decimal-comma, not both");
    request.mark = Mark::kComma;
  }
  return request;
}

Result<LoadReport> ImportFromFile(const Arguments& arguments, Session& session) {
  if (arguments.Has("--key")) return Invalid("--key is for an import from a redis:// URL");
  if (!arguments.Has("--member"))
    return Invalid("--member is required. See `ladder import --help`.");
  const Result<ImportRequest> request = ReadImportFlags(arguments);
  if (!request.ok()) return request.status();
  const Environment& environment = session.environment();
  std::string file = arguments.Text("FILE");
  if (environment.redirect_input && file != "-") {
    Status status = environment.redirect_input(std::exchange(file, "-"));
    if (!status.ok()) return status;
  }
  // Before the store is taken: a pipe's other end may be an export from the same store.
  Result<Input> input =
      OpenInput(file, arguments.Text("--encoding"), environment.in, session.progress_function());
  if (!input.ok()) return input.status();
  const Result<Store> store = session.OpenStore(Access::kCreate);
  if (!store.ok()) return store.status();
  return Import(*request, *input, *store, session);
}

Result<LoadReport> ImportFromUrl(const Arguments& arguments, Session& session) {
  for (const std::string flag : {"--member", "--where", "--encoding", "--decimal-point",
                                 "--decimal-comma", "--separator", "--header-line"}) {
    if (arguments.Has(flag)) return Invalid(flag + " is for a file, not for a key in Redis");
  }
  return ImportFromRedis(arguments, session);
}

Result<Exit> RunImport(const Arguments& arguments, Session& session) {
  const std::string board = arguments.Id("BOARD");
  const Result<LoadReport> report = IsRedisUrl(arguments.Text("FILE"))
                                        ? ImportFromUrl(arguments, session)
                                        : ImportFromFile(arguments, session);
  if (!report.ok()) return report.status();
  if (Status status = session.Close(); !status.ok()) return status;

  const std::string skipped =
      report->skipped == 0 ? "" : " and skipped " + std::to_string(report->skipped);
  WriteOutcome(session.out(), session.format(),
               "Imported " + Counted(report->rows, "row") + skipped + ". " + Quote(board) +
                   " has " + Counted(report->members, "member") + '.',
               {{"board"},
                {"rows", Field::kLiteral},
                {"skipped", Field::kLiteral},
                {"members", Field::kLiteral}},
               {board, std::to_string(report->rows), std::to_string(report->skipped),
                std::to_string(report->members)});
  return Exit::kDone;
}

}  // namespace

std::vector<Command> ImportCommands() {
  return {{
      "import",
      "Load a CSV or TSV file, or a key in Redis, making the store and board if missing",
      {"ladder import scores.db arena scores.csv --member name --score points",
       "ladder import scores.db monza laps.csv --member driver --score lap:low --op best",
       "ladder import scores.db arena redis://127.0.0.1:6379 --key scores:arena"},
      {BoardParameter(),
       {"FILE", "The file, - for standard input, or a redis:// or unix:// URL"},
       {"--key", "With a URL, the sorted set (default: BOARD). REDISCLI_AUTH gives the password",
        Count::kOptional, "KEY"},
       {"--member", "A file's column of ids, by its name or its number from 1", Count::kOptional,
        "COLUMN"},
       {"--score",
        "COLUMN[:high|:low][:int|:float|:time|:decimalN]; repeat it for more\n"
        "columns. An unstated type follows the values, or the existing board",
        Count::kAny, "SPEC"},
       {"--op",
        "How a member's rows combine: set, best or add. Without it,\n"
        "a member may appear only once",
        Count::kOptional, "OP"},
       TiesParameter(),
       DenseParameter(),
       {"--where", "Take only the rows with this value; repeat it to narrow further", Count::kAny,
        "COLUMN=VALUE"},
       {"--skip-bad", "Leave bad rows out and count them, instead of stopping", Count::kOptional},
       {"--encoding", "The file's encoding as iconv names it (default: UTF-8)", Count::kOptional,
        "NAME"},
       {"--decimal-point", "Read numbers as in 1,234.5", Count::kOptional},
       {"--decimal-comma", "Read numbers as in 1.234,5", Count::kOptional},
       {"--separator", "What parts the fields (default: comma, semicolon or tab)", Count::kOptional,
        "CHARACTER"},
       {"--header-line", "The header's line, or 0 for none (default: search for it)",
        Count::kOptional, "N"}},
      RunImport,
  }};
}

}  // namespace ladder::cli
