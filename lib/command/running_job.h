// Runs a job as many short commits, with other commits in between.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "board/store_core.h"
#include "command/command.h"

namespace ladder::detail {

// The value of the kJobRecord record, which is there while a job is unfinished.
struct JobRecord {
  std::string write;  // As EncodeWrite gives it.
  std::string saved;
  Time time{};      // When it was decided. Every step has this time.
  Change change{};  // Its outcome and count so far.
};
std::string EncodeJob(const JobRecord& job);
JobRecord DecodeJob(std::string_view frame);

// The first commit only decides: it stores the operation and locks what the job will change. From
// then on the job is finished whatever happens, after a crash by the next open. Until it is,
// readers see its boards as they were. One job runs at a time.
class RunningJob {
 public:
  // Makes that first commit. The arguments must outlive the job, except for `txn`.
  RunningJob(StoreTxn& txn, const std::vector<Operation>& operations, const WriteOptions& options);
  // For a job that an earlier process left.
  RunningJob(StoreCore& core, const std::vector<Operation>& operations, const WriteOptions& options,
             JobRecord record);

  // Once the first commit has landed. Only damage makes it give up after it has begun. If the disk
  // fails, it finishes in memory and fails with kOutcomeUnknown.
  Change Run();

 private:
  std::unique_ptr<Job> Plan(StoreTxn& txn) const;
  void CommitSlices();
  bool Slice(StoreTxn& txn, JobRecord& record);
  void LowerFence();
  void GiveUp(const Status& cause);

  StoreCore& core_;
  const std::vector<Operation>& operations_;
  const WriteOptions& options_;
  JobRecord record_;
  std::unique_ptr<Job> job_;  // Null after a failure, until it is made again from the record.
  bool begun_ = false;
  ReadFence::Before::Boards boards_;
  std::deque<std::optional<KeyLocks::Lock>> locks_;
};

// Finishes an interrupted job when the store opens.
class JobRecovery final : public Feature {
 public:
  explicit JobRecovery(CommandTable commands) : commands_(commands) {}

  std::vector<RecordType> RecordTypes() const override;
  void Open(StoreCore& core) override;

 private:
  const CommandTable commands_;
};

}  // namespace ladder::detail
