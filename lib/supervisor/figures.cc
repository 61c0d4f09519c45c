#include "supervisor/figures.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace ladder::supervisor {
namespace {

using std::to_string;

std::string Seconds(std::chrono::duration<double> span) { return DecimalText(span.count(), 6); }
std::string SecondsOfMicro(uint64_t count) { return Seconds(std::chrono::microseconds(count)); }

void AddHeading(std::string& text, std::string_view name, const char* type, const char* help) {
  text.append("# HELP ladder_").append(name).append(" ").append(help);
  text.append("\n# TYPE ladder_").append(name).append(" ").append(type).append("\n");
}

void AddLine(std::string& text, std::string_view name, const std::string& labels,
             const std::string& value) {
  text.append("ladder_").append(name).append(labels.empty() ? "" : '{' + labels + '}');
  text.append(" ").append(value).append("\n");
}

std::string LabelsOf(const Traffic::Kind& kind) {
  return "front=\"" + kind.first + "\",request=\"" + kind.second + '"';
}

}  // namespace

std::string DecimalText(double number, int places) {
  std::array<char, 64> digits{};
  std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                                number, std::chars_format::fixed, places)
                                      .ptr);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::vector<Figure> Figures(Core& core, bool may_count) {
  const Metrics store = core.store.GetMetrics();
  const HealthReport health = core.store.Health();
  const Survey survey = core.TakeSurvey(may_count);
  const Result<Time> now = core.store.Now();
  const Time unpaid_until = now.ok() ? *now : Time();
  std::vector<Figure> figures = {
      {"ready", "1 if it takes writes and is not stale.", core.Ready().ok() ? "1" : "0"},
      {"store_failed", "1 once a failure has stopped all writes.", health.status.ok() ? "0" : "1"},
      {"uptime_seconds", "Time since the start.", Seconds(Core::Clock::now() - core.started)},
      {"background_errors_total", "Failures of work that no caller was waiting for.",
       to_string(health.background_errors)},
      {"commits_total", "The number of the last commit.", to_string(store.last_commit)},
      {"unsynced_commits", "Commits that a power cut could take back.",
       to_string(store.last_commit - std::min(store.last_commit, store.synced_commit))},
      {"cache_hits_total", "Reads answered from memory.", to_string(store.cache_hits)},
      {"cache_misses_total", "Reads that needed the disk.", to_string(store.cache_misses)},
      {"cache_evictions_total", "Evictions from the cache.", to_string(store.evictions)},
      {"cache_bytes", "Memory that the cache holds.", to_string(store.cache_bytes)},
      {"dirty_bytes", "Journal that no checkpoint covers yet.", to_string(store.dirty_bytes)},
      {"checkpoints_total", "Checkpoints made.", to_string(store.checkpoints)},
      {"checkpoint_seconds_total", "Time in checkpoints.",
       SecondsOfMicro(store.checkpoint_microseconds)},
      {"stalls_total", "Times that a writer waited for checkpoints.", to_string(store.stalls)},
      {"stall_seconds_total", "Time that writers waited for checkpoints.",
       SecondsOfMicro(store.stall_microseconds)},
      {"disk_used_bytes", "The size of the store's files.", to_string(survey.store_bytes)},
      {"disk_free_bytes", "Room left on the store's disk.", to_string(survey.free_bytes)},
      {"unpaid_seasons", "Sealed seasons with rows left to pay.", to_string(survey.unpaid_seasons)},
      {"oldest_unpaid_season_seconds", "Time since the oldest of those ended.",
       Seconds(unpaid_until - std::min(unpaid_until, survey.oldest_unpaid_end))},
      {"failed_sign_ins_total", "Sign-ins that were refused.", to_string(core.failed_sign_ins())}};
  if (const std::optional<ReplicaState> replica = core.replica()) {
    figures.push_back({"replica_lag_messages", "Messages of the stream not applied yet.",
                       to_string(replica->lag)});
    figures.push_back({"replica_silence_seconds", "Time since the last word from the stream.",
                       Seconds(replica->since_contact)});
  }
  if (const std::optional<Backups>& backups = core.backups()) {
    figures.push_back({"backup_timestamp_seconds", "When the newest backup began, or 0.",
                       to_string(backups->newest())});
    figures.push_back({"backup_interval_seconds", "The time between backups.",
                       Seconds(core.options.backup_every)});
    figures.push_back(
        {"backup_failures_total", "Backups that failed.", to_string(backups->failures())});
  }
  return figures;
}

std::string PrometheusText(Core& core) {
  std::string text;
  for (const Figure& figure : Figures(core, true)) {
    const bool counts_up = std::string_view(figure.name).ends_with("_total");
    AddHeading(text, figure.name, counts_up ? "counter" : "gauge", figure.help);
    AddLine(text, figure.name, "", figure.value);
  }
  const std::map<Traffic::Kind, Counts> traffic = core.traffic().Read();
  AddHeading(text, "request_failures_total", "counter", "Requests that got an error.");
  for (const auto& [kind, counts] : traffic)
    AddLine(text, "request_failures_total", LabelsOf(kind), to_string(counts.failures));
  AddHeading(text, "request_duration_seconds", "histogram", "From a request to its reply.");
  for (const auto& [kind, counts] : traffic) {
    const std::string labels = LabelsOf(kind);
    uint64_t up_to = 0;
    for (std::size_t i = 0; i < counts.buckets.size(); ++i) {
      const std::string end = i < kBucketEnds.size() ? SecondsOfMicro(kBucketEnds[i]) : "+Inf";
      const std::string bound = ",le=\"" + end + '"';
      AddLine(text, "request_duration_seconds_bucket", labels + bound,
              to_string(up_to += counts.buckets[i]));
    }
    AddLine(text, "request_duration_seconds_sum", labels,
            Seconds(std::chrono::nanoseconds(counts.nanoseconds)));
    AddLine(text, "request_duration_seconds_count", labels, to_string(up_to));
  }
  return text;
}

}  // namespace ladder::supervisor
