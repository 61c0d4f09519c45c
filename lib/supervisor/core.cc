#include "supervisor/core.h"

#include <algorithm>

#include "base/error.h"
#include "net/listener.h"
#include "net/time_span.h"
#include "service/guarded.h"
#include "service/text.h"
#include "service/text_file.h"

namespace ladder::supervisor {
namespace {

using service::FailInvalid;

constexpr std::chrono::seconds kTick{1};
constexpr std::size_t kSamplesKept = 600;
constexpr int kWarningsInATick = 10;

SupervisorOptions Validated(SupervisorOptions options) {
  if (options.password.size() > 4096) FailInvalid("a password holds at most 4096 bytes");
  if (options.tls_certificate_file.empty() != options.tls_key_file.empty())
    FailInvalid("TLS needs both a certificate and its key");
  if (options.backup_every < std::chrono::seconds(1) || options.backups_kept == 0)
    FailInvalid("backups are at least a second apart, and at least one is kept");
  for (auto* span : {&options.backup_every, &options.slow_request})
    *span = net::WithinClockRange(std::max<std::chrono::milliseconds>(*span, {}));
  return options;
}

std::vector<UserLine> ReadUsers(const std::filesystem::path& file) {
  if (file.empty()) return {};
  const std::string text = service::ReadTextFile(file);
  try {
    std::vector<UserLine> users = ParseUsers(text);
    if (users.empty()) FailInvalid("it names no user; `ladder user` adds one");
    return users;
  } catch (const service::Failure& failure) {
    FailInvalid(service::Printable(file.string()) + ", " + failure.status.message());
  }
}

// What cannot be read just now, such as a file or a series that has gone, is left out.
Survey SurveyOf(const Store& store) {
  namespace fs = std::filesystem;
  Survey survey;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(store.folder(), error); entry != fs::end(entry);
       entry.increment(error)) {
    const uint64_t bytes = entry->file_size(error);
    if (!error) survey.store_bytes += bytes;
  }
  const fs::space_info space = fs::space(store.folder(), error);
  if (!error) survey.free_bytes = space.available;
  const Result<std::vector<SeriesSummary>> all = store.ListSeries();
  for (std::size_t i = 0; all.ok() && i < all->size(); ++i) {
    const Result<Series> series = store.OpenSeries((*all)[i].name);
    const Result<std::vector<Season>> seasons = series.ok() ? series->Seasons() : series.status();
    if (!seasons.ok()) continue;
    for (const Season& season : *seasons) {
      if (season.state != SeasonState::kSealed || season.size == 0) continue;
      ++survey.unpaid_seasons;
      survey.oldest_unpaid_end =
          std::min(survey.oldest_unpaid_end, season.end.value_or(season.start));
    }
  }
  return survey;
}

}  // namespace

Core::Core(const Store& of_store, const SupervisorOptions& given)
    : store(of_store),
      options(Validated(given)),
      logger_(options.log),
      accounts_(options.password, !options.users_file.empty()) {
  LoadFiles();
  last_.time = started;
  last_.metrics = store.GetMetrics();
  if (!options.backup_folder.empty()) backups_.emplace(store, options, logger_);
  ticker_.Repeat(kTick, [this] { Tick(); });
}

void Core::LoadFiles() {
  const detail::MutexLock one_at_a_time(administering_);
  net::TlsIdentity tls;
  if (!options.tls_key_file.empty())
    tls = net::LoadTlsIdentity(options.tls_certificate_file, options.tls_key_file);
  accounts_.Replace(ReadUsers(options.users_file));
  const detail::MutexLock lock(mutex_);
  tls_.swap(tls);
}

void Core::Reload() {
  const Status status = service::Guarded([this] { LoadFiles(); });
  if (status.ok())
    return logger_.Write(LogLevel::kInfo, "reloaded", {"read the users and the certificate again"});
  logger_.Write(LogLevel::kError, "reload_failed", {status.message()});
  service::Must(status);
}

void Core::Stop() {
  const detail::MutexLock one_at_a_time(administering_);
  if (backups_) backups_->Stop();
  ticker_.Stop();
  logger_.Stop();
}

void Core::RequireSafeToServe(const std::string& address) const {
  if (!service::Must(net::IsLoopback(address)) && anonymous())
    FailInvalid("an address that other machines can reach needs a password");
}

net::TlsIdentity Core::tls() const {
  const detail::MutexLock lock(mutex_);
  return tls_;
}

Accounts::Attempt Core::SignIn(std::string_view name, const std::string& secret,
                               const std::string& peer, const std::atomic<bool>& stopping) {
  Accounts::Attempt attempt = accounts_.SignIn(name, secret, peer, stopping);
  if (!attempt.account) {
    ++failed_sign_ins_;
    WarnSometimes("sign_in_failed", "user " + service::Quote(name) + " from " + peer);
  }
  return attempt;
}

void Core::LogSlow(const RequestTimes& kind, Clock::duration time, const SignedIn& account) {
  WarnSometimes("slow_request",
                kind.front + ' ' + kind.request + " took " +
                    std::to_string(time / std::chrono::milliseconds(1)) + " ms" +
                    (account ? " for user " + service::Quote(account->line.user.name) : ""));
}

void Core::WarnSometimes(const char* event, const std::string& message) {
  if (++warnings_since_tick_ <= kWarningsInATick)
    logger_.Write(LogLevel::kWarning, event, {message});
}

std::optional<ReplicaState> Core::replica() const {
  if (!options.replica_state) return std::nullopt;
  return detail::CallHost(options.replica_state);
}

Status Core::Ready() const {
  if (Status health = store.Health().status; !health.ok()) return health;
  const std::optional<ReplicaState> state = replica();
  if (!state) return {};
  const std::string cause = state->trouble.ok() ? "" : ": " + state->trouble.message();
  if (state->stopped) return {Code::kUnavailable, "the replica has stopped" + cause};
  if (state->since_contact > options.stale_after) {
    return {Code::kUnavailable, "the replica is stale: no word from its stream for " +
                                    std::to_string(state->since_contact.count()) + " ms" + cause};
  }
  if (state->lag <= options.stale_lag) return {};
  return {Code::kUnavailable,
          "the replica is stale: it is " + service::Counted(state->lag, "message") + " behind"};
}

std::vector<Sample> Core::samples() const {
  const detail::MutexLock lock(mutex_);
  return {samples_.begin(), samples_.end()};
}

Survey Core::TakeSurvey(bool may_count) {
  const Clock::time_point start = Clock::now();
  {
    const detail::MutexLock lock(mutex_);
    if (!may_count || start < survey_due_) return survey_;
    // Other threads take the old one meanwhile.
    survey_due_ = start + std::chrono::minutes(1);
  }
  const Survey survey = SurveyOf(store);
  const detail::MutexLock lock(mutex_);
  survey_due_ = start + 100 * (Clock::now() - start);
  return survey_ = survey;
}

void Core::Tick() {
  const Metrics metrics = store.GetMetrics();
  LogChanges(metrics);
  Counts requests;
  for (const auto& [kind, counts] : traffic_.Read()) requests.Add(counts);
  Counts recent = requests;
  recent.Add(std::exchange(last_.requests, requests), -1);
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> span = now - std::exchange(last_.time, now);
  const auto rate = [&](uint64_t count) { return static_cast<double>(count) / span.count(); };
  const uint64_t earlier_commit = std::exchange(last_.metrics, metrics).last_commit;
  const Sample sample{
      std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()),
      rate(recent.total()),
      rate(recent.failures),
      rate(metrics.last_commit - std::min(earlier_commit, metrics.last_commit)),
      recent.Quantile(0.5),
      recent.Quantile(0.99)};
  const detail::MutexLock lock(mutex_);
  samples_.push_back(sample);
  if (samples_.size() > kSamplesKept) samples_.pop_front();
}

void Core::LogChanges(const Metrics& metrics) {
  using std::to_string;
  if (const int left_out = warnings_since_tick_.exchange(0) - kWarningsInATick; left_out > 0) {
    logger_.Write(LogLevel::kWarning, "warnings_left_out",
                  {to_string(left_out), " more slow requests or failed sign-ins"});
  }
  if (metrics.stalls > last_.metrics.stalls) {
    const uint64_t microseconds = metrics.stall_microseconds - last_.metrics.stall_microseconds;
    logger_.Write(LogLevel::kWarning, "stall",
                  {"writers waited ", to_string(microseconds / 1000), " ms for checkpoints"});
  }
  const std::optional<ReplicaState> state = replica();
  if (state && std::exchange(last_.following, state->trouble.ok()) != state->trouble.ok()) {
    logger_.Write(last_.following ? LogLevel::kInfo : LogLevel::kWarning, "replica",
                  {last_.following ? "following the stream again" : "trying to reach the stream: ",
                   state->trouble.message()});
  }
  const Status ready = Ready();
  if (std::exchange(last_.ready, ready.ok()) == ready.ok()) return;
  if (ready.ok()) return logger_.Write(LogLevel::kInfo, "ready", {"it is ready again"});
  logger_.Write(LogLevel::kError, "not_ready", {ready.message()});
}

}  // namespace ladder::supervisor
