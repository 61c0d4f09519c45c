#include "features/groups/stays.h"

#include <algorithm>

#include "features/groups/memberships.h"

namespace ladder::detail {

std::string StaysKey(uint64_t board_id, const GroupRanking& ranking, std::string_view member) {
  return (OwnedKey(board_id, kStaysRecord) + static_cast<char>(ranking.rows)).append(member);
}

std::vector<Stay> DecodeStays(const BoardOptions& options, std::optional<std::string_view> value) {
  std::vector<Stay> stays;
  for (ByteReader in(value.value_or(""), "a member's stays in groups"); !in.done();) {
    Stay& stay = stays.emplace_back();
    stay.since = Time(std::chrono::milliseconds(static_cast<int64_t>(in.Varint())));
    stay.group = in.String();
    in.Require(stay.group.size() <= kMaxNameBytes);
    for (uint64_t shares = in.Varint(); shares > 0; --shares) {
      const std::string_view group = in.String();
      in.Require(group.size() <= kMaxNameBytes);
      stay.earlier[std::string(group)] = ReadScoreWords(in, options.columns.size());
    }
  }
  return stays;
}

Shares SharesOf(const BoardOptions& options, const Stay& stay, const ScoreWords& score) {
  Shares shares = stay.earlier;
  Total own(options);
  own.Add(score);
  for (const auto& [group, share] : shares) {
    if (group != stay.group) own.Add(share, -1);
  }
  shares[stay.group] = own.score();
  return shares;
}

std::string ShareId(std::string_view group, std::string_view member) {
  std::string id;
  PutString(id, group);
  return id.append(member);
}

Stays::Stays(StoreTxn& txn, const BoardCell& board, const GroupRanking& ranking, GroupTree& tree,
             std::string_view member)
    : txn_(txn),
      board_(board),
      ranking_(ranking),
      tree_(tree),
      member_(member),
      key_(StaysKey(board.id, ranking, member)),
      stays_(DecodeStays(board.options, txn.Record(key_))) {}

Shares Stays::CurrentShares(const std::optional<EntryValue>& value) const {
  return value && !stays_.empty() ? SharesOf(board_.options, stays_.back(), value->score)
                                  : Shares();
}

std::string Stays::CurrentGroup() {
  return GroupIn(txn_.Record(SpaceKey(kMembershipRecord, board_.options.id_space, member_)),
                 ranking_.grouping);
}

void Stays::Begin(std::string group, Shares earlier) {
  const BoardOptions& options = board_.options;
  std::erase_if(earlier,
                [&](const auto& share) { return Total(options).Add(share.second).is_zero(); });
  const Time now = std::max(txn_.now(), stays_.empty() ? Time() : stays_.back().since);
  stays_.push_back({now, std::move(group), std::move(earlier)});
  while (stays_.size() > 1 && stays_[1].since <= now - options.keep_history)
    stays_.erase(stays_.begin());

  std::string value;
  for (const Stay& stay : stays_) {
    PutVarint(value, stay.since.time_since_epoch().count());
    PutString(value, stay.group);
    PutVarint(value, stay.earlier.size());
    for (const auto& [name, share] : stay.earlier) {
      PutString(value, name);
      PutScoreWords(value, share, options.columns.size());
    }
  }
  txn_.SetRecord(key_, value);
}

void Stays::MoveRows(const Shares& before, const Shares& after) {
  for (const auto& [group, share] : before) {
    if (group.empty() || after.contains(group)) continue;
    const std::string id = ShareId(group, member_);
    if (const std::optional<EntryValue> row = tree_.Find(id)) tree_.Remove(id, *row);
  }
  for (const auto& [group, share] : after) {
    const auto old = before.find(group);
    if (group.empty() || (old != before.end() && old->second == share)) continue;
    const std::string id = ShareId(group, member_);
    if (const std::optional<EntryValue> row = tree_.Find(id)) {
      tree_.Change(id, *row, {share, row->tie});
    } else {
      tree_.Add(id, group, {share, txn_.TakeArrivals(1)});
    }
  }
}

void Stays::Follow(const EntryEvent& event) {
  Shares before = CurrentShares(event.visible_before());
  if (txn_.PeekState(board_).writable == BoardState::Writable::kNot) {
    for (const auto& [group, share] : std::exchange(before, {})) {
      const std::string id = ShareId(group, member_);
      if (const std::optional<EntryValue> row = tree_.Find(id)) tree_.Anonymize(id, *row);
    }
  }
  if (event.after && (event.cause == Cause::kRevert || !event.before || stays_.empty())) {
    const auto then = std::find_if(stays_.rbegin(), stays_.rend(), [&](const Stay& stay) {
      return event.cause == Cause::kRevert && stay.since <= event.reverted_to;
    });
    Begin(event.before && !stays_.empty() ? stays_.back().group : CurrentGroup(),
          then != stays_.rend() ? SharesOf(board_.options, *then, event.after->score) : Shares());
  }
  MoveRows(before, CurrentShares(event.visible_after()));
  if (!event.after && !stays_.empty() &&
      (event.cause == Cause::kErasure || board_.options.keep_history.count() == 0)) {
    txn_.SetRecord(key_, std::nullopt);
  }
}

void Stays::MoveTo(const std::string& group, const MemberSlot& slot) {
  const Shares before = CurrentShares(slot.visible());
  Begin(group, CurrentShares(slot.value));
  MoveRows(before, CurrentShares(slot.visible()));
}

void Stays::Restore(const EntryValue& value) {
  if (stays_.empty()) Begin(CurrentGroup(), {});
  MoveRows({}, CurrentShares(value));
}

}  // namespace ladder::detail
