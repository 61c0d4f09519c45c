#include "resp/service_reply.h"

#include <algorithm>

namespace ladder::resp {
namespace {

using service::Datum;
using service::Row;

void WriteDatum(const Datum& datum, Replies& replies);

uint64_t CountPresent(const Row& row) {
  return row.size() - std::ranges::count(row, Datum::kAbsent, &Datum::kind);
}

void WriteFields(const std::vector<std::string>& names, const Row& row, Replies& replies) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i].kind == Datum::kAbsent) continue;
    replies.Bulk(names[i]);
    WriteDatum(row[i], replies);
  }
  replies.RequireRoom();
}

void WriteDatum(const Datum& datum, Replies& replies) {
  switch (datum.kind) {
    case Datum::kAbsent:
    case Datum::kNull:
      return replies.Null();
    case Datum::kFlag:
    case Datum::kInteger:
      return replies.Integer(datum.integer);
    case Datum::kNumber:
    case Datum::kText:
    case Datum::kScore:
      return replies.Bulk(datum.text);
    case Datum::kList:
      replies.Array(datum.items.size());
      for (const Datum& item : datum.items) WriteDatum(item, replies);
      return;
    case Datum::kRecord:
      replies.Map(CountPresent(datum.items));
      return WriteFields(datum.names, datum.items, replies);
  }
}

void WriteStanding(const service::Standings& standings, const Standing& row, const Row& extra,
                   Replies& replies) {
  const auto write_number = [&](std::string_view name, uint64_t number) {
    replies.Bulk(name);
    replies.Integer(static_cast<int64_t>(number));
  };
  const Row live = service::LiveFields(standings.board.options(), row);
  replies.Map(5 + (row.dense ? 1 : 0) + CountPresent(extra) + CountPresent(live) +
              (row.metadata.empty() ? 0 : 1));
  replies.Bulk("member");
  row.anonymous ? replies.Null() : replies.Bulk(row.member);
  replies.Bulks({"score", standings.board.FormatScore(row.score)});
  write_number("rank", row.rank);
  write_number("position", row.position);
  write_number("total", row.total);
  if (row.dense) write_number("dense", *row.dense);
  WriteFields(standings.extra_names, extra, replies);
  WriteFields(service::LiveFieldNames(), live, replies);
  if (!row.metadata.empty()) replies.Bulks({"metadata", row.metadata});
  replies.RequireRoom();
}

}  // namespace

void WriteServiceReply(const service::Reply& reply, Replies& replies) {
  const std::size_t start = replies.mark();
  uint64_t count = 0;
  if (const auto* table = std::get_if<service::Table>(&reply.value)) {
    table->for_each([&](const Row& row) {
      replies.Map(CountPresent(row));
      WriteFields(table->headings, row, replies);
      ++count;
      return true;
    });
    replies.ArrayAt(start, count);
  } else if (const auto* standings = std::get_if<service::Standings>(&reply.value)) {
    standings->for_each([&](const Standing& row, const Row& extra) {
      WriteStanding(*standings, row, extra, replies);
      ++count;
      return true;
    });
    if (!standings->single) replies.ArrayAt(start, count);
  } else {
    WriteDatum(std::get<Datum>(reply.value), replies);
  }
}

}  // namespace ladder::resp
