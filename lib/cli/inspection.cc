#include "cli/inspection.h"

#include <algorithm>
#include <cmath>

#include "cli/output.h"
#include "cli/text.h"
#include "service/number.h"

namespace ladder::cli {
namespace {

using service::Datum;

std::string Percent(const Datum& share) {
  return std::to_string(std::lround(service::ParseNumber<double>(share.text).value_or(0) * 100)) +
         '%';
}

void PrintBoards(std::ostream& out, const std::vector<Datum>& boards) {
  RowWriter writer(out, Format::kTable, {"board", "size", "options"});
  for (const Datum& board : boards) {
    std::string flags;
    for (const Datum& column : board["columns"].items) flags += "--score " + column.text + ' ';
    flags += "--op " + board["op"].text + " --ties " + board["ties"].text;
    if (board["dense"].integer != 0) flags += " --dense";
    if (!board["more"].text.empty()) flags += ' ' + board["more"].text;
    writer.Add({board["name"], board["size"], flags});
  }
  writer.Finish();
}

void PrintKeyRanges(std::ostream& out, const Datum& ranges) {
  RowWriter writer(out << '\n', Format::kTable, {"key range", "keys", "bytes"});
  for (const Datum& range : ranges.items) writer.Add(range.items);
  writer.Finish();
}

std::string SpanText(const Datum& from, const Datum& to) {
  return from.text == to.text ? from.text : from.text + " to " + to.text;
}

std::string RangeText(const Datum& range) {
  if (range["count"].integer == 0) return "empty";
  return SpanText(range["best"], range["worst"]) + ": " +
         Counted(range["count"].integer, "member") + " from position " +
         range["first_position"].ToText();
}

void DrawTree(std::ostream& out, const std::vector<Datum>& ranges) {
  std::string stems;  // Four characters for each level above the current line.
  for (auto range = ranges.begin(); range != ranges.end(); ++range) {
    if (const int64_t depth = (*range)["depth"].integer; depth > 0) {
      const auto next = std::find_if(range + 1, ranges.end(), [&](const Datum& later) {
        return later["depth"].integer <= depth;
      });
      const bool has_sibling = next != ranges.end() && (*next)["depth"].integer == depth;
      stems.resize(4 * static_cast<std::size_t>(depth - 1));
      out << stems << (has_sibling ? "|-- " : "`-- ");
      stems += has_sibling ? "|   " : "    ";
    }
    out << RangeText(*range) << '\n';
  }
}

// `spec` is the column's NAME:ORDER:TYPE.
void DrawHistogram(std::ostream& out, const std::string& spec, const std::vector<Datum>& bars) {
  constexpr int64_t kLongestBar = 40;
  int64_t most = 1;
  for (const Datum& bar : bars) most = std::max(most, bar["count"].integer);
  const std::string name = spec.substr(0, spec.rfind(':', spec.rfind(':') - 1));
  RowWriter writer(out, Format::kTable, {name, "members", "share"});
  for (const Datum& bar : bars) {
    const int64_t length = (bar["count"].integer * kLongestBar + most - 1) / most;
    writer.Add({Datum(Datum::kNumber, SpanText(bar["low"], bar["high"])), bar["count"],
                service::UnlessEmpty(std::string(length, '#'))});
  }
  writer.Finish();
}

void PrintStoreReport(std::ostream& out, const Datum& report) {
  out << "Format version " << report["format_version"].integer << ", "
      << Counted(report["file_bytes"].integer, "byte") << " in files, last commit "
      << report["last_commit"].integer
      << ".\nJournal backlog: " << Counted(report["journal_commits"].integer, "commit") << ", "
      << Counted(report["journal_bytes"].integer, "byte") << ".\nDigest " << report["digest"].text;
  if (const Datum& position = report["position"]; position.kind != Datum::kNull) {
    out << (position["partial"].integer != 0 ? " part of the way past" : " at") << " position "
        << position["sequence"].integer << ".\nA replica of the log "
        << Printable(position["log"].text);
  }
  PrintKeyRanges(out << ".\n", report["key_ranges"]);
  PrintBoards(out << '\n', report["boards"].items);
}

}  // namespace

void PrintInspection(std::ostream& out, const Datum& report) {
  if (report["board"].kind == Datum::kAbsent) return PrintStoreReport(out, report);
  PrintBoards(out, {report["board"]});
  PrintKeyRanges(out, report["key_ranges"]);
  if (report["histogram"].items.empty()) return;
  out << "\nCount tree: depth " << report["depth"].integer << ", "
      << Counted(report["nodes"].integer, "node") << " (" << Percent(report["node_fill"])
      << " full), " << Counted(report["segments"].integer, "segment") << " ("
      << Percent(report["segment_fill"]) << " full).\n";
  DrawTree(out, report["top_levels"].items);
  DrawHistogram(out << '\n', report["board"]["columns"].items[0].text, report["histogram"].items);
}

}  // namespace ladder::cli
