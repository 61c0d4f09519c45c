// inspect, health, verify, repair and detach.
#include "ladder/log.h"
#include "ladder/maintenance.h"
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

Reply RunVerify(const Arguments& /*arguments*/, Context& context) {
  const std::optional<Context::Folder> folder = context.ClosedStore();
  const ProgressFunction progress = context.progress_function();
  const VerifyReport report = Must(folder ? Verify(folder->path, folder->options, progress)
                                          : Verify(context.OpenStore(), progress));
  const bool sound = report.problems.empty();
  return {Record({{"sound", sound},
                  {"boards", report.boards},
                  {"members", report.members},
                  {"problems", List(report.problems)}}),
          sound ? "The store is sound: " + Counted(report.boards, "board") + ", " +
                      Counted(report.members, "member") + '.'
                : "The store is damaged. Copy its folder, then run `ladder repair`.",
          sound ? Verdict::kDone : Verdict::kNo};
}

Reply RunRepair(const Arguments& arguments, Context& context) {
  const std::optional<Context::Folder> folder = context.ClosedStore();
  const bool salvage = arguments.Has("--salvage");
  if (salvage && !folder) FailInvalid("--salvage needs a store that is not open");
  // So that an interrupted salvage still says what it has dropped.
  context.DeferInterrupts();
  const ProgressFunction progress = context.progress_function();
  const RepairReport report =
      Must(folder ? Repair(folder->path, {folder->options.memory_budget_bytes, salvage}, progress)
                  : Repair(context.OpenStore(), progress));
  const bool sound = report.remaining.empty();
  return {Record({{"sound", sound},
                  {"rebuilt_boards", report.rebuilt_boards},
                  {"problems", List(report.problems)},
                  {"dropped", List(report.dropped)},
                  {"remaining", List(report.remaining)}}),
          report.problems.empty()
              ? "The store is sound, and needed no repair."
              : "Rebuilt " + Counted(report.rebuilt_boards, "board") + ". The store is " +
                    (sound ? "now sound." : "still damaged."),
          sound ? Verdict::kDone : Verdict::kFailed};
}

Reply RunHealth(const Arguments& /*arguments*/, Context& context) {
  const HealthReport health = context.OpenStore().Health();
  return {.value = Record(
              {{"healthy", health.status.ok()},
               {"error", UnlessEmpty(health.status.message())},
               {"background_errors", health.background_errors},
               {"last_background_error", UnlessEmpty(health.last_background_error.message())}}),
          .verdict = health.status.ok() ? Verdict::kDone : Verdict::kNo};
}

Datum KeyRangeRecord(const KeyRangeSize& range) {
  return Record({{"name", range.name}, {"keys", range.keys}, {"bytes", range.bytes}});
}

Datum BoardInspection(const BoardReport& report) {
  const std::vector<Column>& columns = report.board.options.columns;
  const auto range_record = [&](const CountedRange& range) {
    return Record({{"depth", range.depth},
                   {"first_position", range.first_position},
                   {"count", range.count},
                   {"best", ScoreDatum(columns, range.best)},
                   {"worst", ScoreDatum(columns, range.worst)}});
  };
  const auto bar_record = [&](const HistogramBar& bar) {
    return Record({{"low", ScoreDatum(columns, bar.low)},
                   {"high", ScoreDatum(columns, bar.high)},
                   {"count", bar.count}});
  };
  const Column share{.type = ColumnType::kDouble};
  return Record({{"board", BoardRecord(report.board)},
                 {"key_ranges", List(report.key_ranges, KeyRangeRecord)},
                 {"depth", report.depth},
                 {"nodes", report.nodes},
                 {"segments", report.segments},
                 {"node_fill", Datum(Datum::kNumber, FormatValue(share, report.node_fill))},
                 {"segment_fill", Datum(Datum::kNumber, FormatValue(share, report.segment_fill))},
                 {"top_levels", List(report.top_levels, range_record)},
                 {"histogram", List(report.histogram, bar_record)}});
}

Reply RunInspect(const Arguments& arguments, Context& context) {
  const Store store = context.OpenStore();
  const ProgressFunction progress = context.progress_function();
  if (arguments.Has("BOARD")) {
    return {BoardInspection(Must(InspectBoard(store, arguments.Text("BOARD"), progress)))};
  }
  const StoreReport report = Must(Inspect(store, progress));
  const StoreDigest digest = Must(Digest(store, progress));
  const std::optional<LogPosition>& at = digest.position;
  return {
      Record({{"format_version", report.format_version},
              {"file_bytes", report.file_bytes},
              {"last_commit", report.last_commit},
              {"journal_commits", report.journal_commits},
              {"journal_bytes", report.journal_bytes},
              {"digest", digest.digest},
              {"position",
               at ? Record({{"log", at->log}, {"sequence", at->sequence}, {"partial", at->partial}})
                  : Datum(Datum::kNull)},
              {"key_ranges", List(report.key_ranges, KeyRangeRecord)},
              {"boards", List(report.boards, BoardRecord)}})};
}

Reply RunDetach(const Arguments& /*arguments*/, Context& context) {
  const Context::Folder folder = context.ClosedStore().value();
  Must(Detach(folder.path, folder.options));
  return {Record({{"detached", true}}), "The store is no longer a replica."};
}

}  // namespace

std::vector<Request> CheckRequests() {
  return {
      {"inspect",
       Role::kAdmin,
       Access::kRead,
       "Show a store's sizes and digest, or a board's count tree and scores",
       {"ladder inspect scores.db", "ladder inspect scores.db arena"},
       {{"BOARD", {}, "The board to look into"}},
       RunInspect},
      KeepingToOwnBoards(
          {"health",
           Role::kReader,
           Access::kRead,
           "Say whether a failure has stopped a running store's writes; exits with 1 if so",
           {"ladder health scores.db"},
           {},
           RunHealth}),
      {"verify",
       Role::kAdmin,
       Access::kRead,
       "Check everything in a store; exits with 1 if it is damaged",
       {"ladder verify scores.db"},
       {},
       RunVerify},
      {"repair",
       Role::kAdmin,
       Access::kWrite,
       "Rebuild damaged order and counts from the members",
       {"ladder repair scores.db", "ladder repair scores.db --salvage"},
       {Flag("--salvage", "Also drop what cannot be read, such as a damaged journal, and list it")},
       RunRepair},
      {"detach",
       Role::kAdmin,
       Access::kWrite,
       "Turn a replica that is not running into an ordinary store, for good",
       {"ladder detach scores.db"},
       {},
       RunDetach,
       Scope::kOwnProcess},
  };
}

}  // namespace ladder::service
