#include "engine/committer.h"

#include <chrono>
#include <utility>

namespace ladder::detail {
namespace {

thread_local int commits_being_resolved = 0;

}  // namespace

Committer::Committer(const Tuning& tuning, Database& database, Cache& cache, Reader& reader,
                     Checkpointer& checkpointer, Applier& applier)
    : tuning_(tuning),
      database_(database),
      cache_(cache),
      reader_(reader),
      checkpointer_(checkpointer),
      applier_(applier) {}

bool Committer::IsResolvingOnThisThread() { return commits_being_resolved > 0; }

void Committer::Resume(const Counters& counters) {
  applied_ = counters;
  last_commit_ = counters.commit;
  pending_.Resume(counters);
}

void Committer::CommitAll(std::span<CommitJob> jobs) {
  while (!jobs.empty()) {
    const Status status = Guard([&] {
      if (IsResolvingHere()) {
        Fail(Code::kInvalidArgument, "a transaction writes only through its Transaction");
      }
      checkpointer_.Throttle();
      const Turn turn = TakeTurn(jobs);
      jobs = jobs.subspan(turn.resolved);
      if (turn.blocked_by) rebuilds_.AwaitUnlocked(*turn.blocked_by);
    });
    if (!status.ok()) {
      jobs.front().status = status;
      jobs = jobs.subspan(1);
    }
  }
}

// Whoever takes a turn either flushes or knows that another will, whatever its own jobs come to.
Committer::Turn Committer::TakeTurn(std::span<CommitJob> jobs) {
  ++waiting_;
  std::unique_lock lock(turn_, std::defer_lock);
  constexpr int kSpinsForATurn = 400;
  if (!SpinUntil([&lock] { return lock.try_lock(); }, kSpinsForATurn)) lock.lock();
  --waiting_;
  Turn turn;
  do {
    turn.blocked_by = Resolve(jobs[turn.resolved]);
  } while (!turn.blocked_by && ++turn.resolved < jobs.size() && !GroupIsFull());

  ++writers_;
  const Status status = EndTurn(lock);
  for (CommitJob& job : jobs.first(turn.resolved)) {
    if (job.status.ok()) job.status = status;
  }
  return turn;
}

// Gives the outcome of the record that holds this turn's commits.
Status Committer::EndTurn(std::unique_lock<std::mutex>& lock) {
  std::shared_future<Status> own_record;
  // Those whom the last sync woke often write again at once. To sync without them would split a
  // crowd in two, so this writer goes to the back of the queue until they have run.
  if (waiting_ == 0 && waking_ > 0 && CanShareSync()) {
    own_record = group_->awaited;
    ++waiting_;
    lock.unlock();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    while (waking_ > 0 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    lock.lock();
    --waiting_;
  }
  if (waiting_ == 0 || !CanShareSync()) {
    const Status status = FlushAndUnlock(lock);
    return own_record.valid() ? own_record.get() : status;
  }
  const bool sleeps = !own_record.valid();
  if (sleeps) {
    own_record = group_->awaited;
    ++group_->sleepers;
  }
  lock.unlock();
  own_record.wait();
  if (sleeps) --waking_;
  return own_record.get();
}

bool Committer::CanShareSync() {
  return sync_ && !GroupIsFull() && (group_ || Guard([this] { group_ = Group(); }).ok());
}

std::optional<std::string> Committer::Resolve(CommitJob& job) {
  const Pending::Savepoint savepoint = pending_.Save();
  WriteTxn txn(tuning_, reader_, pending_, order_, rebuilds_, bans_);
  resolving_thread_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  ++commits_being_resolved;
  job.status = Guard([&] {
    if (closed_) Fail(Code::kUnavailable, "the store is closed");
    if (!job.only_reads) database_.RequireWritable();
    job.body(txn);
  });
  --commits_being_resolved;
  resolving_thread_.store({}, std::memory_order_relaxed);
  if (!job.status.ok() || job.only_reads || txn.blocked_by()) {
    pending_.RollBack(savepoint);
    return txn.blocked_by();
  }
  if (pending_.ChangedSince(savepoint)) ++pending_.counters().commit;
  job.commit = pending_.counters().commit;
  sync_ |= job.sync || tuning_.sync_every_write;
  return std::nullopt;
}

// Readers wait while a record is applied, and the first writer of a group waits for its last.
bool Committer::GroupIsFull() const {
  constexpr std::size_t kMostWriters = 256;
  constexpr std::size_t kMostBytes = 128 << 10;
  return writers_ >= kMostWriters || pending_.bytes() >= kMostBytes;
}

Status Committer::FlushAndUnlock(std::unique_lock<std::mutex>& lock) noexcept {
  Status status = Guard([this] {
    if (pending_.has_commits()) {
      WriteRecord();
    } else if (sync_) {
      // These commits changed nothing, but what they saw has to be as durable as they asked.
      database_.SyncJournal();
    }
  });
  order_.Clear();
  pending_.Resume(applied_);
  sync_ = false;
  writers_ = 0;
  std::optional<Group> group = std::exchange(group_, std::nullopt);
  if (group) waking_ += group->sleepers;
  // First, because a writer that is woken may take this core and want its turn at once.
  lock.unlock();
  if (group) group->outcome.set_value(status);
  return status;
}

void Committer::WriteRecord() {
  const JournalBatch& record = pending_.Seal();
  const Cache::Pin pin(cache_);
  applier_.Prepare(record);
  encoded_.clear();
  PutJournalBatch(encoded_, record);
  database_.AppendJournal(record.counters.commit, encoded_, sync_);
  const Status applied = Guard([&] { applier_.Apply(record, encoded_); });
  if (!applied.ok()) {
    database_.failure().Trip(applied);
    Fail(Code::kOutcomeUnknown,
         "this write is in the journal but could not be applied: " + applied.message());
  }
  applied_ = record.counters;
  last_commit_.store(applied_.commit, std::memory_order_release);
  constexpr std::size_t kKeptBytes = 64 << 10;
  if (encoded_.capacity() > kKeptBytes) std::string().swap(encoded_);
}

void Committer::Close() {
  std::unique_lock lock(turn_);
  closed_ = true;
  (void)FlushAndUnlock(lock);  // Its writers are told.
}

}  // namespace ladder::detail
