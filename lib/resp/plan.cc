#include "resp/plan.h"

#include <utility>

namespace ladder::resp {
namespace {

uint64_t Tally(Answer::Kind kind, const Change& change) {
  if (kind == Answer::kRows) return change.count;
  if (kind == Answer::kInserted) return change.outcome == Outcome::kInserted ? 1 : 0;
  if (kind == Answer::kChanged && change.outcome == Outcome::kUnchanged) return 0;
  return change.outcome == Outcome::kSkipped ? 0 : 1;
}

}  // namespace

void RequireChanges(std::span<const Change> changes, std::size_t count) {
  if (changes.size() >= count) return;
  throw Failure{{Code::kOutcomeUnknown, "the writer did not say what each operation did"}};
}

void Answer::Write(std::span<const Change> changes, Replies& replies) const {
  RequireChanges(changes, end);
  changes = changes.subspan(first, end - first);
  if (kind == kOk) return replies.Ok();
  if (kind == kLastScore) {
    if (changes.empty() || changes.back().outcome == Outcome::kSkipped) return replies.Null();
    // The write has landed, so even a sum that no double holds is no error.
    return replies.DoubleAsText(scale.ToText(changes.back().new_score.value_or(Score(0))));
  }
  uint64_t total = 0;
  for (const Change& change : changes) total += Tally(kind, change);
  replies.Integer(static_cast<int64_t>(total));
}

Plan::Subject Plan::Look(std::string_view name, KeyType type) {
  if (keys_.forwards() && !caught_up_ && !planned_.contains(name) &&
      keys_.Find(name, KeyType::kAny) == nullptr) {
    keys_.Write(Batch());
    caught_up_ = true;
  }
  return LookToCreate(name, type);
}

Plan::Subject Plan::LookToCreate(std::string_view name, KeyType type) {
  const auto planned = planned_.find(name);
  const Key* key = planned == planned_.end() ? keys_.Find(name, KeyType::kAny) : nullptr;
  if (key == nullptr && (planned == planned_.end() || !planned->second)) {
    return {name, name,
            type == KeyType::kHash ? service::HashOptions() : keys_.sorted_sets().For(name), false,
            true};
  }
  const BoardOptions& options = key != nullptr ? key->view.options() : *planned->second;
  // An earlier operation may take the key away, and a key of the other type can then be made.
  if (type != KeyType::kAny && service::IsHash(options) != (type == KeyType::kHash) &&
      changes() > 0)
    RequireOwnCommit();
  RequireType(options, type);
  // The name of a series finds the season that is open when the batch commits.
  const bool by_name = key == nullptr || by_name_ || key->series;
  return {name, by_name ? Target(name) : Target(*key->board), options, true, by_name};
}

std::optional<Score> Plan::ScoreOf(std::string_view name, std::string_view member) {
  if (!keys_.forwards()) keys_.RequireOneState();
  const Key* key = planned_.contains(name) ? nullptr : keys_.Find(name);
  return key != nullptr ? keys_.ScoreOf(*key, member) : std::nullopt;
}

void Plan::RefuseSeason(std::string_view name) {
  const Key* key = keys_.Find(name, KeyType::kAny);
  if (key == nullptr || !Must(key->view.Summary()).season) return;
  if (key->series)
    Refuse("'" + std::string(name) + "' is a series, which only LADDER.SEASON.DROP drops");
  Refuse("'" + std::string(name) + "' is a season, which only its series can drop or replace");
}

void Plan::Create(const Subject& key) {
  // By the time of the commit, its last member may have gone and taken the board along.
  const bool may_vanish = key.by_name && key.options.drop_when_empty && !keys_.in_one_state();
  if (key.exists && !may_vanish) return;
  batch().CreateBoard(key.name, key.options);
  created_until_ = changes();
  if (!key.exists) planned_.insert_or_assign(std::string(key.name), key.options);
}

void Plan::Require(const Subject& key, std::string_view member, const std::optional<Score>& score) {
  if (keys_.in_one_state()) return;
  batch().Require(key.target, member, score);
  ++preconditions_;
}

void Plan::Drop(std::string_view name) {
  if (!CanBeBoardName(name)) return;
  batch().DropBoard(name);
  planned_.insert_or_assign(std::string(name), std::nullopt);
}

void Plan::Rename(const Subject& key, std::string_view new_name) {
  Drop(new_name);
  batch().RenameBoard(key.name, new_name);
  planned_.insert_or_assign(std::string(new_name), key.options);
  planned_.insert_or_assign(std::string(key.name), std::nullopt);
}

}  // namespace ladder::resp
