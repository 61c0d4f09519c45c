#include "features/moderation/moderator.h"

#include "api/access.h"
#include "board/board_options.h"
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

Result<bool> Store::IsHidden(std::string_view member, std::string_view id_space) const {
  return detail::Guard([&] {
    detail::ValidateMember(member);
    detail::ValidateName(id_space, "an id space's name");
    const std::string key = SpaceKey(detail::RecordKind::kBan, id_space, member);
    return detail::Held(state_).engine.reader().Read(
        [&](detail::View& view) { return view.Record(key).has_value(); });
  });
}

Result<std::vector<std::string>> Store::ListHidden(std::string_view id_space, std::string_view from,
                                                   std::size_t count) const {
  return detail::Guard([&] {
    detail::ValidateName(id_space, "an id space's name");
    const std::string prefix = SpaceKey(detail::RecordKind::kBan, id_space);
    std::vector<std::string> ids;
    detail::Held(state_).engine.reader().ScanRecords(
        {prefix + std::string(from), detail::PrefixRange(prefix).end},
        [&](std::string_view key, std::string_view /*value*/) {
          if (ids.size() < count) ids.emplace_back(key.substr(prefix.size()));
          return ids.size() < count;
        });
    return ids;
  });
}

Result<MemberReport> Store::Describe(std::string_view member, std::string_view id_space) const {
  return detail::Guard([&] {
    detail::StoreState& store = detail::Held(state_);
    store.timekeeper.TryCatchUp();
    MemberReport report;
    store.engine.committer().Examine([&](detail::WriteTxn& txn) {
      report = detail::Moderator(store.engine, txn, id_space, member).Describe();
    });
    return report;
  });
}

}  // namespace ladder
