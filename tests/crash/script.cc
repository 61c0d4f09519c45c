#include "crash/script.h"

#include <array>
#include <utility>

#include "base/error.h"
#include "support/stores.h"

namespace ladder::test {
namespace {

using detail::Check;

constexpr std::array<const char*, 3> kScriptBoards = {"wins", "best", "laps"};
// Its metadata is so large that the reaper deletes it as a range.
constexpr const char* kBulkyBoard = "replays";
// Few enough that a load of more than kSmallLoadRows always rebuilds its board.
constexpr std::size_t kScriptMembers = 64;
constexpr std::size_t kSmallLoadRows = 4;

BoardOptions OptionsOf(const std::string& board) {
  if (board == "wins") return {.op = Op::kAdd, .dense = true};
  if (board == "best") return {.op = Op::kBest, .ties = Ties::kLast};
  if (board != "laps") return {};
  return {.columns = {{.name = "laps"}, {.name = "time", .order = Order::kLowFirst}},
          .ties = Ties::kId};
}

bool CreateInModel(StoreModel& model, const std::string& board) {
  return model.emplace(board, std::make_shared<ModelBoard>(OptionsOf(board))).second;
}

// Returns whether anything changed.
bool EditModel(StoreModel& model, const std::vector<Edit>& edits) {
  std::map<std::string, std::shared_ptr<ModelBoard>> copies;
  bool changed = false;
  for (const Edit& edit : edits) {
    std::shared_ptr<ModelBoard>& board = copies[edit.board];
    if (!board) model[edit.board] = board = std::make_shared<ModelBoard>(*model.at(edit.board));
    const Change change = edit.kind == Edit::Kind::kSubmit
                              ? board->Submit(edit.member, edit.score, edit.options)
                          : edit.kind == Edit::Kind::kRemove
                              ? board->Remove(edit.member)
                              : board->SetMetadata(edit.member, *edit.options.metadata);
    changed |= change.outcome != Outcome::kUnchanged && change.outcome != Outcome::kSkipped;
  }
  return changed;
}

template <typename T>
T Checked(Result<T> result) {
  Check(result.status());
  return *std::move(result);
}

void PerformEdits(const Store& store, const Step& step) {
  std::vector<Batch> batches(1);
  for (const Edit& edit : step.edits) {
    const Board board = Checked(store.OpenBoard(edit.board, OptionsOf(edit.board)));
    if (step.kind == Step::Kind::kQueue && batches.back().size() > 0) batches.emplace_back();
    Batch& batch = batches.back();
    if (edit.kind == Edit::Kind::kSubmit) {
      batch.Submit(board, edit.member, edit.score, edit.options);
    } else if (edit.kind == Edit::Kind::kRemove) {
      batch.Remove(board, edit.member);
    } else {
      batch.SetMetadata(board, edit.member, *edit.options.metadata);
    }
  }
  if (step.kind == Step::Kind::kBatch) return Check(store.Write(batches[0], {step.sync}).status());
  std::vector<PendingWrite> queued;
  queued.reserve(batches.size());
  for (const Batch& batch : batches)
    queued.push_back(Checked(store.WriteAsync(batch, {step.sync})));
  for (const PendingWrite& write : queued) Check(write.Wait().status());
}

void PerformLoad(const Store& store, const Step& step) {
  Loader loader = Checked(store.Load(step.board, OptionsOf(step.board)));
  for (const Edit& edit : step.edits) {
    Check(loader.Add({edit.member, edit.score, edit.options.metadata}));
  }
  Check(loader.Finish().status());
}

}  // namespace

Step Script::Next() {
  const std::string board = kScriptBoards[Roll(dice_, kScriptBoards.size())];
  const bool sync =
      syncing_ == Syncing::kAlways || (syncing_ == Syncing::kSometimes && Roll(dice_, 4) == 0);
  const std::size_t roll = Roll(dice_, 100);
  if (roll < 30) return {Step::Kind::kBatch, "", Edits(1, board, false), sync};
  if (roll < 60) return {Step::Kind::kBatch, "", Edits(2 + Roll(dice_, 24), "", false), sync};
  if (roll < 68) return {Step::Kind::kQueue, "", Edits(2 + Roll(dice_, 6), "", false), sync};
  if (roll < 71) return {Step::Kind::kLoad, board, Edits(kSmallLoadRows, board, true), true};
  if (roll < 76) return {Step::Kind::kLoad, board, Edits(8 + Roll(dice_, 50), board, true), true};
  if (roll < 81) return {Step::Kind::kDrop, board, {}, false};
  if (roll < 84) return BulkyStep();
  if (roll < 88 && syncing_ != Syncing::kNever) return {Step::Kind::kSync, "", {}, true};
  return {Step::Kind::kCheckpoint, "", {}, false};
}

// Of different members, and on any boards if none is named. Few scores make many ties.
std::vector<Edit> Script::Edits(std::size_t count, const std::string& board, bool only_submits) {
  std::vector<Edit> edits(count);
  std::size_t member = Roll(dice_, kScriptMembers);
  for (Edit& edit : edits) {
    member = (member + 27) % kScriptMembers;
    edit.member = "player-" + std::to_string(member);
    edit.board = board.empty() ? kScriptBoards[Roll(dice_, kScriptBoards.size())] : board;
    edit.score = Roll(dice_, 9);
    if (edit.board == "laps") edit.score.Append(Roll(dice_, 3));
    const std::size_t roll = Roll(dice_, 10);
    if (roll < 3) edit.options.metadata = std::string(Roll(dice_, 200), edit.member.back());
    if (roll == 0 && !only_submits) edit.kind = Edit::Kind::kAnnotate;
    if (roll > 7 && !only_submits) edit.kind = Edit::Kind::kRemove;
  }
  return edits;
}

Step Script::BulkyStep() {
  if (Roll(dice_, 3) > 0) return {Step::Kind::kDrop, kBulkyBoard, {}, false};
  Step step{Step::Kind::kLoad, kBulkyBoard, Edits(kSmallLoadRows + 1, kBulkyBoard, true), true};
  for (std::size_t i = 0; i < step.edits.size(); ++i) {
    step.edits[i].member = "replay-" + std::to_string(i);
    step.edits[i].options.metadata = std::string(kMaxMetadataBytes - Roll(dice_, 1000), 'r');
  }
  return step;
}

detail::Tuning TuningFor(uint64_t seed) {
  Dice dice(seed);
  detail::Tuning tuning = TinyTuning();
  tuning.sync_interval = {};
  tuning.small_load_rows = kSmallLoadRows;
  tuning.sort_bytes = 2 << 10;
  tuning.checkpoint_bytes = std::size_t{8 << 10} << (3 * Roll(dice, 3));
  tuning.database.memtable_bytes = std::size_t{8 << 10} << Roll(dice, 4);
  tuning.database.largest_batched_image = std::array{0, 60, 1000, 1000}[Roll(dice, 4)];
  // Small files give each level several.
  if (Roll(dice, 2) == 0) tuning.database.table_file_bytes = 1 << 10;
  tuning.database.journal_file_bytes = std::size_t{256} << (2 * Roll(dice, 4));
  tuning.header_bytes = Roll(dice, 2) << 14;
  return tuning;
}

detail::Tuning SteadyTuning(std::size_t largest_batched_image) {
  detail::Tuning tuning = TuningFor(0);
  tuning.checkpoint_bytes = tuning.dirty_node_bytes = 1 << 20;
  tuning.database.memtable_bytes = 32 << 10;
  tuning.database.journal_file_bytes = 2 << 10;
  tuning.database.largest_batched_image = largest_batched_image;
  return tuning;
}

std::vector<StoreModel> Predict(StoreModel model, const Step& step) {
  std::vector<StoreModel> commits;
  if (step.kind == Step::Kind::kDrop && model.erase(step.board) > 0) commits.push_back(model);
  if (step.kind == Step::Kind::kLoad) {
    // A rebuild first reserves its trees, in a commit that shows nothing.
    const bool rebuilds = step.edits.size() > kSmallLoadRows;
    if (rebuilds) commits.push_back(model);
    CreateInModel(model, step.board);
    if (EditModel(model, step.edits) || rebuilds) commits.push_back(model);
    return commits;
  }
  for (const Edit& edit : step.edits) {
    if (CreateInModel(model, edit.board)) commits.push_back(model);
  }
  if (step.kind == Step::Kind::kBatch && EditModel(model, step.edits)) commits.push_back(model);
  if (step.kind == Step::Kind::kQueue) {
    for (const Edit& edit : step.edits) {
      if (EditModel(model, {edit})) commits.push_back(model);
    }
  }
  return commits;
}

Status Perform(const Store& store, const Step& step) {
  switch (step.kind) {
    case Step::Kind::kBatch:
    case Step::Kind::kQueue:
      return detail::Guard([&] { PerformEdits(store, step); });
    case Step::Kind::kLoad:
      return detail::Guard([&] { PerformLoad(store, step); });
    case Step::Kind::kDrop: {
      const Status dropped = store.DropBoard(step.board);
      return dropped.code() == Code::kNotFound ? Status() : dropped;
    }
    case Step::Kind::kSync:
      return store.Sync();
    case Step::Kind::kCheckpoint:
      return detail::Guard([&] { Checkpoint(store); });
  }
  return {};
}

}  // namespace ladder::test
