// The calls for groups, profiles, marks, ballots, history, the feed and the audit trail.
#include "api/access.h"
#include "board/board_options.h"
#include "features/audit/audit.h"
#include "features/feed/feed_reader.h"
#include "features/groups/memberships.h"
#include "features/history/history.h"
#include "features/history/revert.h"
#include "features/polls/polls.h"
#include "features/profiles/profiles.h"

namespace ladder {

using detail::Guard;
using detail::Held;
using detail::WriteOne;

namespace {

std::optional<std::string> RecordOfId(detail::StoreCore& core, detail::RecordKind kind,
                                      std::string_view space, std::string_view id) {
  detail::ValidateMember(id);
  detail::ValidateName(space, "an id space's name");
  const std::string key = SpaceKey(kind, space, id);
  return core.reader().Read(
      [&](detail::View& view) { return std::optional<std::string>(view.Record(key)); });
}

}  // namespace

Result<Change> Store::SetGroup(std::string_view member, std::string_view grouping,
                               std::string_view group, std::string_view id_space,
                               const WriteOptions& write) const {
  return WriteOne(state_, write,
                  [&](Batch& batch) { batch.SetGroup(member, grouping, group, id_space); });
}

Result<std::map<std::string, std::string>> Store::GroupsOf(std::string_view member,
                                                           std::string_view id_space) const {
  return Guard([&] {
    return detail::DecodeMemberships(
        RecordOfId(Held(state_).core, detail::kMembershipRecord, id_space, member));
  });
}

Result<Change> Store::SetProfile(std::string_view member, std::string_view profile,
                                 std::string_view id_space, const WriteOptions& write) const {
  return WriteOne(state_, write,
                  [&](Batch& batch) { batch.SetProfile(member, profile, id_space); });
}

Result<std::string> Store::ProfileOf(std::string_view member, std::string_view id_space) const {
  return Guard([&] {
    return RecordOfId(Held(state_).core, detail::kProfileRecord, id_space, member).value_or("");
  });
}

Result<Change> Store::MarkRanks(Target board, const WriteOptions& write) const {
  return WriteOne(state_, write, [&](Batch& batch) { batch.MarkRanks(board); });
}

Result<FeedPage> Store::ReadFeed(uint64_t after, std::size_t count,
                                 std::chrono::milliseconds wait) const {
  return Guard([&] { return detail::ReadFeed(Held(state_).core, after, count, wait); });
}

Result<Change> Store::SetFeedLimit(uint64_t events, const WriteOptions& write) const {
  return WriteOne(state_, write, [&](Batch& batch) { batch.SetFeedLimit(events); });
}

Result<std::vector<AuditEntry>> Store::ReadAudit(const AuditQuery& query) const {
  return Guard([&] { return detail::ReadAudit(Held(state_).core, query); });
}

Status Store::CatchUp() const {
  return Guard([&] {
    detail::StoreCore& core = Held(state_).core;
    core.RequireDirectWrites();
    core.timekeeper().CatchUpOn({});
    core.timekeeper().RingAll();
  });
}

Result<Change> Board::Nominate(std::string_view member, const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.Nominate(*this, member); });
}

Result<std::vector<CastVote>> Board::VotesOf(std::string_view voter) const {
  return Guard([&] { return detail::VotesOf(Held(store_).core, *cell_, voter); });
}

Result<std::vector<CastVote>> Board::Voters(std::optional<std::string_view> after,
                                            std::size_t count) const {
  return Guard([&] { return detail::Voters(Held(store_).core, *cell_, after, count); });
}

Result<std::vector<HistoryEntry>> Board::History(std::string_view member, std::size_t count) const {
  return Guard([&] { return HistoryOf(Held(store_).core, *cell_, member, count); });
}

Result<Change> Board::Revert(Time to, std::optional<std::string_view> member,
                             const WriteOptions& write) const {
  return WriteOne(store_, write, [&](Batch& batch) { batch.Revert(*this, to, member); });
}

Status Board::PreviewRevert(Time to, std::optional<std::string_view> member,
                            const std::function<bool(const Restoration&)>& visit) const {
  return Guard([&] {
    const detail::CallbackScope scope(Held(store_));
    detail::PreviewRevert(store_->core, *cell_, to, member, [&](const Restoration& restoration) {
      return detail::CallHost(visit, restoration);
    });
  });
}

Result<TopUpdate> Board::WatchTop(std::size_t count, std::optional<uint64_t> after,
                                  std::chrono::milliseconds wait) const {
  return Guard([&] {
    TopUpdate update = AwaitTopChange(Held(store_).core, *cell_, count, after, wait);
    Result<std::vector<Standing>> rows = Top(update.changed ? count : 0);
    detail::Check(rows.status());
    update.rows = std::move(*rows);
    return update;
  });
}

}  // namespace ladder
