#include "http/pages.h"

#include <console_files.h>

#include "http/output.h"
#include "http/routes.h"
#include "service/json.h"
#include "service/public_boards.h"
#include "service/text.h"
#include "supervisor/figures.h"

namespace ladder::http {
namespace {

using service::Datum, service::List, service::Must, service::Record;

template <std::size_t kSize>
Response FileOf(const char (&bytes)[kSize], const char* type) {
  if (kSize == 1) {
    return {404, "This build of Ladder has no console: it was made without Node.js.\n",
            "text/plain; charset=utf-8"};
  }
  return {200, std::string(bytes, kSize - 1), type,
          "Content-Security-Policy: default-src 'self'; img-src 'self' data:; base-uri 'none'; "
          "form-action 'none'; frame-ancestors 'none'\r\nReferrer-Policy: no-referrer\r\n"};
}

Datum MessageOf(const Status& status) {
  return status.ok() ? Datum() : service::JsonMessage(status.message());
}

Datum Decimal(double number) { return {Datum::kNumber, supervisor::DecimalText(number, 1)}; }

}  // namespace

std::optional<Response> ConsoleFile(std::string_view path) {
  if (path == "/") return FileOf(LADDER_INDEX_HTML, "text/html; charset=utf-8");
  if (path == "/console.js") return FileOf(LADDER_CONSOLE_JS, "text/javascript; charset=utf-8");
  if (path == "/console.css") return FileOf(LADDER_CONSOLE_CSS, "text/css; charset=utf-8");
  return std::nullopt;
}

std::string SessionJson(const service::User& user, bool is_anonymous) {
  std::vector<std::string> requests;
  for (const Route& route : AllRoutes()) {
    if (!route.streams && MayEver(user, *route.request)) requests.push_back(route.request->name);
  }
  return JsonText(Record({{"user", user.name},
                          {"role", RoleWord(user.role)},
                          {"prefixes", List(user.prefixes)},
                          {"anonymous", is_anonymous},
                          {"requests", List(requests)}}));
}

std::string StatusJson(supervisor::Core& core) {
  Datum figures(Datum::kRecord);
  for (supervisor::Figure& figure : Figures(core, true)) {
    figures.names.emplace_back(figure.name);
    figures.items.emplace_back(Datum::kNumber, std::move(figure.value));
  }
  const auto sample_record = [](const supervisor::Sample& sample) {
    return Record({{"time_ms", sample.end.time_since_epoch().count()},
                   {"requests", Decimal(sample.requests_per_second)},
                   {"failures", Decimal(sample.failures_per_second)},
                   {"commits", Decimal(sample.commits_per_second)},
                   {"p50_us", Decimal(sample.median_microseconds)},
                   {"p99_us", Decimal(sample.p99_microseconds)}});
  };
  const Status last_error = core.store.Health().last_background_error;
  return JsonText(Record({{"version", std::string(Version())},
                          {"not_ready", MessageOf(core.Ready())},
                          {"last_background_error", MessageOf(last_error)},
                          {"figures", figures},
                          {"samples", List(core.samples(), sample_record)}}));
}

std::string PublicTopJson(const Store& store, const std::string& name) {
  const uint64_t rows = service::PublicRows(store, name);
  // The same for a board that does not exist, so that names cannot be guessed.
  if (rows == 0)
    throw service::Failure{{Code::kNotFound, "there is no public board " + service::Quote(name)}};
  const BoardView board =
      Must(service::OpenBoardOrSeason(store, name)).WithoutMetadata().WithProfiles();
  const auto row_record = [&](const Standing& row) {
    return Record({{"rank", row.rank},
                   {"previous_rank", row.previous_rank ? *row.previous_rank : Datum()},
                   {"score", service::ScoreDatum(board.options().columns, row.score)},
                   {"profile", service::UnlessEmpty(row.profile)},
                   {"member", row.profile.empty() ? row.member : Datum()}});
  };
  return JsonText(Record({{"rows", List(Must(board.Top(rows)), row_record)}}));
}

}  // namespace ladder::http
