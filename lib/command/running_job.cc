#include "command/running_job.h"

#include <chrono>
#include <utility>

#include "board/catalog.h"
#include "command/request_ids.h"
#include "command/write_codec.h"

namespace ladder::detail {

namespace {

template <typename Archive, typename Record>
void JobFields(Archive& archive, Record& job) {
  archive.Text(job.write, kMaxCommitBytes);
  archive.Text(job.saved, kMaxCommitBytes);
  archive.Signed(job.time);
  archive.Choice(job.change.outcome, Outcome::kSkipped);
  archive.Number(job.change.count);
}

// A store that cannot write does this work in memory, so that its reads see all of the job or none.
CommitRequest::Options JobCommit(StoreCore& core) {
  return {.in_memory = !core.engine().CanWrite()};
}

void ForgetJob(StoreCore& core) {
  core.Commit(JobCommit(core),
              [](StoreTxn& txn) { txn.SetRecord(RecordKey(kJobRecord), std::nullopt); });
}

}  // namespace

std::string EncodeJob(const JobRecord& job) {
  ArchiveWriter archive;
  archive.NeedVersion2();
  JobFields(archive, job);
  return archive.Frame(FrameKind::kJob);
}

JobRecord DecodeJob(std::string_view frame) {
  ArchiveReader archive(FrameKind::kJob, frame, "the record of an unfinished write");
  JobRecord job;
  JobFields(archive, job);
  archive.Require(archive.done() && IsCalendarTime(job.time));
  return job;
}

RunningJob::RunningJob(StoreTxn& txn, const std::vector<Operation>& operations,
                       const WriteOptions& options)
    : core_(txn.core()), operations_(operations), options_(options), job_(Plan(txn)) {
  Job::Scope scope = job_->Prepare(txn);
  std::vector<std::string>& keys = scope.other_keys;
  for (const std::shared_ptr<BoardCell>& board : scope.boards) {
    keys.push_back(RecordKey(RecordKind::kBoard, board->name));
    BoardRecord record = *PeekBoard(txn, board->name);
    const uint64_t size = txn.Size(record.trees.entries);
    boards_[board->id] = {board->name, std::move(record), size};
  }
  if (!options.request_id.empty()) keys.push_back(RecordKey(kRequestRecord, options.request_id));
  keys.push_back(RecordKey(kJobRecord));
  txn.LockAll(std::move(keys), locks_);
  record_.time = txn.now();
  record_.write = EncodeWrite(operations, options);
  record_.saved = job_->Save();
  txn.SetRecord(RecordKey(kJobRecord), EncodeJob(record_));
}

RunningJob::RunningJob(StoreCore& core, const std::vector<Operation>& operations,
                       const WriteOptions& options, JobRecord record)
    : core_(core),
      operations_(operations),
      options_(options),
      record_(std::move(record)),
      begun_(true) {}

std::unique_ptr<Job> RunningJob::Plan(StoreTxn& txn) const {
  CommandContext context(txn);
  context.unlimited = true;
  return operations_[0].command->Plan(context, operations_[0], record_.saved);
}

Change RunningJob::Run() {
  constexpr int kAttemptsOnDisk = 3;
  for (int attempt = 1;; ++attempt) {
    const Status status = Guard([this] { CommitSlices(); });
    if (status.ok()) break;
    job_.reset();
    const bool passing = status.code() == Code::kIoError ||
                         status.code() == Code::kOutcomeUnknown ||
                         status.code() == Code::kUnavailable;
    if (!passing || (!begun_ && core_.engine().CanWrite())) GiveUp(status);
    if (attempt >= kAttemptsOnDisk) core_.database().failure().Trip(status);
    // The fence stays, and the next open finishes the job.
    if (attempt > kAttemptsOnDisk) Fail(Code::kOutcomeUnknown, status.message());
  }
  LowerFence();
  if (core_.database().failure().tripped()) {
    Fail(Code::kOutcomeUnknown,
         "this write may or may not have landed: " + core_.database().failure().cause().message());
  }
  return record_.change;
}

void RunningJob::CommitSlices() {
  if (!begun_ && !boards_.empty()) {
    core_.fence().Set(std::make_shared<ReadFence::Before>(
        ReadFence::Before{core_.engine().TakeSnapshot(), boards_}));
  }
  for (bool finished = false; !finished;) {
    core_.committer().Yield();
    JobRecord reached = record_;
    reached.change.commit =
        core_.Commit(JobCommit(core_), [&](StoreTxn& txn) { finished = Slice(txn, reached); });
    record_ = std::move(reached);
    begun_ = true;
  }
  if (options_.sync || core_.tuning().sync_every_write)
    (void)Guard([this] { core_.engine().Sync(); });
}

bool RunningJob::Slice(StoreTxn& txn, JobRecord& record) {
  txn.IgnoreLocks();
  txn.set_now(record.time);
  txn.set_request_id(options_.request_id);
  if (!job_) job_ = Plan(txn);
  const auto until = std::chrono::steady_clock::now() + txn.tuning().slice_time;
  while (job_ && !job_->Step(txn, txn.tuning().step_units, record.change)) {
    if (std::chrono::steady_clock::now() < until) continue;
    record.saved = job_->Save();
    txn.SetRecord(RecordKey(kJobRecord), EncodeJob(record));
    return false;
  }
  txn.SetRecord(RecordKey(kJobRecord), std::nullopt);
  if (!options_.request_id.empty()) {
    txn.features().Get<RequestIds>().Remember(txn, options_, HashOfOperations(operations_),
                                              {record.change});
  }
  return true;
}

void RunningJob::LowerFence() {
  core_.committer().BetweenCommits([this] { core_.fence().Set(nullptr); });
}

void RunningJob::GiveUp(const Status& cause) {
  const Status forgotten = Guard([this] { ForgetJob(core_); });
  if (!forgotten.ok()) {
    core_.database().failure().Trip(forgotten);
    Fail(Code::kOutcomeUnknown, cause.message());
  }
  LowerFence();
  if (!begun_) throw Error(cause);
  Fail(cause.code(), "this write was left half done: " + cause.message());
}

std::vector<RecordType> JobRecovery::RecordTypes() const {
  return {{.kind = kJobRecord, .role = RecordType::Role::kLocal, .is_single = true}};
}

void JobRecovery::Open(StoreCore& core) {
  if (core.passive()) return;
  Logger& logger = core.engine().logger();
  bool has_run = false;
  bool found = false;
  const Status status = Guard([&] {
    const std::optional<std::string> stored = core.reader().Read(
        [](View& view) { return std::optional<std::string>(view.Record(RecordKey(kJobRecord))); });
    found = stored.has_value();
    if (!found) return;
    const JobRecord record = DecodeJob(*stored);
    const DecodedWrite write = DecodeWrite(commands_, record.write);
    if (!MayBecomeJob(write.operations)) Fail(Code::kDamaged, "an unfinished write is malformed");
    logger.Write(LogLevel::kInfo, "resumed",
                 {"finishing a write to ", Quote(write.operations[0].name())});
    has_run = true;
    RunningJob(core, write.operations, write.options, record).Run();
  });
  // A damaged store still opens, so that it can be read and repaired. A write whose board has
  // expired meanwhile has nothing left to do.
  if (status.code() != Code::kDamaged && status.code() != Code::kNotFound) return Check(status);
  if (found && !has_run) ForgetJob(core);
  if (found) logger.NoteBackgroundError("finishing a write", status);
}

}  // namespace ladder::detail
