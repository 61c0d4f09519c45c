#include "service/reply.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "service/text.h"

namespace ladder::service {

const Datum& Datum::operator[](std::string_view name) const {
  static const Datum absent;
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? absent : items[found - names.begin()];
}

std::string Datum::ToText() const {
  if (kind == kFlag) return integer != 0 ? "true" : "false";
  if (kind == kInteger) return std::to_string(integer);
  if (kind != kList) return text;
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const Datum& item : items) parts.push_back(item.ToText());
  return Join(parts, " ");
}

Datum Record(std::vector<std::string> names, Row values) {
  Datum record(Datum::kRecord);
  record.names = std::move(names);
  record.items = std::move(values);
  return record;
}

Datum Record(std::initializer_list<std::pair<std::string, Datum>> fields) {
  Datum record(Datum::kRecord);
  for (const auto& [name, value] : fields) {
    record.names.push_back(name);
    record.items.push_back(value);
  }
  return record;
}

Datum ScoreDatum(const std::vector<Column>& columns, const Score& score) {
  Datum datum(score.size() == 0 ? Datum::kNull : Datum::kScore);
  for (std::size_t i = 0; i < score.size(); ++i) {
    const bool number = columns[i].type != ColumnType::kTime && std::isfinite(score[i].AsDouble());
    datum.items.emplace_back(number ? Datum::kNumber : Datum::kText,
                             FormatValue(columns[i], score[i]));
    datum.text.append(i > 0 ? "," : "").append(datum.items.back().text);
  }
  return datum;
}

const std::vector<std::string>& LiveFieldNames() {
  // Never destroyed, because a server may still run while the process exits.
  static const auto* const kNames = new std::vector<std::string>{
      "division", "cohort", "place", "zone", "previous_rank", "profile"};
  return *kNames;
}

Row LiveFields(const BoardOptions& board, const Standing& row) {
  if (!row.seat && !row.previous_rank && row.profile.empty()) return {};
  constexpr std::array kZones = {"stay", "promote", "demote"};
  Row fields(4);
  if (const std::optional<Seat>& seat = row.seat) {
    fields = {board.league.divisions.at(seat->division).name, seat->cohort, seat->place,
              kZones.at(static_cast<std::size_t>(seat->zone))};
  }
  fields.push_back(row.previous_rank ? *row.previous_rank : Datum());
  fields.push_back(UnlessEmpty(row.profile));
  return fields;
}

Datum StandingRecord(const BoardOptions& board, const Standing& row) {
  Datum record = Record({{"member", row.anonymous ? Datum(Datum::kNull) : row.member},
                         {"score", ScoreDatum(board.columns, row.score)},
                         {"rank", row.rank},
                         {"position", row.position},
                         {"total", row.total},
                         {"dense", row.dense ? *row.dense : Datum()},
                         {"metadata", UnlessEmpty(row.metadata)}});
  const Row live = LiveFields(board, row);
  for (std::size_t i = 0; i < live.size(); ++i) {
    record.names.push_back(LiveFieldNames()[i]);
    record.items.push_back(live[i]);
  }
  return record;
}

Table TableOf(std::vector<std::string> headings, std::vector<Row> rows) {
  return {std::move(headings), [rows = std::move(rows)](const Table::Visit& visit) {
            for (const Row& row : rows) visit(row);
          }};
}

}  // namespace ladder::service
