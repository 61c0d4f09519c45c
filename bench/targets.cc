#include <algorithm>
#include <cmath>
#include <vector>

#include "common/usage.h"
#include "report.h"
#include "rig.h"

namespace ladder::bench {
namespace {

enum class Bound { kAtLeast, kAtMost, kNone };

struct Target {
  std::string what;
  double measured = NAN;
  Bound bound = Bound::kNone;
  double limit = 0;
  std::string unit;
  // A round trip's mean depends on how quickly the machine wakes a process. Its median less so.
  double by_medians = NAN;
};

Target AtLeast(std::string what, double measured, double limit, std::string unit) {
  return {std::move(what), measured, Bound::kAtLeast, limit, std::move(unit)};
}

Target AtMost(std::string what, double measured, double limit, std::string unit) {
  return {std::move(what), measured, Bound::kAtMost, limit, std::move(unit)};
}

Target Reported(std::string what, double measured, std::string unit) {
  return {std::move(what), measured, Bound::kNone, 0, std::move(unit)};
}

// Prints nothing if the run measured none of them.
void PrintTargetTable(std::ostream& out, const std::string& title,
                      const std::vector<Target>& targets) {
  const auto unmeasured = [](const Target& target) { return std::isnan(target.measured); };
  if (std::ranges::all_of(targets, unmeasured)) return;
  out << "\n### " << title
      << "\n\n| | measured | by medians | target | |\n|---|---:|---:|---|---|\n";
  for (const Target& target : targets) {
    out << "| " << target.what << " | ";
    if (!unmeasured(target)) out << FormatNumber(target.measured) << ' ' << target.unit;
    out << " | " << FormatNumber(target.by_medians) << " | ";
    const bool at_least = target.bound == Bound::kAtLeast;
    if (target.bound != Bound::kNone) out << (at_least ? "at least " : "at most ") << target.limit;
    out << " | ";
    if (unmeasured(target)) {
      out << "not measured (" << target.unit << ')';
    } else if (target.bound != Bound::kNone) {
      const bool met = at_least ? target.measured >= target.limit : target.measured <= target.limit;
      out << (met ? "met" : "**missed**");
    }
    out << " |\n";
  }
}

// One job's figures. All are NaN if the run had no such job.
class JobFigures {
 public:
  JobFigures(const Plan& plan, const Results& results, const Workload& workload,
             std::string_view contender)
      : results_(results) {
    const std::string name = Job{.workload = workload, .contender = {contender}}.Name();
    const auto found = std::ranges::find(plan.jobs, name, &Job::Name);
    if (found != plan.jobs.end()) job_ = &*found;
  }

  double operator()(std::string_view row, const std::string& name = "mean_us") const {
    return results_.Figure(job_, row, name);
  }
  double Tail(std::string_view row) const {
    return (*this)(row, "p999_us") / (*this)(row, "p50_us");
  }
  double PeakOverBudget(std::string_view row) const {
    if (job_ == nullptr) return NAN;
    return (*this)(row, "peak_rss_mib") * kMebibyte / static_cast<double>(job_->memory_bytes);
  }
  double Median(std::string_view row) const {
    return (*this)(row, "p50_us") / (row.ends_with("batch") ? kBatchSize : 1);
  }
  double PerMember(double value) const {
    return job_ == nullptr ? NAN : value / static_cast<double>(job_->workload.members());
  }
  // The most that was seen during the churn or after any row.
  double DiskPerMember() const {
    if (job_ == nullptr) return NAN;
    double most = (*this)("churn", "most_disk_mib");
    for (const std::string& row : job_->rows) most = std::fmax(most, (*this)(row, "disk_mib"));
    return PerMember(most * kMebibyte);
  }

 private:
  const Results& results_;
  const Job* job_ = nullptr;
};

Target FasterThan(const JobFigures& peer, const JobFigures& ours, const char* what, const char* row,
                  double limit, std::string unit) {
  return {what,  peer(row) / ours(row), Bound::kAtLeast,
          limit, std::move(unit),       peer.Median(row) / ours.Median(row)};
}

std::vector<Target> SpeedTargets(const Plan& plan, const Results& results) {
  const Workload workload(Pattern::kWide, plan.members);
  const JobFigures ours(plan, results, workload, kLadder);
  const JobFigures pbds(plan, results, workload, "pbds");
  const JobFigures huge(plan, results, workload, "pbds-huge");
  const JobFigures server(plan, results, workload, plan.server);
  const auto beside_pbds = [&](const char* what, const char* row, double limit) {
    return FasterThan(pbds, ours, what, row, limit, "x pb_ds");
  };
  const auto beside_server = [&](const char* what, const char* row, double limit) {
    return FasterThan(server, ours, what, row, limit, "x " + plan.server);
  };
  return {
      beside_pbds("rank of a random member", "rank", 3),
      beside_pbds("rank and position of a random member", "find", 5),
      Reported("the same, with huge pages for pb_ds", huge("find") / ours("find"), "x pb_ds"),
      beside_pbds("a page of 20 at a random offset", "page", 4),
      Reported("the same into a new vector", pbds("page") / ours("fresh_page"), "x pb_ds"),
      beside_pbds("updates, 100 a batch", "batch", 4),
      Reported("the same, with huge pages for pb_ds", huge("batch") / ours("batch"), "x pb_ds"),
      beside_server("updates, 100 a batch or pipeline", "batch", 4),
      beside_pbds("single updates", "update", 2),
      Reported("the same, with huge pages for pb_ds", huge("update") / ours("update"), "x pb_ds"),
      beside_server("single updates", "update", 5),
      AtMost("p99.9 of single updates", ours.Tail("update"), 20, "x the median"),
      AtMost("p99.9 of hot reads beside a writer", ours.Tail("find_beside_writer"), 20,
             "x the median"),
      AtMost("the worst update at half the sustained rate",
             ours("paced", "worst_us") / ours("paced", "fsync_us"), 100, "fsyncs"),
      Reported("the furthest that those updates fell behind",
               ours("paced", "furthest_behind_us") / ours("paced", "fsync_us"), "fsyncs"),
      AtLeast("hot reads on 2 threads", ours("find") / ours("find_2_threads"), 1.7, "x one thread"),
      AtLeast("`sync` updates on 16 threads", ours("sync") / ours("sync_16_threads"), 5,
              "x one thread"),
      AtMost("peak resident memory",
             ours("update", "peak_rss_mib") / server("update", "peak_rss_mib"), 0.6,
             "x " + plan.server),
      beside_server("bulk load", "load", 5),
      beside_server("start to first rank, after a clean close", "restart_clean", 100),
      beside_server("start to first rank, after a kill", "restart_killed", 15),
  };
}

std::vector<Target> LargeTargets(const Plan& plan, const Results& results) {
  const Workload workload(Pattern::kWide, plan.large_members);
  const JobFigures large(plan, results, workload, kLadderTight);
  const JobFigures release(plan, results, workload, kReleaseTight);
  const JobFigures usual(plan, results, {Pattern::kWide, plan.members}, kLadder);
  const JobFigures random_ids(plan, results, {Pattern::kRandomIds, plan.large_members},
                              kLadderTight);
  const auto in_lookups = [&](const char* what, const char* row, double limit) {
    return Target{what,
                  large(row) / large("score"),
                  Bound::kAtMost,
                  limit,
                  "S",
                  large.Median(row) / large.Median("score")};
  };
  const auto beside_release = [&](const char* what, const char* row, double limit) {
    return FasterThan(release, large, what, row, limit, "x the release");
  };
  const std::string at_usual_size = "x that at " + std::to_string(plan.members);

  std::vector<Target> targets = {
      beside_release("S, a member's score", "score", 1),
      in_lookups("rank", "rank", 2.5),
      beside_release("rank", "rank", 4),
      in_lookups("rank and position", "find", 2.5),
      beside_release("rank and position", "find", 4),
      in_lookups("a page of 20", "page", 1.5),
      in_lookups("a screen", "screen", 3.5),
      beside_release("an update in a batch", "batch", 1.5),
      AtMost("p99.9 of hot reads beside cold readers and a cold writer",
             large.Tail("hot_beside_cold"), 20, "x the median"),
      Reported("updates in the churn", large.PerMember(large("churn", "operations")), "a member"),
      AtMost("disk after the updates", large.PerMember(large("settle", "disk_mib") * kMebibyte), 40,
             "B a member"),
      Reported("most disk during them", large.DiskPerMember(), "B a member"),
      AtMost("the same with random 16-byte ids", random_ids.DiskPerMember(), 80, "B a member"),
      AtMost("restart after a clean close", large("restart_clean") / usual("restart_clean"), 2,
             at_usual_size),
      AtMost("restart after a kill", large("restart_killed") / usual("restart_killed"), 2,
             at_usual_size),
      Reported("the store in the page cache", large("rank", "page_cache_percent"), "%")};
  // A peak is the highest since the process began, so each includes the rows before it.
  for (const std::string row : {"load", "churn", "hot_beside_cold", "export"}) {
    targets.push_back(
        AtMost("peak resident memory through " + row, large.PeakOverBudget(row), 1.15, "x budget"));
  }
  return targets;
}

std::vector<Target> EnduranceTargets(const Plan& plan, const Results& results) {
  const JobFigures ours(plan, results, {Pattern::kUniform, kEnduranceMembers}, kLadder);
  const auto figure = [&](const char* name) { return ours("endurance", name); };
  return {Reported("updates", figure("operations") / 1e6, "million"),
          AtMost("median top 10, in the slowest twentieth of the run",
                 figure("slowest_top_us") / figure("first_top_us"), 2, "x the first"),
          AtMost("most disk in the second half", figure("late_disk_mib") / figure("early_disk_mib"),
                 1.5, "x the first")};
}

std::vector<Target> StartupTargets(const Plan& plan, const Results& results) {
  std::vector<Target> targets;
  for (const Pattern pattern : {Pattern::kUniform, Pattern::kEqual}) {
    const JobFigures small(plan, results, {pattern, kSmallStoreMembers}, kLadder);
    const JobFigures big(plan, results, {pattern, plan.members}, kLadder);
    for (const std::string place : {"first", "middle", "last"}) {
      const std::string row = "command_" + place;
      targets.push_back(
          AtMost(std::string(PatternName(pattern)) + " scores, the " + place + " member",
                 big(row, "p50_us") / small(row, "p50_us"), 2,
                 "x that at " + std::to_string(kSmallStoreMembers)));
    }
  }
  return targets;
}

}  // namespace

void PrintTargets(std::ostream& out, const Plan& plan, const Results& results) {
  const std::string members = std::to_string(plan.members);
  PrintTargetTable(out, "A board of " + std::to_string(kEnduranceMembers) + " under long churn",
                   EnduranceTargets(plan, results));
  PrintTargetTable(out, "`ladder rank` in a new process, at " + members + " members",
                   StartupTargets(plan, results));
  PrintTargetTable(
      out, "Targets for 100 million members in 1 GiB, run at " + std::to_string(plan.large_members),
      LargeTargets(plan, results));
  PrintTargetTable(out, "Targets for 10 million members, run at " + members,
                   SpeedTargets(plan, results));
}

}  // namespace ladder::bench
