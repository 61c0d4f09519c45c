#include "live/moderation.h"

#include "api/access.h"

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

Result<MemberReport> Store::Describe(std::string_view member, std::string_view id_space) const {
  return detail::Guard([&] {
    detail::StoreState& store = detail::Held(state_);
    store.timekeeper.TryCatchUp();
    MemberReport report;
    store.engine.committer().Examine([&](detail::Draft& draft) {
      report = detail::Moderator(store.engine, draft, id_space, member).Describe();
    });
    return report;
  });
}

}  // namespace ladder
