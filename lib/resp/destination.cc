#include "resp/destination.h"

#include <chrono>
#include <exception>
#include <random>

namespace ladder::resp {
namespace {

BoardOptions SortedSetIn(std::string_view id_space) {
  BoardOptions options = SortedSetOptions();
  options.id_space = id_space;
  return options;
}

}  // namespace

void RequireFewRows(uint64_t rows) {
  if (rows <= kMaxRows) return;
  throw Failure{{Code::kInvalidArgument, "this would take " + std::to_string(rows) +
                                             " rows in one step, and the limit is " +
                                             std::to_string(kMaxRows) +
                                             "; a STORE command outside MULTI has none"}};
}

void StoreMembers(const Call& call, std::string_view name, std::string_view id_space,
                  const ScoredMembers& members) {
  Plan plan(call.keys, true);
  plan.RefuseSeason(name);
  plan.Drop(name);
  if (!members.empty()) plan.batch().CreateBoard(plan.Look(name).name, SortedSetIn(id_space));
  for (const auto& [member, score] : members) plan.batch().Submit(name, member, score);
  plan.Write();
  call.replies.Integer(std::ssize(members));
}

LargeDestination::LargeDestination(const Call& call, std::string_view name,
                                   std::string_view id_space, Op op)
    : call_(call),
      name_(name),
      draft_("ladder:draft:" + std::to_string(std::random_device()()) + ':' +
             std::to_string(call.client.id)) {
  Plan(call.keys, true).RefuseSeason(name);
  const Store& store = call.keys.store();
  // So that a crash leaves nothing for good.
  Batch batch;
  batch.CreateBoard(draft_, SortedSetIn(id_space));
  batch.ExpireBoard(draft_, Must(store.Now()) + std::chrono::hours(24));
  Must(store.Write(batch));
  const auto going_on = [&call](const Progress&) { return !call.shared.stopping; };
  loader_ = Must(store.Load(draft_, SortedSetIn(id_space), {.op = op, .progress = going_on}));
}

LargeDestination::~LargeDestination() {
  loader_.reset();
  static_cast<void>(call_.keys.store().DropBoard(draft_));  // If it is still there.
}

void LargeDestination::AddFrom(
    const Board& board, const std::function<std::optional<double>(const Standing&)>& score_of) {
  std::exception_ptr thrown;
  const Status scanned = board.Scan([&](const Standing& row) {
    try {
      if (call_.shared.stopping) Refuse("the server is stopping");
      const std::optional<double> score = row.anonymous ? std::nullopt : score_of(row);
      if (score) Must(loader_->Add(row.member, *score));
    } catch (...) {
      thrown = std::current_exception();
    }
    return !thrown;
  });
  if (thrown) std::rethrow_exception(thrown);
  Must(scanned);
}

void LargeDestination::Finish() {
  const uint64_t members = Must(loader_->Finish()).members;
  Batch batch;
  batch.DropBoard(name_);
  if (members > 0) {
    batch.ExpireBoard(draft_, std::nullopt);
    batch.RenameBoard(draft_, name_);
  }
  call_.keys.Write(batch);
  call_.replies.Integer(static_cast<int64_t>(members));
}

}  // namespace ladder::resp
