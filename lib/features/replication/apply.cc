#include "features/replication/apply.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "command/resolver.h"
#include "command/write_codec.h"
#include "features/replication/writers.h"

namespace ladder::detail {
namespace {

using WriteResult = Result<std::vector<Change>>;

// Any other failure is this machine's, and another would not have had it.
bool IsRejection(Code code) {
  return code == Code::kInvalidArgument || code == Code::kNotFound || code == Code::kConflict ||
         code == Code::kRequestReused;
}

// Readers wait while a commit is applied, and a checkpoint cannot split one.
bool IsFull(const StoreTxn& txn) {
  constexpr std::size_t kMostBytes = 128 << 10;
  return txn.held_bytes() > std::min(kMostBytes, txn.tuning().checkpoint_bytes / 8);
}

// Says whether it got through all that is due.
bool PassTime(StoreTxn& txn) {
  const auto passes = [&](const auto& feature) { return feature->PassLogTime(txn); };
  while (!IsFull(txn)) {
    if (MeetDeadlines(txn) || std::ranges::any_of(txn.features(), passes)) continue;
    if (!txn.core().timekeeper().alarms().RingNext(txn)) return true;
  }
  return false;
}

WriteResult ResolveLogged(StoreTxn& txn, CommandContext& context, const DecodedWrite& write) {
  const bool kept_version_1_rules = txn.keeps_version_1_rules();
  txn.ResetCharges();
  WriteResult result = Guard([&] {
    return txn.Atomically([&] { return ResolveWrite(context, write.operations, write.options); });
  });
  if (!result.ok()) txn.set_keeps_version_1_rules(kept_version_1_rules);
  if (!result.ok() && !IsRejection(result.status().code())) throw Error(result.status());
  return result;
}

void RequireSameEntry(uint64_t sequence, uint64_t applied, uint64_t offered) {
  if (applied == offered) return;
  Fail(Code::kConflict, "entry " + std::to_string(sequence) +
                            " of the log is not the one that this store applied: the log was "
                            "rewound or replaced");
}

// One commit's share of the entry after `log`'s position. Moves `log` on.
std::vector<WriteResult> Advance(StoreTxn& txn, CommandTable commands, LogRecord& log,
                                 const LogEntry& entry, bool& ignored) {
  txn.set_keeps_version_1_rules(!txn.HasRecord(RecordKey(kUpgradedRecord)));
  ignored = MayBeRetry(txn, log, entry.id);
  const std::size_t writes = ignored ? 0 : entry.writes.size();
  // Replicas break off among an entry's writes at different places, so time passes only before.
  const bool caught_up = (log.position.partial && log.next_writes > 0) || PassTime(txn);
  CommandContext context(txn);
  std::vector<WriteResult> results;
  while (caught_up && log.next_writes < writes && !IsFull(txn)) {
    results.push_back(
        ResolveLogged(txn, context, DecodeWrite(commands, entry.writes[log.next_writes++])));
  }
  log.position.partial = !caught_up || log.next_writes < writes;
  if (!log.position.partial) {
    ++log.position.sequence;
    log.fingerprint = log.next_fingerprint;
    if (!ignored) RememberWriter(txn, log, entry.id);
  }
  txn.SetRecord(RecordKey(kLogRecord), EncodeLog(log));
  return results;
}

}  // namespace

std::optional<LogRecord> ReadLog(StoreCore& core) {
  return core.reader().Read([](View& view) {
    const std::optional<std::string_view> record = view.Record(RecordKey(kLogRecord));
    return record ? std::optional(DecodeLog(*record)) : std::nullopt;
  });
}

AppliedEntry ApplyEntry(StoreCore& core, CommandTable commands, uint64_t sequence, Time time,
                        std::string_view frame) {
  std::optional<LogRecord> log = ReadLog(core);
  if (!log) Fail(Code::kInvalidArgument, "this store has not joined a log");
  const uint64_t fingerprint = FingerprintOf(frame, time);
  if (sequence == log->position.sequence) {
    RequireSameEntry(sequence, log->fingerprint, fingerprint);
    return {DecodeLogEntry(frame).id, /*ignored=*/true, {}};
  }
  if (sequence != log->position.sequence + 1) {
    Fail(Code::kConflict, "this store needs entry " + std::to_string(log->position.sequence + 1) +
                              " of the log next, not entry " + std::to_string(sequence));
  }
  if (log->position.partial) RequireSameEntry(sequence, log->next_fingerprint, fingerprint);
  if (!IsCalendarTime(time)) {
    Fail(Code::kInvalidArgument, "the entry's time is not in the years 1970 to 9999");
  }
  const LogEntry entry = DecodeLogEntry(frame);
  log->next_fingerprint = fingerprint;
  log->position.time = std::max(log->position.time, time);

  AppliedEntry applied{entry.id, false, {}};
  applied.results.resize(std::min<std::size_t>(log->next_writes, entry.writes.size()),
                         Status(Code::kOutcomeUnknown, "an earlier call applied this write"));
  while (log->position.sequence < sequence) {
    // The commit starts again if it meets a rebuild, so nothing is kept until it has landed.
    LogRecord reached;
    std::vector<WriteResult> results;
    const uint64_t number = core.Commit({}, [&](StoreTxn& txn) {
      reached = *log;
      txn.set_now(reached.position.time);
      txn.set_log_sequence(sequence);
      results = Advance(txn, commands, reached, entry, applied.ignored);
    });
    log = std::move(reached);
    for (WriteResult& result : results) {
      if (result.ok()) {
        for (Change& change : *result) change.commit = number;
      }
      applied.results.push_back(std::move(result));
    }
  }
  core.timekeeper().SetLogTime(log->position.time);
  return applied;
}

}  // namespace ladder::detail
