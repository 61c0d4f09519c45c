#include "features/moderation/moderation.h"
#include "api/access.h"
#include "board/board_options.h"
#include "features/moderation/moderator.h"
#include "format/score_codec.h"

namespace ladder {

Result<Change> Store::Hide(std::string_view member, std::string_view id_space,
                           const WriteOptions& write) const {
  return detail::WriteOne(state_, write, [&](Batch& batch) { batch.Hide(member, id_space); });
}

Result<Change> Store::Unhide(std::string_view member, std::string_view id_space,
                             const WriteOptions& write) const {
  return detail::WriteOne(state_, write, [&](Batch& batch) { batch.Unhide(member, id_space); });
}

Result<Change> Store::PurgeVotes(std::string_view voter, std::string_view id_space,
                                 const WriteOptions& write) const {
  return detail::WriteOne(state_, write, [&](Batch& batch) { batch.PurgeVotes(voter, id_space); });
}

Result<Change> Store::Erase(std::string_view member, std::string_view id_space,
                            const WriteOptions& write) const {
  return detail::WriteOne(state_, write, [&](Batch& batch) { batch.Erase(member, id_space); });
}

Result<Change> Store::EraseKeepingBan(std::string_view member, std::string_view id_space,
                                      const WriteOptions& write) const {
  return detail::WriteOne(state_, write,
                          [&](Batch& batch) { batch.EraseKeepingBan(member, id_space); });
}

Result<bool> Store::IsHidden(std::string_view member, std::string_view id_space) const {
  return detail::Guard([&] {
    detail::ValidateMember(member);
    detail::ValidateName(id_space, "an id space's name");
    return IsBanned(detail::Held(state_).core, id_space, member);
  });
}

Result<std::vector<std::string>> Store::ListHidden(std::string_view id_space, std::string_view from,
                                                   std::size_t count) const {
  return detail::Guard([&] {
    detail::ValidateName(id_space, "an id space's name");
    return ListBans(detail::Held(state_).core, id_space, from, count);
  });
}

Result<MemberReport> Store::Describe(std::string_view member, std::string_view id_space) const {
  return detail::Guard([&] {
    detail::StoreCore& core = detail::Held(state_).core;
    MemberReport report;
    core.Commit(
        {.only_reads = true},
        [&](detail::StoreTxn& txn) { report = DescribeId(txn, id_space, member); },
        core.timekeeper().CatchUp());
    return report;
  });
}

}  // namespace ladder
