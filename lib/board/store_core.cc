#include "board/store_core.h"

#include <utility>

namespace ladder::detail {

StoreCore::StoreCore(const std::filesystem::path& folder, const Tuning& tuning, Features features,
                     Options options)
    : passive_(options.passive),
      boards_(std::make_shared<BoardRegistry>(std::move(features))),
      engine_(folder, tuning, std::move(options.log),
              [&boards = *boards_](const RecordChange& change) {
                if (!IsRecordOf(RecordKind::kBoard, change.key)) return;
                boards.OnRecordChanged(change.key.substr(1), change.value);
              }),
      timekeeper_(*this, std::move(options.clock)) {
  const Metrics recovered = engine_.GetMetrics();
  engine_.logger().Write(
      LogLevel::kInfo, "opened",
      {"opened at commit ", std::to_string(recovered.last_commit), ", after replaying ",
       std::to_string(recovered.last_commit - recovered.checkpointed_commit), " commits"});
  if (options.follower) timekeeper_.SetLogTime(Time());
  for (const auto& feature : this->features()) feature->Open(*this);
  if (!passive_ && TakesDirectWrites()) timekeeper_.Start();
}

void StoreCore::RequireDirectWrites() {
  if (timekeeper_.is_follower()) {
    Fail(Code::kUnavailable, "this store is a replica: write through its log, or detach it");
  }
  database().RequireWritable();
}

void StoreCore::LockOutJobs(std::optional<KeyLocks::Lock>& lock) {
  const std::string key = RecordKey(kJobRecord);
  // A job needs the writer mutex, so a transaction cannot wait for one here.
  if (WriteTxn::Parts* transaction = committer().ResolvingHere()) {
    return WriteTxn(*transaction).Lock(key, lock);
  }
  KeyLocks::Claim claim(committer().locks());
  for (claim.TryLock(key, lock); !lock; claim.TryLock(key, lock))
    claim.Await(key, /*to_lock=*/true);
}

// A failure must not keep a damaged store from being read or closed.
void StoreCore::SettleFeatures() {
  if (passive_ || !TakesDirectWrites() || committer().ResolvingHere() != nullptr) return;
  for (const auto& feature : features()) {
    const Status settled = Guard([&] { feature->Settle(*this); });
    if (!settled.ok()) engine_.logger().NoteBackgroundError("finishing put-off work", settled);
  }
}

Snapshot StoreCore::TakeSnapshot() {
  database().RequireOpen();
  SettleFeatures();
  std::optional<KeyLocks::Lock> no_job;
  LockOutJobs(no_job);
  return engine_.TakeSnapshot();
}

void StoreCore::Close() {
  // For a process that never lives long enough for the background thread to do this.
  constexpr std::size_t kAlarmsAtClose = 8;
  if (timekeeper_.is_started() && TakesDirectWrites())
    (void)Guard([&] { timekeeper_.RingAll(kAlarmsAtClose); });
  timekeeper_.Stop();
  SettleFeatures();
  std::optional<KeyLocks::Lock> no_job;
  // Without the lock, the next open finishes the job.
  (void)Guard([&] { LockOutJobs(no_job); });
  engine_.Close();
}

}  // namespace ladder::detail
