// Runs Ladder beside the usual leaderboard designs. Each row is a Google Benchmark that reports
// what a worker process measured.
#include <benchmark/benchmark.h>
#include <gflags/gflags.h>
#include <sys/prctl.h>

#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>

#include "common/usage.h"
#include "harness/process.h"
#include "harness/scratch_folder.h"
#include "plan.h"
#include "report.h"
#include "session.h"

DEFINE_string(suite, "designs",
              "Any of designs, targets, large, large-ids, large-peers, audit, endurance, startup");
DEFINE_string(workloads, "", "Only these workloads, such as uniform,votes");
DEFINE_string(contenders, "", "Only these contenders, such as ladder,pbds");
DEFINE_string(rows, "", "Only these rows, such as rank,batch");
DEFINE_string(members, "", "The size of a board: 50k for the designs suite alone, else 10M");
DEFINE_string(large_members, "", "The size of the large suites' board: 100M");
DEFINE_string(endurance_updates, "", "The length of the endurance suite: 20M");
DEFINE_string(memory, "", "The budget of ladder, and the SQL and Kvrocks caches: 400 B a member");
DEFINE_string(tight_memory, "", "The budget of ladder-tight: 1G for each 100M members");
DEFINE_double(seconds, 0, "For a row that reads, and 4 times this for one that writes: 2 at 10M");
DEFINE_double(churn, 0, "Seconds of updates before anything is measured: 16 at 10M");
DEFINE_string(churn_updates, "", "The least number of those updates: a quarter of the members");
DEFINE_double(patience, 0, "Seconds before a load or an overdue row is too slow: 360 at 10M");
DEFINE_string(scratch, "/var/tmp", "A folder on the disk to measure");
DEFINE_bool(keep, false, "Leave stores in the scratch folder, and skip the load of those found");
DEFINE_string(perf, "", "A folder for a perf recording of each row");
DEFINE_string(chart, "", "A file for an SVG chart");

namespace ladder::bench {
namespace {

volatile std::sig_atomic_t interrupted = 0;

std::vector<std::string> SplitList(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream in(list);
  for (std::string item; std::getline(in, item, ',');) items.push_back(item);
  return items;
}

// A whole number, perhaps with k, M or G for a power of `base`. Zero if empty.
uint64_t ParseQuantity(const std::string& text, uint64_t base) {
  if (text.empty()) return 0;
  uint32_t number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::map<std::string_view, uint64_t> units = {
      {"", 1}, {"k", base}, {"K", base}, {"M", base * base}, {"G", base * base * base}};
  if (error != std::errc() || number == 0 || !units.contains(rest)) {
    throw std::invalid_argument("\"" + text + "\" is not a quantity such as 5000, 50k, 10M or 1G");
  }
  return number * units.at(rest);
}

PlanOptions OptionsFromFlags() {
  if (!(FLAGS_seconds >= 0 && FLAGS_churn >= 0 && FLAGS_patience >= 0)) {
    throw std::invalid_argument("--seconds, --churn and --patience cannot be negative");
  }
  return {.suites = SplitList(FLAGS_suite),
          .workloads = SplitList(FLAGS_workloads),
          .contenders = SplitList(FLAGS_contenders),
          .rows = SplitList(FLAGS_rows),
          .members = ParseQuantity(FLAGS_members, 1000),
          .large_members = ParseQuantity(FLAGS_large_members, 1000),
          .churn_updates = ParseQuantity(FLAGS_churn_updates, 1000),
          .endurance_updates = ParseQuantity(FLAGS_endurance_updates, 1000),
          .memory_bytes = ParseQuantity(FLAGS_memory, 1024),
          .tight_memory_bytes = ParseQuantity(FLAGS_tight_memory, 1024),
          .row_seconds = FLAGS_seconds,
          .churn_seconds = FLAGS_churn,
          .patience_seconds = FLAGS_patience};
}

void PrintHelp() {
  std::cout
      << "ladder-bench [FLAG]...\n\nLists take commas. For example:\n"
         "  ladder-bench --suite=targets --members=1M --contenders=ladder,pbds --rows=rank\n\n";
  std::vector<gflags::CommandLineFlagInfo> flags;
  gflags::GetAllFlags(&flags);
  for (const gflags::CommandLineFlagInfo& flag : flags) {
    if (flag.filename != __FILE__) continue;
    std::cout << "  --" << flag.name << "\n      " << flag.description << '\n';
  }
  std::cout << "\nGoogle Benchmark's flags work too, such as --benchmark_out=FILE for JSON and\n"
               "--benchmark_list_tests for the rows that would run."
            << std::endl;
}

std::filesystem::path KeptFolder() {
  std::filesystem::path folder = std::filesystem::absolute(FLAGS_scratch) / "ladder-bench";
  create_directory(folder);
  permissions(folder, std::filesystem::perms::owner_all);
  return folder;
}

// Rows print themselves, as Markdown. --benchmark_out still gets the library's own report.
class HeaderReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    std::cout << "Measured on " << context.cpu_info.num_cpus << " cores at "
              << std::lround(context.cpu_info.cycles_per_second / 1e6) << " MHz.\n";
    PrintDetailHeader(std::cout);
    return true;
  }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

// Holds one job's session at a time: rows are registered job by job.
class Runner {
 public:
  explicit Runner(Workplace workplace) : workplace_(std::move(workplace)) {}

  void Register(const Job& job, const std::string& row) {
    benchmark::RegisterBenchmark(
        (job.Name() + "/" + row).c_str(),
        [this, &job, &row](benchmark::State& state) { Run(job, row, state); })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }

  const Results& Finish() {
    session_.reset();
    return results_;
  }

 private:
  void Run(const Job& job, const std::string& row, benchmark::State& state) {
    if (interrupted != 0) return state.SkipWithError("interrupted");
    if (!session_ || &session_->job() != &job) session_.emplace(job, workplace_);
    Finding finding = session_->Run(FindRow(row));
    if (finding.measured() && finding.figures.empty()) {
      finding = {Verdict::kSkipped, "a kept store was used"};
    }
    PrintDetail(std::cout, job, row, finding);
    results_.Add(job, row, finding);

    if (!finding.measured()) return state.SkipWithError(finding.note.c_str());
    while (state.KeepRunning()) state.SetIterationTime(finding.figures.at("mean_us") / 1e6);
    state.counters.insert(finding.figures.begin(), finding.figures.end());
  }

  Workplace workplace_;
  std::optional<Session> session_;
  Results results_;
};

void RunPlan(const std::filesystem::path& new_folder) {
  const Plan plan = MakePlan(OptionsFromFlags());
  const std::filesystem::path scratch = FLAGS_keep ? KeptFolder() : new_folder;
  if (!FLAGS_perf.empty()) std::filesystem::create_directories(FLAGS_perf);
  std::ofstream chart;
  if (!FLAGS_chart.empty()) {
    chart.open(FLAGS_chart);
    harness::CheckSystemCall(chart.is_open(), "cannot write " + FLAGS_chart);
  }
  // Lets an interrupted run stop its servers and remove their files.
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) {
    std::signal(signal, [](int) { interrupted = 1; });
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  Runner runner({.scratch = scratch,
                 .keep = FLAGS_keep,
                 .profiles = FLAGS_perf,
                 .fsync_us = MeasureFsyncMicroseconds(scratch / "fsync")});
  for (const Job& job : plan.jobs) {
    for (const std::string& row : job.rows) runner.Register(job, row);
  }
  HeaderReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);

  const Results& results = runner.Finish();
  PrintComparison(std::cout, plan, results);
  PrintTargets(std::cout, plan, results);
  if (chart.is_open()) WriteChart(chart, plan, results);
  if (results.AnyFailed()) throw std::runtime_error("some rows FAILED");
  if (interrupted != 0) throw std::runtime_error("interrupted");
}

}  // namespace
}  // namespace ladder::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, ladder::bench::PrintHelp);
  gflags::ParseCommandLineFlags(&argc, &argv, /*remove_flags=*/true);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return EXIT_FAILURE;
  return ladder::harness::RunInScratchFolder(FLAGS_scratch, ladder::bench::RunPlan);
}
