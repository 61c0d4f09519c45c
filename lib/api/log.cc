#include "ladder/log.h"

#include <random>

#include "api/access.h"
#include "board/board_options.h"
#include "command/request_ids.h"
#include "command/write_codec.h"
#include "features/registry.h"
#include "features/replication/apply.h"
#include "features/replication/writers.h"
#include "maintenance/digest.h"

namespace ladder {

using detail::Access;
using detail::Fail;
using detail::Guard;
using detail::kLogRecord;
using detail::StoreTxn;

Result<std::string> EncodeWrite(const Batch& batch, const WriteOptions& write) {
  return Guard([&] {
    detail::ValidateRequest(write);
    std::string frame = detail::EncodeWrite(Access::OperationsOf(batch), write);
    // A write that cannot be read would stop every store that follows the log.
    const Status readable = Guard([&] { detail::DecodeWrite(detail::AllCommands(), frame); });
    if (readable.code() == Code::kDamaged) {
      Fail(Code::kInvalidArgument, "an option or a score of this write is out of its range");
    }
    detail::Check(readable);
    return frame;
  });
}

Result<std::string> EncodeEntry(const EntryId& id, const std::vector<std::string_view>& writes) {
  return Guard([&] { return detail::EncodeLogEntry({id, writes}); });
}

Result<Follower> Follower::Open(const std::filesystem::path& folder, const StoreOptions& options) {
  return Guard([&] { return Access::OpenFollower(folder, options, detail::Tuning::For(options)); });
}

Follower Access::OpenFollower(const std::filesystem::path& folder, const StoreOptions& options,
                              const Tuning& tuning) {
  Result<Store> store = Open(folder, options, tuning, /*follower=*/true);
  Check(store.status());
  return Follower(*std::move(store));
}

Result<std::optional<LogPosition>> Follower::Position() const {
  return Guard([&] {
    const std::optional<detail::LogRecord> log = ReadLog(Access::StateOf(store_).core);
    return log ? std::optional(log->position) : std::nullopt;
  });
}

namespace {

// Begins the name of every log that starts from this store. Only for one that has applied nothing.
const std::string& OriginOf(const Store& store, std::string& known) {
  const std::optional<detail::LogRecord> log = ReadLog(Access::StateOf(store).core);
  if (log && (log->position.sequence > 0 || log->position.partial)) {
    Fail(Code::kConflict, "this store follows the log " + detail::Quote(log->position.log) +
                              ", and has to be detached before it can start or join another");
  }
  if (known.empty()) {
    const Result<StoreDigest> content = Digest(store);
    detail::Check(content.status());
    known = content->digest + '-';
  }
  return known;
}

}  // namespace

Result<std::string> Follower::NameNewLog() {
  return Guard([&] {
    std::random_device random;
    std::string unique;
    detail::PutWord(unique, std::uniform_int_distribution<uint64_t>()(random));
    return OriginOf(store_, origin_) + detail::ToHex(unique);
  });
}

Status Follower::Join(std::string_view log) {
  return Guard([&] {
    detail::ValidateName(log, "a log's name");
    detail::StoreCore& core = Access::StateOf(store_).core;
    const std::optional<detail::LogRecord> current = ReadLog(core);
    if (current && current->position.log == log) return;
    if (!log.starts_with(OriginOf(store_, origin_))) {
      Fail(Code::kConflict,
           "the log starts from other content than this store holds: start from a backup or dump "
           "of a store that follows it");
    }
    core.Commit({.sync = true}, [&](StoreTxn& txn) {
      txn.SetRecord(RecordKey(kLogRecord),
                    detail::EncodeLog({.position = LogPosition{.log = std::string(log)}}));
    });
  });
}

Result<AppliedEntry> Follower::Apply(uint64_t sequence, Time time, std::string_view entry) {
  return Guard([&] {
    return ApplyEntry(Access::StateOf(store_).core, detail::AllCommands(), sequence, time, entry);
  });
}

Result<std::optional<Time>> Follower::NextDeadline() const {
  return Guard([&] { return Access::StateOf(store_).core.timekeeper().NextDeadline(); });
}

Status Detach(const std::filesystem::path& folder, const StoreOptions& options) {
  return Guard([&] {
    const Result<Follower> follower = Follower::Open(
        folder, {.memory_budget_bytes = options.memory_budget_bytes, .create_if_missing = false});
    detail::Check(follower.status());
    detail::StoreState& store = Access::StateOf(follower->store());
    store.core.Commit({.sync = true}, [](StoreTxn& txn) {
      const std::string key = RecordKey(kLogRecord);
      if (!txn.HasRecord(key)) Fail(Code::kConflict, "this store follows no log");
      txn.SetRecord(key, std::nullopt);
      txn.SetFlag(RecordKey(detail::kUpgradedRecord), false);
      ForgetAllWriters(txn);
    });
    detail::Check(store.Close());
  });
}

Result<StoreDigest> Digest(const Store& store, const ProgressFunction& progress) {
  return Guard([&] {
    detail::StoreState& state = Access::StateOf(store);
    const detail::CallbackScope scope(state);
    detail::ProgressMeter meter(state.core.database(), progress);
    const detail::Snapshot snapshot = state.core.TakeSnapshot();
    const std::optional<std::string> log = snapshot.Record(RecordKey(kLogRecord));
    return StoreDigest{DigestOf(state.core.features(), snapshot, meter),
                       log ? std::optional(detail::DecodeLog(*log).position) : std::nullopt};
  });
}

}  // namespace ladder
