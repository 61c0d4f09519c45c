// histogram.
#include <algorithm>
#include <cmath>
#include <limits>

#include "service/requests/groups.h"

namespace ladder::service {
namespace {

// It holds every int64 exactly.
using Wide = long double;

Wide Widened(Value value) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  if (value.is_int()) return static_cast<Wide>(value.AsInt());
  return std::clamp(value.AsDouble(), -kLargest, kLargest);
}

// The worst score whose first column has this value.
Score WorstWith(Value first, const std::vector<Column>& columns) {
  Score score = first;
  for (std::size_t i = 1; i < columns.size(); ++i) {
    const bool high = columns[i].order == Order::kHighFirst;
    score.Append(columns[i].type == ColumnType::kDouble ? Value(high ? -HUGE_VAL : HUGE_VAL)
                                                        : Value(high ? INT64_MIN : INT64_MAX));
  }
  return score;
}

Reply RunHistogram(const Arguments& arguments, Context& context) {
  // The first and last bars take these tails, so that one wild score does not flatten the rest.
  constexpr double kTailPercent = 0.5;
  const BoardView board = Must(context.View(arguments.Text("BOARD")));
  const std::vector<Column>& columns = board.options().columns;
  const auto at = [&](double percentile) {
    return Must(board.ScoreAtPercentile(percentile)).value_or(0)[0];
  };
  const Wide top = Widened(at(100 - kTailPercent));
  const Wide bottom = Widened(at(kTailPercent));
  const uint64_t bars = Must(board.Size()) > 0 ? arguments.Get<uint64_t>("N").value_or(20) : 0;
  std::vector<Row> rows;
  std::optional<Value> previous;
  uint64_t counted = 0;
  for (uint64_t bar = 1; bar <= bars; ++bar) {
    const Wide edge = top + (bottom - top) * static_cast<Wide>(bar) / static_cast<Wide>(bars);
    Value worst = columns[0].type == ColumnType::kDouble ? Value(static_cast<double>(edge))
                                                         : Value(std::llround(edge));
    if (bar == bars) worst = at(0);
    if (worst == previous) continue;
    const uint64_t reaching = Must(board.CountInRange({.worst = WorstWith(worst, columns)}));
    rows.push_back({ScoreDatum(columns, worst), std::max(reaching, counted) - counted});
    counted = std::max(reaching, counted);
    previous = worst;
  }
  return {TableOf({"down_to", "count"}, std::move(rows))};
}

}  // namespace

std::vector<Request> HistogramRequests() {
  return {{"histogram",
           Role::kReader,
           Access::kRead,
           "Count the members in even ranges of the first column, best first",
           {"ladder histogram scores.db arena 10"},
           {BoardParameter(), {"N", {Type::kCount, 1, 1000}, "The most ranges (default: 20)"}},
           RunHistogram}};
}

}  // namespace ladder::service
