#include "command/resolver.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <memory_resource>
#include <span>

#include "base/scope_exit.h"
#include "command/fetch_ahead.h"
#include "command/request_ids.h"
#include "command/write_codec.h"
#include "format/score_codec.h"

namespace ladder::detail {

namespace {

// Few enough that they are still in the processor's cache, and in ours, when their turn comes.
constexpr std::size_t kOperationsWarmedTogether = 128;

void Warm(CommandContext& context, std::span<const Operation> operations) {
  std::vector<TreeMember> members;
  members.reserve(operations.size());
  std::pmr::monotonic_buffer_resource escaped;
  for (const Operation& operation : operations) {
    if (operation.command->info.subject != CommandInfo::Subject::kEntry) continue;
    const BoardCell* board = context.FindTarget(operation);
    if (board == nullptr) continue;
    const BoardState state = context.txn.PeekState(*board);
    const TreeId tree = state.trees.entries;
    if (!tree) continue;
    std::string_view id = operation.member;
    if (!tree.has_tie_word()) {
      const StoredId stored(board->options.ties, id);
      const std::string_view bytes = stored;
      auto* kept = static_cast<char*>(escaped.allocate(bytes.size(), 1));
      id = {kept, bytes.copy(kept, bytes.size())};
    }
    members.push_back({tree, id});
    for (unsigned left = state.mirrors; left != 0; left &= left - 1) {
      members.push_back({state.trees.sides.at(std::countr_zero(left)), id});
    }
  }
  context.txn.Warm(members);
}

Change ApplyOne(CommandContext& context, const Operation& operation) {
  if (operation.command->info.subject >= CommandInfo::Subject::kName) {
    context.txn.Charge(operation.name().size() + operation.member.size());
  }
  return operation.command->Apply(context, operation);
}

std::vector<Change> ApplyEach(CommandContext& context, std::span<const Operation> operations) {
  std::vector<Change> changes;
  changes.reserve(operations.size());
  context.overlooked.clear();
  for (std::size_t i = 0; i < operations.size(); ++i) {
    const Operation& operation = operations[i];
    if (i % kOperationsWarmedTogether == 0 && operations.size() > 1) {
      // It is only for speed, and what fails here fails again at its own operation.
      (void)Guard([&] {
        Warm(context,
             operations.subspan(i, std::min(kOperationsWarmedTogether, operations.size() - i)));
      });
    }
    if (i == 0 || &operation.command->info != &operations[i - 1].command->info)
      context.memo.reset();
    try {
      changes.push_back(ApplyOne(context, operation));
      if (!operation.command->info.yields_change) changes.pop_back();
    } catch (const Error& error) {
      if (std::ssize(operations) - std::ranges::count_if(operations, IsNote) <= 1) throw;
      const std::string member = operation.member.empty() ? "" : Quote(operation.member) + " on ";
      Fail(error.status().code(), "operation " + std::to_string(i + 1) + " of the batch (" +
                                      member + Quote(operation.name()) + "): " + error.what());
    }
  }
  return changes;
}

// Gives nullopt, and changes nothing, if the job takes too long for one commit.
std::optional<Change> TryInOneCommit(CommandContext& context, const Operation& operation) {
  constexpr int kMostSlices = 4;
  constexpr uint64_t kMostSteps = 32;
  StoreTxn& txn = context.txn;
  const auto until = std::chrono::steady_clock::now() + kMostSlices * txn.tuning().slice_time;
  const std::size_t units = txn.tuning().step_units;
  context.unlimited = true;
  const std::unique_ptr<Job> job = operation.command->Plan(context, operation, {});
  if (job && job->KnownUnits() > kMostSteps * units) return std::nullopt;
  const WriteTxn::Savepoint savepoint = txn.Save();
  Change change;
  while (job && !job->Step(txn, units, change)) {
    if (std::chrono::steady_clock::now() < until) continue;
    txn.RollBack(savepoint);
    return std::nullopt;
  }
  return change;
}

}  // namespace

std::vector<Change> ResolveWrite(CommandContext& context, const std::vector<Operation>& operations,
                                 const WriteOptions& options, std::optional<RunningJob>* job) {
  StoreTxn& txn = context.txn;
  const bool has_id = !options.request_id.empty();
  ValidateRequest(options);
  const uint64_t content = has_id ? HashOfOperations(operations) : 0;
  if (has_id) {
    if (auto first = RequestIds::Recall(txn, options, content)) return std::move(*first);
  }
  txn.set_request_id(options.request_id);
  const ScopeExit forget_id([&] { txn.set_request_id({}); });
  std::vector<Change> changes;
  const bool may_be_long = job != nullptr && MayBecomeJob(operations);
  // The notes go into the commit that decides the job.
  if (may_be_long) ApplyEach(context, std::span(operations).subspan(1));
  if (!may_be_long) {
    changes = ApplyEach(context, operations);
  } else if (const std::optional<Change> change = TryInOneCommit(context, operations[0])) {
    changes = {*change};
  } else {
    job->emplace(txn, operations, options);
    return {};
  }
  if (has_id) txn.features().Get<RequestIds>().Remember(txn, options, content, changes);
  return changes;
}

std::vector<Change> CommitWrite(StoreCore& core, const std::vector<Operation>& operations,
                                const WriteOptions& options, const WriteChecks& checks) {
  std::vector<Change> changes;
  std::optional<RunningJob> job;
  FetchAhead(core, operations);
  const uint64_t number = core.Write({.sync = options.sync}, [&](StoreTxn& txn) {
    if (checks.before) checks.before(txn);
    CommandContext context(txn);
    changes = ResolveWrite(context, operations, options, &job);
    if (checks.after) checks.after(changes.at(0));
  });
  if (job) return {job->Run()};
  for (Change& change : changes) change.commit = number;
  return changes;
}

}  // namespace ladder::detail
