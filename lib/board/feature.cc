#include "board/feature.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "engine/snapshot_view.h"

namespace ladder::detail {

Features::Features(std::vector<std::unique_ptr<Feature>> all) : all_(std::move(all)) {
  LADDER_ASSERT(all_.size() <= 8 * sizeof(BoardState::listeners));
  record_types_ = {
      {RecordKind::kDeadline, RecordType::Role::kDerived, "series and deadlines", "a deadline"},
      {RecordKind::kAlarm, RecordType::Role::kDerived, "series and deadlines", "an alarm"}};
  for (const auto& feature : all_) {
    for (const RecordType& type : feature->RecordTypes()) {
      LADDER_ASSERT(std::ranges::count(record_types_, type.kind, &RecordType::kind) == 0);
      record_types_.push_back(type);
    }
  }
  std::ranges::sort(record_types_, {}, &RecordType::kind);
}

BoardState Features::StateOf(const BoardRecord& board) const {
  BoardState state{board.trees, board.listed, board.options.cap,
                   board.deadline.value_or(Time::max()), board.alarm.value_or(Time::max())};
  state.needs_every_event = board.trees.used_sides != 0;
  for (const auto& feature : all_) feature->Configure(board, state);
  for (std::size_t i = 0; i < all_.size(); ++i) {
    if (all_[i]->Listens(state, board.options)) state.listeners |= uint32_t{1} << i;
  }
  return state;
}

void Features::Permit(BoardRequest request, std::string_view name, const BoardRecord& board) const {
  for (const auto& feature : all_) feature->Permit(request, name, board);
}

bool Features::HidesIn(View& view, std::string_view space, std::string_view id) const {
  return std::ranges::any_of(
      all_, [&](const auto& feature) { return feature->HidesIn(view, space, id); });
}

Features::HiddenTest Features::HiddenIn(const Snapshot& snapshot, const std::string& space) const {
  const auto hides_any = [&](const auto& feature) { return feature->HidesAnyIn(snapshot, space); };
  if (std::ranges::none_of(all_, hides_any)) return {};
  return [this, &snapshot, space](std::string_view id) {
    SnapshotView view(snapshot);
    return HidesIn(view, space, id);
  };
}

void RequireWritable(std::string_view name, const BoardState& state, BoardState::Writable needed) {
  if (state.writable <= needed) return;
  Fail(Code::kConflict, std::string(state.noun) + " " + Quote(name) + " " + state.condition);
}

void RequireSettableScores(std::string_view name, const BoardState& state) {
  if (state.computed_scores == nullptr) return;
  Fail(Code::kInvalidArgument, "board " + Quote(name) + " " + state.computed_scores);
}

}  // namespace ladder::detail
