#include "cli/print.h"

#include "cli/inspection.h"
#include "cli/standings.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

// One row for the ban, for each entry, for each vote, and so on.
void PrintDescription(std::ostream& out, Format format, const Datum& report) {
  std::vector<std::string> headings = {"kind", "board", "score", "rank", "for", "metadata"};
  // `score` is text, so JSON also gets the score as other commands give it.
  if (format == Format::kJson) headings.emplace_back("value");
  RowWriter rows(out, format, headings);
  const auto add = [&](service::Row row) {
    row.resize(headings.size());
    rows.Add(row);
  };
  const Datum none;
  if (report["hidden"].integer != 0) add({"ban", none, none, none, none, none});
  for (const Datum& entry : report["entries"].items) {
    if (entry["score"].kind == Datum::kNull) continue;
    const bool ranked = entry["rank"].kind != Datum::kNull;
    add({ranked ? "entry" : "hidden entry", entry["board"], entry["score"],
         ranked ? entry["rank"] : none, none, service::UnlessEmpty(entry["metadata"].text),
         entry["value"]});
  }
  for (const Datum& vote : report["votes"].items) {
    add({vote["counted"].integer != 0 ? "vote" : "uncounted vote", vote["board"],
         vote["weight"].ToText(), none, service::UnlessEmpty(vote["member"].text), none,
         vote["weight"]});
  }
  for (const Datum& group : report["groups"].items) {
    add({"group", none, none, none, group["grouping"], group["group"]});
  }
  if (report["profile"].kind != Datum::kAbsent)
    add({"profile", none, none, none, none, report["profile"]});
  for (const Datum& board : report["remembered_by"].items)
    add({"remembered", board, none, none, none, none});
  if (report["feed_events"].kind != Datum::kAbsent)
    add({"feed events", none, none, none, none, report["feed_events"].ToText()});
  rows.Finish();
}

// The lines of a record's lists, each with its label. Returns whether it has any list.
bool PrintLists(std::ostream& out, Format format, const Datum& record) {
  RowWriter csv(out, Format::kCsv, {"kind", "text"});
  bool any = false;
  for (const std::string& name : record.names) {
    if (record[name].kind != Datum::kList) continue;
    any = true;
    const std::string label = name == "problems" ? "problem" : name;
    for (const Datum& line : record[name].items) {
      if (format == Format::kCsv) csv.Add({label, line});
      if (format == Format::kTable) out << label << ": " << Printable(line.text) << '\n';
    }
  }
  if (any && format == Format::kCsv) csv.Finish();
  return any;
}

}  // namespace

void PrintReply(std::ostream& out, Format format, const Request& request,
                const service::Reply& reply) {
  if (const auto* standings = std::get_if<service::Standings>(&reply.value)) {
    return PrintStandings(out, format, *standings);
  }
  if (reply.flat && format != Format::kJson) return PrintStandings(out, format, *reply.flat);
  if (const auto* table = std::get_if<service::Table>(&reply.value)) {
    RowWriter writer(out, format, table->headings);
    table->for_each([&](const service::Row& row) { return writer.Add(row); });
    return writer.Finish();
  }
  const auto& record = std::get<Datum>(reply.value);
  if (record.kind == Datum::kAbsent) return;
  if (request.name == "describe") {
    if (reply.verdict == Exit::kDone) PrintDescription(out, format, record);
  } else if (request.name == "inspect" && format == Format::kTable) {
    PrintInspection(out, record);
  } else if (reply.summary.empty() || !PrintLists(out, format, record) || format != Format::kCsv) {
    WriteOutcome(out, format, reply.summary, record);
  }
}

}  // namespace ladder::cli
