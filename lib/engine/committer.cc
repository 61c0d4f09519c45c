#include "engine/committer.h"

#include <chrono>
#include <utility>

#include "base/scope_exit.h"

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
  const MutexLock lock(writer_);
  applied_ = counters;
  last_commit_ = counters.commit;
  pending_.Resume(counters);
}

void Committer::CommitAll(std::span<CommitRequest> requests) {
  std::optional<KeyLocks::Claim> claim(std::in_place, locks_);
  while (!requests.empty()) {
    std::size_t done = 0;
    const Status status = Guard([&] {
      if (ResolvingHere() != nullptr) {
        Fail(Code::kInvalidArgument, "a transaction writes only through its Transaction");
      }
      if (!requests[0].options.in_memory && !requests[0].options.only_reads)
        checkpointer_.Throttle();
      Blocked blocked;
      done = CommitSome(requests, *claim, blocked);
      if (done > 0) claim.emplace(locks_);
      if (blocked) claim->Await(blocked->key, blocked->to_lock);
    });
    if (!status.ok()) requests[done++].status = status;
    requests = requests.subspan(done);
  }
}

// A mutex is not fair: a thread that has just released it usually gets it back before a sleeper has
// woken. So once no sleeper has got it for a millisecond, newcomers stand back for a moment.
void Committer::LockWriter() {
  using std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPatience{1};
  constexpr int kMostNaps = 8;
  constexpr int kSpins = 400;
  ++waiting_;
  for (int nap = 0; nap < kMostNaps && asleep_ > 0 && steady_clock::now() > starved_at_.load();
       ++nap) {
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  for (int spin = 0; !writer_.TryLock(); PauseBriefly()) {
    if (++spin < kSpins) continue;
    if (asleep_++ == 0) starved_at_ = steady_clock::now() + kPatience;
    writer_.Lock();
    starved_at_ = steady_clock::now() + kPatience;
    --asleep_;
    break;
  }
  admitted_.store(admitted_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  --waiting_;
}

// Whoever takes the writer mutex either flushes or knows that another will, whatever becomes of its
// own commits. Gives the number of requests that it has settled.
std::size_t Committer::CommitSome(std::span<CommitRequest> requests, const KeyLocks::Claim& claim,
                                  Blocked& blocked) {
  LockWriter();
  ScopeExit on_thread_exit([this] {
    writer_.AssertHeld();
    (void)FlushAndUnlock();
  });
  std::size_t resolved = 0;
  do {
    blocked = Resolve(requests[resolved], claim);
  } while (!blocked && ++resolved < requests.size() && !GroupIsFull());
  on_thread_exit.Cancel();
  ++writers_;
  const Status status = FinishAndUnlock();
  for (CommitRequest& request : requests.first(resolved)) {
    if (request.status.ok()) request.status = status;
  }
  return resolved;
}

// Gives the outcome of the record that holds this writer's commits.
Status Committer::FinishAndUnlock() {
  std::shared_future<Status> own_record;
  // Those whom the last sync woke often write again at once. To sync without them would split a
  // group in two, so this writer goes to the back of the queue until they have run.
  if (waiting_ == 0 && waking_ > 0 && CanShareSync()) {
    own_record = group_->awaited;
    ++waiting_;
    writer_.Unlock();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
    while (waking_ > 0 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    writer_.Lock();
    --waiting_;
  }
  if (waiting_ == 0 || !CanShareSync()) {
    const Status status = FlushAndUnlock();
    return own_record.valid() ? own_record.get() : status;
  }
  const bool sleeps = !own_record.valid();
  if (sleeps) {
    own_record = group_->awaited;
    ++group_->sleepers;
  }
  writer_.Unlock();
  own_record.wait();
  if (sleeps) --waking_;
  return own_record.get();
}

bool Committer::CanShareSync() {
  if (!sync_ || in_memory_ || !group_failure_.ok() || GroupIsFull()) return false;
  return group_ || Guard([this] {
                     writer_.AssertHeld();
                     group_ = Group();
                   }).ok();
}

Committer::Blocked Committer::Resolve(CommitRequest& request, const KeyLocks::Claim& claim) {
  const CommitRequest::Options options = request.options;
  if (options.calls_host || options.in_memory) ApplyEarlierCommits();
  const Pending::Savepoint savepoint = pending_.Save();
  ScopeExit discard([&] {
    writer_.AssertHeld();
    pending_.RollBack(savepoint);
  });
  WriteTxn::Parts parts{tuning_, reader_, pending_, order_, locks_, claim};
  resolving_ = &parts;
  resolving_thread_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  ++commits_being_resolved;
  const ScopeExit resolved([this] {
    --commits_being_resolved;
    resolving_thread_.store({}, std::memory_order_relaxed);
  });
  request.status = Guard([&] {
    writer_.AssertHeld();
    if (closed_) Fail(Code::kUnavailable, "the store is closed");
    if (!options.only_reads && !options.in_memory) database_.RequireWritable();
    Check(group_failure_);
    request.body(parts);
  });
  if (!request.status.ok() || options.only_reads || parts.blocked) return std::move(parts.blocked);

  discard.Cancel();
  if (pending_.ChangedSince(savepoint)) ++pending_.counters().commit;
  request.commit = pending_.counters().commit;
  in_memory_ = options.in_memory;
  sync_ |= options.sync || tuning_.sync_every_write;
  return std::nullopt;
}

// Their writers go on waiting for the group's one sync.
void Committer::ApplyEarlierCommits() {
  if (!pending_.has_commits()) return;
  group_failure_ = WritePending(/*sync=*/false);
  partly_written_ |= group_failure_.ok();
}

// Readers wait while a record is applied, and the first writer of a group waits for its last.
bool Committer::GroupIsFull() const {
  constexpr std::size_t kMostWriters = 256;
  constexpr std::size_t kMostBytes = 128 << 10;
  return writers_ >= kMostWriters || pending_.bytes() >= kMostBytes;
}

Status Committer::FlushAndUnlock() {
  Status status = WritePending(sync_);
  if (!group_failure_.ok()) status = std::exchange(group_failure_, {});
  if (!status.ok() && partly_written_) {
    status = Guard([&] { Fail(Code::kOutcomeUnknown, status.message()); });
  }
  sync_ = in_memory_ = partly_written_ = false;
  writers_ = 0;
  std::optional<Group> group = std::exchange(group_, std::nullopt);
  if (group) waking_ += group->sleepers;
  // First, because a writer that is woken may take this core and want the mutex at once.
  writer_.Unlock();
  if (group) group->outcome.set_value(status);
  return status;
}

Status Committer::WritePending(bool sync) {
  Status status = Guard([&] {
    writer_.AssertHeld();
    if (pending_.has_commits()) {
      WriteRecord(sync);
    } else if (sync && !in_memory_) {
      // These commits changed nothing, but what they saw has to be as durable as they asked.
      database_.journal().Sync();
    }
  });
  order_.Clear();
  pending_.Resume(applied_);
  return status;
}

void Committer::WriteRecord(bool sync) {
  const JournalBatch& record = pending_.Seal();
  LADDER_ASSERT(record.previous_commit == applied_.commit);
  const Cache::Pin pin(cache_);
  applier_.Prepare(record);
  encoded_.resize(kJournalHeaderBytes);
  PutJournalBatch(encoded_, record);
  if (!in_memory_) database_.journal().Append(record.counters.commit, encoded_, sync);
  const std::string_view encoded = std::string_view(encoded_).substr(kJournalHeaderBytes);
  const Status applied = Guard([&] { applier_.Apply(record, encoded); });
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

void Committer::Yield() {
  const uint64_t served = admitted_ + waiting_;
  while (waiting_ > 0 && admitted_ < served)
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  // If the store has failed, the next commit says so.
  (void)Guard([this] { checkpointer_.AwaitRoom(); });
}

void Committer::Close() {
  LockWriter();
  closed_ = true;
  (void)FlushAndUnlock();  // Its writers are told.
}

}  // namespace ladder::detail
