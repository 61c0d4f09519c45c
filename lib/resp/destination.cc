#include "resp/destination.h"

#include <algorithm>
#include <chrono>

#include "resp/selection.h"

namespace ladder::resp {
namespace {

void LoadResult(const Call& call, const StoredResult& result) {
  LargeDestination destination(call, result.id_space, Op::kSet);
  for (const auto& [member, score] : result.members) destination.Add(member, score);
  destination.Finish(result.members.size());
}

}  // namespace

void RequireFewRows(uint64_t rows) {
  if (rows <= kMaxRows) return;
  throw Failure{{Code::kInvalidArgument, "this would take " + std::to_string(rows) +
                                             " rows in one step, and the limit is " +
                                             std::to_string(kMaxRows) +
                                             "; a STORE command outside MULTI has none"}};
}

void StoreResult(const Call& call, Words sources, uint64_t rows,
                 StoredResult (*read)(const Call&)) {
  // Reading a row takes about a fifth as long as writing one.
  constexpr uint64_t kRowsInShortRead = 5 * kRowsInShortCommit;
  const std::string_view name = call[1];
  RequireFewRows(rows);
  Plan plan(call.keys, true);
  plan.RefuseSeason(name);
  // If the key is a source too, a write to it during the load would be lost.
  const bool may_load = !call.client.in_exec && std::ranges::count(sources, name) == 0;
  if (may_load && rows > kRowsInShortRead) {
    return call.keys.Afterwards([&call, read] {
      StoredResult result;
      call.keys.InSnapshot([&] { result = read(call); });
      LoadResult(call, result);
    });
  }
  StoredResult result = read(call);
  if (may_load && result.members.size() > kRowsInShortCommit) {
    return call.keys.Afterwards([&call, result = std::move(result)] { LoadResult(call, result); });
  }
  plan.Drop(name);
  if (!result.members.empty())
    plan.batch().CreateBoard(name, call.keys.sorted_sets().For(name, result.id_space));
  for (const auto& [member, score] : result.members) plan.batch().Submit(name, member, score);
  plan.Write();
  call.replies.Integer(std::ssize(result.members));
}

LargeDestination::LargeDestination(const Call& call, std::string_view id_space, Op op)
    : call_(call), staging_(call.shared.staging_prefix + std::to_string(call.client.id)) {
  Plan(call.keys, true).RefuseSeason(call[1]);
  const Store& store = call.keys.store();
  const BoardOptions options = call.keys.sorted_sets().For(call[1], id_space);
  // So that a crash leaves nothing for good.
  Batch batch;
  batch.DropBoard(staging_);
  batch.CreateBoard(staging_, options);
  batch.ExpireBoard(staging_, Must(store.Now()) + std::chrono::hours(24));
  Must(store.Write(batch));
  const auto going_on = [&call](const Progress&) { return !call.shared.stopping; };
  loader_ = Must(store.Load(staging_, options, {.op = op, .progress = going_on}));
}

LargeDestination::~LargeDestination() {
  loader_.reset();
  static_cast<void>(call_.keys.store().DropBoard(staging_));  // If it is still there.
}

void LargeDestination::AddFrom(
    const BoardView& board, const std::function<std::optional<double>(const Standing&)>& score_of) {
  const BoardView view =
      Must(Must(call_.keys.store().TakeSnapshot()).OpenBoard(board.name())).WithoutMetadata();
  if (view.options().columns != board.options().columns) Refuse("a source was replaced meanwhile");
  std::vector<Standing> rows;
  for (uint64_t offset = 0; offset == 0 || rows.size() == kRowsAtOnce; offset += kRowsAtOnce) {
    if (call_.shared.stopping) Refuse("the server is stopping");
    Must(view.Page(offset, kRowsAtOnce, rows));
    for (const Standing& row : rows) {
      const std::optional<double> score = row.anonymous ? std::nullopt : score_of(row);
      if (score) Add(row.member, *score);
    }
  }
}

void LargeDestination::Finish(std::optional<uint64_t> count) {
  const uint64_t members = count.value_or(Must(loader_->Finish()).members);
  Batch batch;
  batch.DropBoard(call_[1]);
  if (members > 0) {
    batch.ExpireBoard(staging_, std::nullopt);
    batch.RenameBoard(staging_, call_[1]);
  }
  call_.keys.Write(batch);
  call_.replies.Integer(static_cast<int64_t>(members));
}

}  // namespace ladder::resp
