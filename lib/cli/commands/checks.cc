// verify, repair, inspect and detach.
#include <string>
#include <vector>

#include "cli/admin/client.h"
#include "cli/commands/commands.h"
#include "cli/inspection.h"
#include "cli/session.h"
#include "cli/text.h"
#include "ladder/maintenance.h"

namespace ladder::cli {
namespace {

struct ReportList {
  std::string name;   // In JSON.
  std::string label;  // Before each of its lines elsewhere.
  const std::vector<std::string>& lines;
};

// `fields` and `cells` are the figures that JSON gives in place of the sentence.
void WriteReport(Session& session, const std::vector<ReportList>& lists,
                 const std::string& sentence, std::vector<Field> fields,
                 std::vector<std::string> cells) {
  if (session.format() == Format::kCsv) {
    RowWriter writer(session.out(), Format::kCsv, {{"kind"}, {"text"}});
    for (const ReportList& list : lists) {
      for (const std::string& line : list.lines) writer.Add({list.label, line});
    }
    return writer.Finish();
  }
  for (const ReportList& list : lists) {
    std::vector<std::string> strings;
    for (const std::string& line : list.lines) {
      if (session.format() == Format::kTable) {
        session.out() << list.label << ": " << Printable(line) << '\n';
      }
      strings.push_back(JsonString(line));
    }
    fields.push_back({list.name, Field::kLiteral});
    cells.push_back('[' + Join(strings, ",") + ']');
  }
  WriteOutcome(session.out(), session.format(), sentence, std::move(fields), std::move(cells));
}

Result<Exit> RunVerify(const Arguments& arguments, Session& session) {
  const std::optional<Store>& store = session.environment().open_store;
  const ProgressFunction progress = session.progress_function();
  const Result<VerifyReport> report =
      store ? Verify(*store, progress)
            : Verify(arguments.Text("STORE"), session.store_options(), progress);
  if (!report.ok()) return ExplainIfHeld(report.status(), arguments.Text("STORE"));
  if (Status status = session.Close(); !status.ok()) return status;

  const bool sound = report->problems.empty();
  WriteReport(
      session, {{"problems", "problem", report->problems}},
      sound ? "The store is sound: " + Counted(report->boards, "board") + ", " +
                  Counted(report->members, "member") + '.'
            : "The store is damaged. Copy its folder, then run `ladder repair`.",
      {{"sound", Field::kLiteral}, {"boards", Field::kLiteral}, {"members", Field::kLiteral}},
      {sound ? "true" : "false", std::to_string(report->boards), std::to_string(report->members)});
  return sound ? Exit::kDone : Exit::kNo;
}

std::string RepairSentence(const RepairReport& report) {
  if (report.problems.empty()) return "The store is sound, and needed no repair.";
  return "Rebuilt " + Counted(report.rebuilt_boards, "board") + ". The store is " +
         (report.remaining.empty() ? "now sound." : "still damaged.");
}

Result<Exit> RunRepair(const Arguments& arguments, Session& session) {
  const std::optional<Store>& store = session.environment().open_store;
  const RepairOptions options{session.store_options().memory_budget_bytes,
                              arguments.Has("--salvage")};
  if (session.environment().refuse_writes) return session.OpenStore(Access::kWrite).status();
  if (store && options.salvage) return Invalid("--salvage needs a store that is not open");
  // So that an interrupted salvage still says what it has dropped.
  session.environment().defer_interrupts();
  const ProgressFunction progress = session.progress_function();
  const Result<RepairReport> report =
      store ? Repair(*store, progress) : Repair(arguments.Text("STORE"), options, progress);
  if (!report.ok()) return ExplainIfHeld(report.status(), arguments.Text("STORE"));
  if (Status status = session.Close(); !status.ok()) return status;

  const bool sound = report->remaining.empty();
  WriteReport(session,
              {{"problems", "problem", report->problems},
               {"dropped", "dropped", report->dropped},
               {"remaining", "remaining", report->remaining}},
              RepairSentence(*report),
              {{"sound", Field::kLiteral}, {"rebuilt_boards", Field::kLiteral}},
              {sound ? "true" : "false", std::to_string(report->rebuilt_boards)});
  return sound ? Exit::kDone : Exit::kFailed;
}

template <typename Report>
Result<Exit> ShowInspection(const Result<Report>& report, Session& session) {
  if (!report.ok()) return report.status();
  if (Status status = session.Close(); !status.ok()) return status;
  if (session.format() == Format::kJson) {
    session.out() << InspectionJson(*report) << '\n';
  } else {
    WriteInspection(session.out(), *report);
  }
  return Exit::kDone;
}

Result<Exit> RunInspect(const Arguments& arguments, Session& session) {
  if (session.format() == Format::kCsv)
    return Invalid("inspect has no CSV form: use table or json");
  const Result<Store> store = session.OpenStore(Access::kRead);
  if (!store.ok()) return store.status();
  const ProgressFunction progress = session.progress_function();
  if (arguments.Has("BOARD")) {
    return ShowInspection(InspectBoard(*store, arguments.Id("BOARD"), progress), session);
  }
  const Result<StoreReport> sizes = Inspect(*store, progress);
  if (!sizes.ok()) return sizes.status();
  const Result<StoreDigest> digest = Digest(*store, progress);
  if (!digest.ok()) return digest.status();
  return ShowInspection(Result(StoreInspection{*sizes, *digest}), session);
}

Result<Exit> RunDetach(const Arguments& arguments, Session& session) {
  if (Status status = Detach(arguments.Text("STORE"), session.store_options()); !status.ok()) {
    return ExplainIfHeld(status, arguments.Text("STORE"));
  }
  WriteOutcome(session.out(), session.format(), "The store is no longer a replica.",
               {{"detached", Field::kLiteral}}, {"true"});
  return Exit::kDone;
}

}  // namespace

std::vector<Command> CheckCommands() {
  return {
      {"inspect",
       "Show a store's sizes and digest, or a board's count tree and scores",
       {"ladder inspect scores.db", "ladder inspect scores.db arena"},
       {{"BOARD", "The board to look into", Count::kOptional}},
       RunInspect},
      {"verify",
       "Check everything in a store; exits with 1 if it is damaged",
       {"ladder verify scores.db"},
       {},
       RunVerify},
      {"repair",
       "Rebuild damaged order and counts from the members",
       {"ladder repair scores.db", "ladder repair scores.db --salvage"},
       {{"--salvage", "Also drop what cannot be read, such as a damaged journal, and list it",
         Count::kOptional}},
       RunRepair},
      {.name = "detach",
       .summary = "Turn a replica that is not running into an ordinary store, for good",
       .examples = {"ladder detach scores.db"},
       .parameters = {},
       .run = RunDetach,
       .own_process = true},
  };
}

}  // namespace ladder::cli
