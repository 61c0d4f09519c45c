#include "service/feed_table.h"

#include <array>
#include <map>

#include "service/schedule_flags.h"

namespace ladder::service {
namespace {

class EventRows {
 public:
  explicit EventRows(Store store) : store_(std::move(store)) {}

  static std::vector<std::string> Headings() {
    return {"position", "kind",         "time",         "commit",    "board",
            "member",   "cause",        "old_score",    "new_score", "old_rank",
            "new_rank", "old_position", "new_position", "overtaken", "missed"};
  }
  Row Of(const FeedEvent& event) {
    constexpr std::array kKinds = {"entry", "created", "dropped"};
    Row row = {event.position, kKinds.at(static_cast<std::size_t>(event.kind)),
               ExactTimeText(event.time), event.commit, event.board};
    if (event.kind == FeedEvent::Kind::kEntry) {
      row.push_back(event.member ? *event.member : Datum());
      row.emplace_back(CauseWord(event.cause));
      for (const auto& side : {event.before, event.after})
        row.push_back(side ? ScoreOf(event.board, side->score) : Datum());
      for (const auto& side : {event.before, event.after})
        row.push_back(side ? side->rank : Datum());
      for (const auto& side : {event.before, event.after})
        row.push_back(side ? side->position : Datum());
      row.push_back(event.overtaken.empty() ? Datum() : List(event.overtaken));
    }
    row.resize(Headings().size());
    return row;
  }

 private:
  // In raw units, if its board has gone.
  Datum ScoreOf(const std::string& name, const Score& score) {
    const auto [known, is_new] = columns_.try_emplace(name);
    if (is_new) {
      const Result<Board> board = store_.OpenBoard(name);
      if (board.ok()) known->second = board->options().columns;
    }
    std::vector<Column> columns = known->second;
    columns.resize(score.size());
    for (std::size_t i = 0; i < score.size(); ++i) {
      if (score[i].is_double() == (columns[i].type == ColumnType::kDouble)) continue;
      columns[i] = {.type = score[i].is_double() ? ColumnType::kDouble : ColumnType::kInt64};
    }
    return ScoreDatum(columns, score);
  }

  const Store store_;
  std::map<std::string, std::vector<Column>> columns_;
};

}  // namespace

std::string CauseWord(Cause cause) {
  constexpr std::array kWords = {"write",   "removal", "cap",  "visibility",
                                 "erasure", "vote",    "time", "revert"};
  return kWords.at(static_cast<std::size_t>(cause));
}

Table FeedTable(const Store& store, const FeedPage& page, uint64_t after) {
  std::vector<Row> rows;
  if (page.missed > 0) {
    rows.push_back({after + page.missed, "missed"});
    rows[0].resize(EventRows::Headings().size());
    rows[0].back() = page.missed;
  }
  EventRows events(store);
  for (const FeedEvent& event : page.events) rows.push_back(events.Of(event));
  return TableOf(EventRows::Headings(), std::move(rows));
}

}  // namespace ladder::service
