#include "plan.h"

#include <algorithm>
#include <array>
#include <map>

#include "harness/process.h"
#include "rows.h"

namespace ladder::bench {
namespace {

using Names = std::vector<std::string>;

constexpr std::array<ContenderType, 13> kContenders = {{
    {kLadder, StartLadder, true},
    {kLadderTight, StartLadder, true},
    {kReleaseTight, StartRelease, true},
    {"pbds", StartPbds},
    {"pbds-huge", StartPbdsInHugePages},
    {"skiplist", StartSkipList},
    {"array", StartRankArray},
    {"counttree", StartCountTree},
    {"valkey", StartValkey, true},
    {"redis", StartRedis, true},
    {"kvrocks", StartKvrocks, true},
    {"sqlite", StartSqlite, true},
    {"mariadb", StartMariaDb, true},
}};

bool Contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool Selects(const Names& filter, std::string_view name) {
  return filter.empty() || Contains(filter, name);
}

template <typename Known, typename NameOf>
void CheckNames(const std::string& kind, const Names& names, const Known& known, NameOf name_of) {
  Names choices;
  for (const auto& item : known) choices.emplace_back(std::invoke(name_of, item));
  for (const std::string& name : names) {
    if (Contains(choices, name)) continue;
    std::string message = "there is no ";
    message.append(kind).append(" \"").append(name).append("\"; choose from:");
    for (const std::string& choice : choices) message.append(" ").append(choice);
    throw std::invalid_argument(message);
  }
}

template <typename T>
T Or(T chosen, T usual) {
  return chosen != 0 ? chosen : usual;
}

class Planner {
 public:
  explicit Planner(const PlanOptions& options) : options_(options) {
    const bool quick = options.suites == Names{"designs"};
    plan_.members = Or<uint64_t>(options.members, quick ? 50'000 : 10'000'000);
    plan_.large_members = Or<uint64_t>(options.large_members, 100'000'000);
    const bool only_redis =
        !harness::FindProgram("valkey-server") && harness::FindProgram("redis-server");
    const bool redis = Contains(options.contenders, "redis") || only_redis;
    plan_.server = redis && !Contains(options.contenders, "valkey") ? "redis" : "valkey";
  }

  Plan Make() && {
    const std::map<std::string, void (Planner::*)()> suites = {
        {"designs", &Planner::AddDesigns},     {"targets", &Planner::AddTargets},
        {"large", &Planner::AddLarge},         {"large-ids", &Planner::AddLargeIds},
        {"audit", &Planner::AddAudit},         {"large-peers", &Planner::AddLargePeers},
        {"endurance", &Planner::AddEndurance}, {"startup", &Planner::AddStartup}};
    CheckNames("suite", options_.suites, suites, [](const auto& suite) { return suite.first; });
    for (const std::string& suite : options_.suites) (this->*suites.at(suite))();
    if (plan_.jobs.empty()) throw std::invalid_argument("the chosen suite has no such row");
    return std::move(plan_);
  }

 private:
  void AddDesigns() {
    for (const Pattern pattern :
         {Pattern::kUniform, Pattern::kVotes, Pattern::kTied, Pattern::kRising, Pattern::kDrain}) {
      Names rows = {"load", "churn", "update", "rank", "find", "page", "top"};
      if (pattern != Pattern::kDrain) rows.insert(rows.end(), {"batch", "mixed"});
      if (pattern == Pattern::kUniform) {
        rows.insert(rows.end(), {"restart_killed", "restart_clean"});
      }
      for (const ContenderType& contender : kContenders) {
        const bool is_server = contender.name == "valkey" || contender.name == "redis";
        const bool spare =
            is_server ? contender.name != plan_.server : contender.name == kReleaseTight;
        if (spare && !Contains(options_.contenders, contender.name)) continue;
        Add(pattern, plan_.members, contender.name, rows);
      }
    }
    AddTargets();
  }

  void AddTargets() {
    for (const std::string_view contender : {kLadder, {"pbds"}, {"pbds-huge"}, {plan_.server}}) {
      Add(Pattern::kWide, plan_.members, contender,
          {"load", "churn", "batch", "update", "settle", "rank", "rank_batch", "find", "page",
           "skewed_batch", "skewed_find", "restart_killed", "restart_clean"});
    }
    Add(Pattern::kWide, plan_.members, kLadder,
        {"warm", "paced", "fresh_page", "find_2_threads", "find_beside_writer", "sync",
         "sync_16_threads"});
  }

  void AddLarge() {
    Add(Pattern::kWide, plan_.members, kLadder, {"restart_killed", "restart_clean"});
    for (const std::string_view contender : {kLadderTight, kReleaseTight}) {
      Add(Pattern::kWide, plan_.large_members, contender,
          {"load", "churn", "batch", "settle", "page_in", "fill", "score", "rank", "find", "page",
           "screen", "hot_beside_cold", "skewed_batch", "skewed_rank", "skewed_find",
           "restart_killed", "restart_clean"});
    }
    Add(Pattern::kWide, plan_.large_members, kLadderTight, {"verify", "export"});
    Add(Pattern::kUniform, plan_.large_members, kLadderTight,
        {"load", "churn", "batch", "settle", "page_in", "fill", "score", "rank", "find", "page",
         "screen", "hot_beside_cold"});
  }

  void AddAudit() {
    Add(Pattern::kWide, plan_.large_members, kLadderTight,
        {"load", "churn", "batch", "settle", "score", "rank", "find", "page", "screen",
         "restart_killed", "audit"});
  }

  void AddLargePeers() {
    for (const std::string_view contender : {{"skiplist"}, std::string_view(plan_.server)}) {
      Add(Pattern::kWide, plan_.large_members, contender,
          {"load", "churn", "batch", "find", "page"});
    }
  }

  void AddLargeIds() {
    Add(Pattern::kRandomIds, plan_.large_members, kLadderTight, {"load", "churn", "rank", "find"});
  }

  void AddEndurance() { Add(Pattern::kUniform, kEnduranceMembers, kLadder, {"endurance"}); }

  void AddStartup() {
    for (const Pattern pattern : {Pattern::kUniform, Pattern::kEqual}) {
      for (const uint64_t members : {kSmallStoreMembers, plan_.members}) {
        Add(pattern, members, kLadder, {"command_first", "command_middle", "command_last"});
      }
    }
  }

  // Suites that want the same board share one job, so that it is loaded once.
  void Add(Pattern pattern, uint64_t members, std::string_view contender, const Names& rows) {
    if (!Selects(options_.workloads, PatternName(pattern))) return;
    if (!Selects(options_.contenders, contender)) return;
    const Job fresh = NewJob({pattern, members}, contender);
    auto job = std::ranges::find(plan_.jobs, fresh.Name(), &Job::Name);

    Names merged;
    for (const Row& row : AllRows()) {
      const bool wanted = Contains(rows, row.name) && Selects(options_.rows, row.name) &&
                          (fresh.contender.durable || row.hand_over == nullptr);
      if (wanted || (job != plan_.jobs.end() && Contains(job->rows, row.name))) {
        merged.emplace_back(row.name);
      }
    }
    if (merged.empty()) return;
    if (job == plan_.jobs.end()) job = plan_.jobs.insert(job, fresh);
    job->rows = std::move(merged);
  }

  Job NewJob(const Workload& workload, std::string_view contender) const {
    const uint64_t members = workload.members();
    // 1 GiB for 100 million members.
    const std::size_t tight = std::max<std::size_t>((members << 30) / 100'000'000, 1 << 20);
    const std::size_t ample = std::max<std::size_t>(members * 400, 256 << 20);
    const double row_seconds =
        Or(options_.row_seconds, std::clamp(static_cast<double>(members) / 5e6, 0.05, 3.0));
    return {.workload = workload,
            .contender = *std::ranges::find(kContenders, contender, &ContenderType::name),
            .memory_bytes = contender.ends_with("-tight") ? Or(options_.tight_memory_bytes, tight)
                                                          : Or(options_.memory_bytes, ample),
            .row_seconds = row_seconds,
            .churn_seconds = Or(options_.churn_seconds, 8 * row_seconds),
            // That reaches a fifth of the members. The slow designs would take hours.
            .churn_updates = Or(options_.churn_updates, workload.pattern() == Pattern::kWide ||
                                                                contender.ends_with("-tight")
                                                            ? members / 4
                                                            : 0),
            .patience_seconds =
                Or(options_.patience_seconds, 60 + 30e-6 * static_cast<double>(members)),
            .endurance_updates = Or<uint64_t>(options_.endurance_updates, 20'000'000)};
  }

  const PlanOptions& options_;
  Plan plan_;
};

}  // namespace

Plan MakePlan(const PlanOptions& options) {
  CheckNames("workload", options.workloads, kPatternNames, std::identity());
  CheckNames("contender", options.contenders, kContenders, &ContenderType::name);
  CheckNames("row", options.rows, AllRows(), &Row::name);
  for (const uint64_t members : {options.members, options.large_members}) {
    if (members != 0 && (members < 100 || members > 1'000'000'000)) {
      throw std::invalid_argument("a board must have 100 to 1,000,000,000 members");
    }
  }
  return Planner(options).Make();
}

}  // namespace ladder::bench
