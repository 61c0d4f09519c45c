// The fronts' parsers: of imported files and their cells, arguments, settings, users and HTTP
// input.
#include <ladder/score.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "base/error.h"
#include "cli/config.h"
#include "cli/import/cell_forms.h"
#include "cli/import/csv_reader.h"
#include "cli/import/json_rows.h"
#include "cli/import/numbers.h"
#include "fuzz/targets.h"
#include "http/input.h"
#include "service/arguments.h"
#include "service/errors.h"
#include "service/live_flags.h"
#include "service/request.h"
#include "service/schedule_flags.h"
#include "service/text.h"
#include "supervisor/users.h"

namespace ladder::fuzz {
namespace {

using Rows = std::vector<std::vector<std::string>>;

void Expect(bool holds, const char* otherwise) {
  if (!holds) throw std::logic_error(otherwise);
}

Rows ReadRows(std::string_view text, char separator) {
  std::istringstream stream{std::string(text)};
  cli::CsvReader reader(stream, separator);
  Rows rows;
  uint64_t line = 0;
  while (const cli::SourceRow* row = reader.Next()) {
    Expect(row->line() > line, "two rows start on one line");
    line = row->line();
    if (row->misquoted()) continue;
    rows.emplace_back();
    for (std::size_t i = 0; i < row->size(); ++i) rows.back().emplace_back((*row)[i]);
  }
  detail::Check(reader.status());
  return rows;
}

// The first byte chooses the separator.
void FuzzCsv(std::string_view input) {
  if (input.empty()) return;
  const char separator = ",;\t|"[input[0] & 3];
  const Rows rows = ReadRows(input.substr(1), separator);
  std::ostringstream quoted;
  for (const auto& row : rows) {
    for (const std::string& field : row) {
      quoted << std::quoted(field, '"', '"') << (&field == &row.back() ? '\n' : separator);
    }
  }
  const Result<Rows> again = detail::Guard([&] { return ReadRows(quoted.str(), separator); });
  Expect(again.ok() && *again == rows, "the rows do not survive a round trip");
}

// The first byte chooses the decimal mark. The column that a number is given must hold it.
void FuzzNumber(std::string_view input) {
  if (input.empty()) return;
  std::string plain;
  if (!NormalizeNumber(input.substr(1), static_cast<cli::Mark>(input[0] & 1), plain)) {
    detail::Fail(Code::kInvalidArgument, "not a number");
  }
  std::string again;
  Expect(NormalizeNumber(plain, cli::Mark::kPoint, again) && again == plain,
         "a normalized number changes again");
  if (plain.find(':') != std::string::npos) return;
  const cli::Precision precision = cli::MeasurePrecision(plain);
  const int places = std::min(precision.places, kMaxDecimals);
  const Column exact{.type = places > 0 ? ColumnType::kDecimal : ColumnType::kInt64,
                     .decimals = places};
  Expect(ParseValue(exact, plain).ok() == precision.fits(), "its precision is measured wrongly");
  // ParseValue refuses to round what is written as an int64.
  if (plain.find_first_of("ef") == std::string::npos) plain += "e0";
  Expect(!cli::FitsDouble(plain) || ParseValue({.type = ColumnType::kDouble}, plain).ok(),
         "it is said to fit a double and does not");
}

template <typename Read>
void ReadOrRefuse(const Read& read) {
  try {
    read();
  } catch (const service::Failure& failure) {
    Expect(service::IsPrintable(failure.status.message()), "its error is not safe to print");
    detail::Fail(failure.status.code(), failure.status.message());
  }
}

// Every form must lead to what a plain cell could have said.
void FuzzCell(std::string_view input) {
  cli::Cell cell;
  if (input.empty() || !ReadCell(input.substr(1), static_cast<cli::Mark>(input[0] & 1), cell))
    detail::Fail(Code::kInvalidArgument, "not a score");
  std::string again;
  Expect(NormalizeNumber(cell.plain, cli::Mark::kPoint, again) && again == cell.plain,
         "a form does not give a normalized number");
  static_cast<void>(cli::RoughValue(again));
  if (cli::CutToPlaces(again, input[0] & 3))
    Expect(NormalizeNumber(again, cli::Mark::kPoint, cell.plain), "cutting it leaves no number");
}

void FuzzJsonRows(std::string_view input) {
  ReadOrRefuse([&] {
    std::istringstream stream{std::string(input)};
    const std::optional<cli::JsonStart> start = cli::ReadJsonStart(stream);
    if (!start) service::FailInvalid("not JSON");
    const cli::Layout layout = JsonLayout(*start, {"member", {"score"}, {}, {"1"}});
    ForEachJsonRow(stream, layout, [&](const cli::SourceRow& row, uint64_t /*bytes*/) {
      Expect(row.size() == 3, "a row has other fields than its layout");
      if (row.KindOf(2) != cli::SourceRow::Kind::kNested) return;
      const std::string wrapped = R"({"x":)" + std::string(row[2]) + '}';
      Expect(service::ReadJsonObject(wrapped).at(0).source == row[2], "nested JSON has changed");
    });
  });
}

// A path, a query and a body, with line breaks between them.
void FuzzHttpInput(std::string_view input) {
  std::istringstream lines{std::string(input)};
  std::array<std::string, 3> parts;
  for (std::string& part : parts) std::getline(lines, part);
  ReadOrRefuse([&] {
    const std::vector<std::string> path = http::PartsOfPath(parts[0]);
    for (const http::Route& route : http::AllRoutes()) {
      if (!route.Matches(path)) continue;
      const service::Arguments arguments =
          ArgumentsOf(route, path, {.query = parts[1], .body = parts[2]});
      for (const service::Parameter& parameter : route.request->parameters)
        Expect(arguments.All(parameter.name).size() >= parameter.least,
               "a required field is missing");
    }
  });
}

void FuzzUsers(std::string_view input) {
  std::vector<supervisor::UserLine> users;
  ReadOrRefuse([&] { users = supervisor::ParseUsers(input); });
  std::string text;
  for (const supervisor::UserLine& line : users) text += FormatUser(line) + '\n';
  Expect(supervisor::ParseUsers(text) == users, "the users do not survive a round trip");
}

void FuzzSettings(std::string_view input) {
  service::Arguments arguments;
  ReadOrRefuse(
      [&] { cli::AddSettings(input, service::FindRequest("create")->parameters, arguments); });
  Expect(!arguments.Has("BOARD"), "a setting has filled a positional parameter");
}

void FuzzTime(std::string_view input) {
  ReadOrRefuse([&] { static_cast<void>(service::ParseTime("--to", input, Time())); });
}

// Each line is the value of one flag, which its first byte chooses.
void FuzzLiveFlags(std::string_view input) {
  static const std::vector<service::Parameter> flags =
      service::WithLeagueFlags(service::WithLiveFlags({}));
  ReadOrRefuse([&] {
    service::Arguments arguments;
    std::istringstream lines{std::string(input)};
    for (std::string line; std::getline(lines, line) && !line.empty();) {
      arguments.Add(flags[static_cast<unsigned char>(line[0] - 'a') % flags.size()],
                    line.substr(1));
    }
    BoardOptions options;
    service::ReadLiveFlags(arguments, options);
    options.league = service::ReadLeagueFlags(arguments);
    const bool is_usual = options == BoardOptions();
    Expect(is_usual || !service::LiveFlagsText(options).empty(), "its options are not shown");
  });
}

// The first byte chooses the type.
void FuzzArgument(std::string_view input) {
  using service::Type;
  if (input.empty()) return;
  const std::vector<Type> types = {{Type::kCount, 1, 70'000},
                                   {Type::kInteger, -9, 70'000},
                                   {Type::kDuration, 0, INT64_MAX},
                                   {Type::kChoice, 0, 1, {"set", "best"}}};
  const Type& type = types[static_cast<unsigned char>(input[0]) % types.size()];
  service::Arguments arguments;
  ReadOrRefuse([&] { arguments.Add({"N", type, ""}, std::string(input.substr(1))); });
  const int64_t number = *arguments.Get<int64_t>("N");
  Expect(number >= type.min && std::cmp_less_equal(number, type.max), "it is past its limits");
}

}  // namespace

std::vector<Target> ImportTargets() {
  return {{"argument", FuzzArgument, {"065535", "1 -9", "11.5e3", "290 s", "3BEST"}},
          {"cell",
           FuzzCell,
           {"0-$1,500.255", "11.250,50 €", "010½", "080h 05' 09.1234''", "0+ 1'23\"456", "0E"}},
          {"json-rows",
           FuzzJsonRows,
           {R"([{"a":{"b":[1,null,"\n"]},"member":"x","score":1.5}])",
            R"({"rank":1,"position":1,"member":"","score":["1:02"]} {"a":true})"}},
          {"http-input",
           FuzzHttpInput,
           {"/v1/boards/a%2F/members/b/correct\nreason=a+b\n{\"score\":[1,\"2\"]}",
            "/v1/boards/a/top\ncount=3&profiles"}},
          {"users",
           FuzzUsers,
           {"# Staff\r\nana Admin $y$j9T$salt$hash a: \\x20b # ours\nbo reader $6$s$h"}},
          {"settings",
           FuzzSettings,
           {"cap = 5 # most\ndense\n--score 'a b'\r\nid_space=\"x\"\nfeed=off"}},
          {"time", FuzzTime, {"90m ago", "2026-03-01T10:00:00.250Z", "2026-03-01 10:00 +02:00"}},
          {"live-flags",
           FuzzLiveFlags,
           {"bcountry, guild\ncguild:best5:stay\nd7d", "kbronze,gold\nl30\nm5,20%\nngold=3"}},
          {"csv",
           FuzzCsv,
           {"0\xef\xbb\xbfname,points\r\n\"a \"\"b\"\"\nc\", 3\r\nAl \"Ace\" Lee,4",
            "1a;\"1,5\"x\n\n\u00a0b\u00a0;2\r", "2a\t\t\"\"\n"}},
          {"number",
           FuzzNumber,
           {"0-1,234,567.50", "11.234,5", "012,34,567", "0+1.500E-03", "0Infinity", "11:02:27,452",
            "0\u22121\u202f234", "0-9223372036854775808", "00.30000000000000004"}}};
}

}  // namespace ladder::fuzz
