// import: its flags and its report. The work is done in ../import/ and ../redis/.
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "cli/import/importer.h"
#include "cli/redis/migration.h"
#include "cli/redis/source.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

LayoutRequest ReadLayoutFlags(const Arguments& arguments) {
  LayoutRequest layout = {.member = arguments.Text("--member")};
  for (const std::string_view text : arguments.All("--where")) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      FailInvalid("--where must be COLUMN=VALUE, not " + Quote(text));
    }
    layout.filters.push_back(
        {Unescape(Trim(text.substr(0, equals))), Unescape(Trim(text.substr(equals + 1)))});
  }
  if (arguments.Has("--separator")) {
    const std::string text = arguments.Text("--separator");
    const std::string separator = text == "tab" || text == "\\t" ? "\t" : text;
    if (separator.size() != 1 || !IsAscii(separator) || separator.find_first_of("\"\r\n") == 0) {
      FailInvalid("--separator must be one character or the word tab, not " + Quote(text));
    }
    layout.separator = separator[0];
  }
  layout.header_line = arguments.Get<uint64_t>("--header-line");
  return layout;
}

TextColumns ReadTextFlags(const Arguments& arguments) {
  TextColumns texts;
  if (arguments.Has("--metadata")) texts.metadata = arguments.Text("--metadata");
  if (arguments.Has("--profile")) texts.profile = arguments.Text("--profile");
  for (const std::string_view text : arguments.All("--group")) {
    const std::size_t equals = text.find('=');
    const auto& [grouping, column] = texts.groups.emplace_back(
        Unescape(Trim(text.substr(0, equals))), Unescape(Trim(text.substr(equals + 1))));
    if (grouping.empty() || grouping.size() > kMaxNameBytes || column.empty())
      FailInvalid("--group must be COLUMN or GROUPING=COLUMN, not " + Quote(text));
  }
  return texts;
}

ImportRequest ReadImportFlags(const Arguments& arguments) {
  ImportRequest request = {.board = arguments.Text("BOARD"),
                           .flags = ReadBoardFlags(arguments),
                           .layout = ReadLayoutFlags(arguments),
                           .texts = ReadTextFlags(arguments),
                           .gaps = arguments.Get<Gaps>("--gaps"),
                           .rounds = arguments.Has("--round"),
                           .skip_bad = arguments.Has("--skip-bad")};
  if (arguments.Has("--decimal-point")) request.mark = Mark::kPoint;
  if (arguments.Has("--decimal-comma")) {
    if (request.mark) FailInvalid("give --decimal-point or --decimal-comma, not both");
    request.mark = Mark::kComma;
  }
  return request;
}

service::Reply ReportImport(const Arguments& arguments, const LoadReport& report) {
  const std::string board = arguments.Text("BOARD");
  const std::string skipped =
      report.skipped == 0 ? "" : " and skipped " + std::to_string(report.skipped);
  return {service::Record({{"board", board},
                           {"rows", report.rows},
                           {"skipped", report.skipped},
                           {"members", report.members}}),
          "Imported " + Counted(report.rows, "row") + skipped + ". " + Quote(board) + " has " +
              Counted(report.members, "member") + '.'};
}

service::Reply ImportFromFile(const Arguments& arguments, Session& session) {
  if (arguments.Has("--key")) FailInvalid("--key is for an import from a redis:// URL");
  const ImportRequest request = ReadImportFlags(arguments);
  const Environment& environment = session.environment();
  std::string file = arguments.Text("FILE");
  if (environment.redirect_input && file != "-") {
    Must(environment.redirect_input(std::exchange(file, "-")));
  }
  // Before the store is taken: a pipe's other end may be an export from the same store.
  Input input =
      OpenInput(file, arguments.Text("--encoding"), environment.in, session.progress_function());
  if (arguments.Has("--dry-run"))
    return {PreviewImport(request, input, session.PeekStore(), session)};
  return ReportImport(arguments, Import(request, input, session.OpenStore(), session));
}

service::Reply RunImport(const Arguments& arguments, Session& session) {
  if (!IsRedisUrl(arguments.Text("FILE"))) return ImportFromFile(arguments, session);
  for (const std::string flag :
       {"--member", "--where", "--encoding", "--decimal-point", "--decimal-comma", "--separator",
        "--header-line", "--gaps", "--round", "--metadata", "--profile", "--group", "--dry-run"}) {
    if (arguments.Has(flag)) FailInvalid(flag + " is for a file, not for a key in Redis");
  }
  return ReportImport(arguments, ImportFromRedis(arguments, session));
}

}  // namespace

Request ImportCommand() {
  const Type text = {Type::kText};
  return {
      "import",
      service::Role::kAdmin,
      Access::kCreate,
      "Load a CSV, TSV or JSON file, or a key in Redis, making the store and board if missing",
      {"ladder import scores.db arena scores.csv --member name --score points",
       "ladder import scores.db monza laps.csv --member driver --score lap:low --op best",
       "ladder import scores.db arena redis://127.0.0.1:6379 --key scores:arena"},
      {service::BoardParameter(),
       service::Required("FILE", text,
                         "The file, - for standard input, or a redis:// or unix:// URL"),
       {"--key",
        {},
        "With a URL, the sorted set (default: BOARD). REDISCLI_AUTH gives the password",
        "KEY"},
       {"--member", {}, "A file's column of ids, by its name or its number from 1", "COLUMN"},
       service::ScoreParameter(
           "COLUMN[:high|:low][:int|:float|:time|:decimalN]; repeat it for more\n"
           "columns. An unstated type follows the values, or the existing board"),
       service::OpParameter("How a member's rows combine: set, best or add. Without it,\n"
                            "a member may appear only once"),
       service::TiesParameter(),
       service::DenseParameter(),
       {"--where", text, "Take only the rows with this value; repeat it to narrow further",
        "COLUMN=VALUE", 0, service::kAnyNumber},
       {"--metadata", {}, "A column to keep as each entry's metadata", "COLUMN"},
       {"--profile", {}, "A column of profiles, such as display names", "COLUMN"},
       {"--group", text, "A column of groups, such as countries; repeat it for more",
        "[GROUPING=]COLUMN", 0, kMaxGroupings},
       {"--gaps", service::OneOf({"leader", "previous", "none"}),
        "What a value such as +5.2 is added to: the leader's, the previous row's, or none", "BASE"},
       Flag("--round", "Round a time to the millisecond, and a number to its column's places"),
       Flag("--dry-run", "Print the types and the first rows, and change nothing"),
       Flag("--skip-bad", "Leave bad rows out and count them, instead of stopping"),
       {"--encoding", text, "The file's encoding as iconv names it (default: UTF-8)", "NAME"},
       Flag("--decimal-point", "Read numbers as in 1,234.5"),
       Flag("--decimal-comma", "Read numbers as in 1.234,5"),
       {"--separator", text, "What parts the fields (default: comma, semicolon or tab)",
        "CHARACTER"},
       {"--header-line",
        {Type::kCount},
        "The header's line, or 0 for none (default: search for it)",
        "N"}},
      WithSession<RunImport>,
      service::Scope::kLocal};
}

}  // namespace ladder::cli
