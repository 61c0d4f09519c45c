#include "cli/inspection.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "cli/board_flags.h"
#include "cli/output.h"
#include "cli/standings.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

using std::to_string;

std::string Percent(double share) { return to_string(std::lround(share * 100)) + '%'; }

void WriteSummaries(std::ostream& out, const std::vector<BoardSummary>& boards) {
  RowWriter writer(out, Format::kTable, {{"board"}, {"size", Field::kLiteral}, {"options"}});
  for (const BoardSummary& board : boards) {
    const BoardOptions& options = board.options;
    std::string flags;
    for (const Column& column : options.columns) flags += "--score " + SpecText(column) + ' ';
    flags += "--op " + OpWord(options.op) + " --ties " + TiesWord(options.ties);
    if (options.dense) flags += " --dense";
    if (const std::string more = RareOptionsText(board); !more.empty()) flags += ' ' + more;
    writer.Add({board.name, to_string(board.size), flags});
  }
  writer.Finish();
}

void WriteKeyRanges(std::ostream& out, const std::vector<KeyRangeSize>& ranges) {
  RowWriter writer(out << '\n', Format::kTable,
                   {{"key range"}, {"keys", Field::kLiteral}, {"bytes", Field::kLiteral}});
  for (const auto& [name, keys, bytes] : ranges) {
    writer.Add({name, to_string(keys), to_string(bytes)});
  }
  writer.Finish();
}

std::string SpanText(const std::string& from, const std::string& to) {
  return from == to ? from : from + " to " + to;
}

std::string JoinValues(const BoardOptions& board, const Score& score,
                       std::string (*format)(const Column&, Value)) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < score.size(); ++i)
    values.push_back(format(board.columns[i], score[i]));
  return Join(values, ",");
}

std::string RangeText(const BoardOptions& board, const CountedRange& range) {
  if (range.count == 0) return "empty";
  return SpanText(JoinValues(board, range.best, FormatValue),
                  JoinValues(board, range.worst, FormatValue)) +
         ": " + Counted(range.count, "member") + " from position " +
         to_string(range.first_position);
}

void DrawTree(std::ostream& out, const BoardReport& report) {
  const std::vector<CountedRange>& ranges = report.top_levels;
  std::string stems;  // Four characters for each level above the line in hand.
  for (auto range = ranges.begin(); range != ranges.end(); ++range) {
    if (range->depth > 0) {
      const auto next = std::find_if(range + 1, ranges.end(), [&](const CountedRange& later) {
        return later.depth <= range->depth;
      });
      const bool has_sibling = next != ranges.end() && next->depth == range->depth;
      stems.resize(4 * static_cast<std::size_t>(range->depth - 1));
      out << stems << (has_sibling ? "|-- " : "`-- ");
      stems += has_sibling ? "|   " : "    ";
    }
    out << RangeText(report.board.options, *range) << '\n';
  }
}

void DrawHistogram(std::ostream& out, const Column& column, const std::vector<HistogramBar>& bars) {
  constexpr uint64_t kLongestBar = 40;
  const uint64_t most =
      std::max<uint64_t>(1, std::ranges::max(bars, {}, &HistogramBar::count).count);
  RowWriter writer(out, Format::kTable,
                   {{column.name, Field::kLiteral}, {"members", Field::kLiteral}, {"share"}});
  for (const auto& [low, high, count] : bars) {
    std::vector<std::string> cells = {SpanText(FormatValue(column, low), FormatValue(column, high)),
                                      to_string(count)};
    if (count > 0) cells.emplace_back((count * kLongestBar + most - 1) / most, '#');
    writer.Add(std::move(cells));
  }
  writer.Finish();
}

// The values are JSON already.
std::string JsonObject(const std::vector<std::pair<std::string, std::string>>& members) {
  std::vector<std::string> parts;
  parts.reserve(members.size());
  for (const auto& [name, value] : members) parts.push_back(JsonString(name) + ':' + value);
  return '{' + Join(parts, ",") + '}';
}

template <typename Item, typename ToJson>
std::string JsonArray(const std::vector<Item>& items, const ToJson& to_json) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const Item& item : items) parts.push_back(to_json(item));
  return '[' + Join(parts, ",") + ']';
}

// An empty range has no score.
std::string EdgeJson(const BoardOptions& board, const Score& score) {
  if (score.size() == 0) return "null";
  const std::string values = JoinValues(board, score, ValueJson);
  return score.size() == 1 ? values : '[' + values + ']';
}

std::string KeyRangeJson(const KeyRangeSize& range) {
  return JsonObject({{"name", JsonString(range.name)},
                     {"keys", to_string(range.keys)},
                     {"bytes", to_string(range.bytes)}});
}

std::string PositionJson(const LogPosition& position) {
  return JsonObject({{"log", JsonString(position.log)},
                     {"sequence", to_string(position.sequence)},
                     {"partial", position.partial ? "true" : "false"}});
}

std::string SummaryJson(const BoardSummary& board) {
  const auto spec = [](const Column& column) { return JsonString(SpecText(column)); };
  return JsonObject({{"name", JsonString(board.name)},
                     {"size", to_string(board.size)},
                     {"op", JsonString(OpWord(board.options.op))},
                     {"ties", JsonString(TiesWord(board.options.ties))},
                     {"dense", board.options.dense ? "true" : "false"},
                     {"columns", JsonArray(board.options.columns, spec)}});
}

}  // namespace

void WriteInspection(std::ostream& out, const StoreInspection& report) {
  out << "Format version " << report.format_version << ", " << Counted(report.file_bytes, "byte")
      << " in files, last commit " << report.last_commit
      << ".\nJournal backlog: " << Counted(report.journal_commits, "commit") << ", "
      << Counted(report.journal_bytes, "byte") << ".\nDigest " << report.digest;
  if (const std::optional<LogPosition>& position = report.position) {
    out << (position->partial ? " part of the way past" : " at") << " position "
        << position->sequence << ".\nA replica of the log " << Printable(position->log);
  }
  out << ".\n";
  WriteKeyRanges(out, report.key_ranges);
  WriteSummaries(out << '\n', report.boards);
}

void WriteInspection(std::ostream& out, const BoardReport& report) {
  WriteSummaries(out, {report.board});
  WriteKeyRanges(out, report.key_ranges);
  if (report.histogram.empty()) return;
  out << "\nCount tree: depth " << report.depth << ", " << Counted(report.nodes, "node") << " ("
      << Percent(report.node_fill) << " full), " << Counted(report.segments, "segment") << " ("
      << Percent(report.segment_fill) << " full).\n";
  DrawTree(out, report);
  DrawHistogram(out << '\n', report.board.options.columns[0], report.histogram);
}

std::string InspectionJson(const StoreInspection& report) {
  return JsonObject({{"format_version", to_string(report.format_version)},
                     {"file_bytes", to_string(report.file_bytes)},
                     {"last_commit", to_string(report.last_commit)},
                     {"journal_commits", to_string(report.journal_commits)},
                     {"journal_bytes", to_string(report.journal_bytes)},
                     {"digest", JsonString(report.digest)},
                     {"position", report.position ? PositionJson(*report.position) : "null"},
                     {"key_ranges", JsonArray(report.key_ranges, KeyRangeJson)},
                     {"boards", JsonArray(report.boards, SummaryJson)}});
}

std::string InspectionJson(const BoardReport& report) {
  const BoardOptions& board = report.board.options;
  const auto range_json = [&](const CountedRange& range) {
    return JsonObject({{"depth", to_string(range.depth)},
                       {"first_position", to_string(range.first_position)},
                       {"count", to_string(range.count)},
                       {"best", EdgeJson(board, range.best)},
                       {"worst", EdgeJson(board, range.worst)}});
  };
  const auto bar_json = [&](const HistogramBar& bar) {
    return JsonObject({{"low", ValueJson(board.columns[0], bar.low)},
                       {"high", ValueJson(board.columns[0], bar.high)},
                       {"count", to_string(bar.count)}});
  };
  const Column share{.type = ColumnType::kDouble};
  return JsonObject({{"board", SummaryJson(report.board)},
                     {"key_ranges", JsonArray(report.key_ranges, KeyRangeJson)},
                     {"depth", to_string(report.depth)},
                     {"nodes", to_string(report.nodes)},
                     {"segments", to_string(report.segments)},
                     {"node_fill", FormatValue(share, report.node_fill)},
                     {"segment_fill", FormatValue(share, report.segment_fill)},
                     {"top_levels", JsonArray(report.top_levels, range_json)},
                     {"histogram", JsonArray(report.histogram, bar_json)}});
}

}  // namespace ladder::cli
