#include "http/output.h"

#include <algorithm>

#include "service/json.h"

namespace ladder::http {
namespace {

using service::Datum;

int StatusOf(Code code) {
  switch (code) {
    case Code::kInvalidArgument:
      return 400;
    case Code::kNotFound:
      return 404;
    case Code::kConflict:
      return 409;
    case Code::kRequestReused:
      return 422;
    case Code::kBusy:
    case Code::kNotInMemory:
    case Code::kCancelled:
    case Code::kUnavailable:
      return 503;
    case Code::kOk:
    case Code::kIoError:
    case Code::kOutcomeUnknown:
    case Code::kDamaged:
    case Code::kNewerFormat:
      break;
  }
  return 500;
}

Datum WholeStanding(const service::Standings& standings, const Standing& row,
                    const service::Row& extra) {
  Datum record = service::StandingRecord(standings.board.options(), row);
  for (std::size_t i = 0; i < extra.size(); ++i) {
    record.names.push_back(standings.extra_names[i]);
    record.items.push_back(extra[i]);
  }
  return record;
}

}  // namespace

std::string JsonText(const Datum& datum) { return Json(datum, service::Scores::kAsStrings); }

std::string ReplyJson(const service::Reply& reply, std::size_t most_bytes) {
  std::string json;
  const auto add = [&](const Datum& record) {
    json.append(json.empty() ? "" : ",").append(JsonText(record));
    if (json.size() <= most_bytes) return true;
    service::FailInvalid("a reply holds at most " + std::to_string(most_bytes) +
                         " bytes; ask for fewer rows");
  };
  bool is_list = true;
  if (const auto* table = std::get_if<service::Table>(&reply.value)) {
    table->for_each([&](const service::Row& row) { return add(Record(table->headings, row)); });
  } else if (const auto* standings = std::get_if<service::Standings>(&reply.value)) {
    standings->for_each([&](const Standing& row, const service::Row& extra) {
      return add(WholeStanding(*standings, row, extra));
    });
    is_list = !standings->single;
  } else {
    add(std::get<Datum>(reply.value));
    is_list = false;
  }
  if (is_list) json = R"({"rows":[)" + json + "]}";
  if (json.empty()) json = "{}";
  if (reply.notes.empty()) return json;
  json.pop_back();
  return json + (json.size() > 1 ? "," : "") + R"("notes":)" +
         JsonText(service::List(reply.notes, service::JsonMessage)) + '}';
}

Rejection RejectionOf(const service::Failure& failure) {
  const Status& status = failure.status;
  if (failure.denied) return {403, "forbidden", status.message()};
  std::string code(status.code() == Code::kIoError ? "io error" : CodeName(status.code()));
  std::ranges::replace(code, ' ', '_');
  return {StatusOf(status.code()), code, status.message()};
}

Response ResponseOf(const Rejection& rejection) {
  const Datum error = service::Record(
      {{"code", rejection.code}, {"message", service::JsonMessage(rejection.message)}});
  return {.status = rejection.status,
          .body = JsonText(service::Record({{"error", error}})),
          .headers = rejection.headers};
}

}  // namespace ladder::http
