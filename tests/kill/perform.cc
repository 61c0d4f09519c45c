#include "harness/must.h"
#include "kill/step.h"

namespace ladder::test {
namespace {

using harness::Must;

void CreateBoards(const Store& store, const GameStep& step) {
  Batch batch;
  batch.CreateBoard(kArena, {.ties = Ties::kId});
  batch.CreateBoard(kSideBoard, {.ties = Ties::kId, .dense = true});
  batch.CreateBoard(kLikes, {.ties = Ties::kId, .votes = Votes::kPerMember, .id_space = "songs"});
  batch.CreateBoard(kChoice, {.ties = Ties::kId, .votes = Votes::kOneChoice, .id_space = "songs"});
  for (const std::string& name : step.names) {
    batch.CreateSeries(name, {.board = {.ties = Ties::kId},
                              .schedule = Schedule::Daily(),
                              .keep = kKeptSeasons,
                              .drop_unpaid = true});
  }
  Must(store.Write(batch));
}

void WriteEdits(const Store& store, const GameStep& step) {
  Batch batch;
  for (const GameEdit& edit : step.edits) {
    if (edit.voter.empty()) {
      batch.Submit(edit.board, edit.member, edit.value);
    } else if (edit.retract) {
      batch.Retract(edit.board, edit.voter, edit.member);
    } else {
      batch.Vote(edit.board, edit.voter, edit.member, {.weight = edit.value});
    }
  }
  Must(store.Write(batch));
}

void LoadEdits(const Store& store, const GameStep& step) {
  Loader loader = Must(store.Load(kArena, {.ties = Ties::kId}));
  for (const GameEdit& edit : step.edits) Must(loader.Add(edit.member, edit.value));
  Must(loader.Finish());
}

void Pay(const Store& store, const GameStep& step) {
  Batch batch;
  batch.StartPayout(step.names[0], step.day - 1, {Tier::Rank("gold", 1)});
  batch.AcknowledgePayout(step.names[0], step.day - 1, step.last);
  Must(store.Write(batch));
}

}  // namespace

void Perform(const Store& store, const GameStep& step) {
  using Kind = GameStep::Kind;
  const auto arena = [&] { return Must(store.OpenBoard(kArena)); };
  switch (step.kind) {
    case Kind::kCreate:
      return CreateBoards(store, step);
    case Kind::kEdit:
      return WriteEdits(store, step);
    case Kind::kNextDay:
      return Must(Must(store.OpenSeries(step.names[0])).Current().status());
    case Kind::kLoad:
      return LoadEdits(store, step);
    case Kind::kRemovePositions:
      return Must(arena().RemovePositions(step.first, step.last).status());
    case Kind::kRemoveScores:
      return Must(arena().RemoveInRange({.best = step.last, .worst = step.first}).status());
    case Kind::kCheckpoint:
      return Must(arena().Scan([](const Standing& /*row*/) { return false; }));
    case Kind::kHide:
      return Must(store.Hide(step.names[0]).status());
    case Kind::kUnhide:
      return Must(store.Unhide(step.names[0]).status());
    case Kind::kPurgeVotes:
      return Must(store.PurgeVotes(step.names[0]).status());
    case Kind::kErase:
      return Must(store.Erase(step.names[0]).status());
    case Kind::kSeal:
      return Must(Must(store.OpenSeries(step.names[0])).Seal(step.day - 1));
    case Kind::kPay:
      return Pay(store, step);
  }
}

}  // namespace ladder::test
