#include "checks.h"

namespace ladder::bench {
namespace {

// Few enough bits to be exact in a double.
void Fold(uint64_t value, double& digest) {
  digest = static_cast<double>(Mix(static_cast<uint64_t>(digest) ^ Mix(value)) >> 12);
}

void CheckPlace(Client& client, std::string_view member) {
  const Place place = client.Find(member);
  bool there = false;
  client.Page(place.position - 1, 1, [&](std::string_view id, int64_t) { there = id == member; });
  if (!there || place.rank != client.Rank(member)) {
    throw std::runtime_error("its ranks, positions and pages contradict each other");
  }
}

void DigestBoard(Rig& rig, const Workload& workload, Figures& digests) {
  rig.Load(workload);
  Repeat({.calls = 2}, rig.BatchWriter(workload));
  Repeat({.calls = 200}, rig.SingleWriter(workload));

  const std::shared_ptr<Client> client = rig.contender->Connect(Sharing::kAlone);
  for (uint64_t index = 0; index < workload.members(); ++index) {
    Fold(client->Rank(workload.Id(index).view()), digests["ranks"]);
  }
  try {
    client->Page(0, workload.members() + 1,
                 [&](std::string_view, int64_t score) { Fold(score, digests["scores"]); });
  } catch (const Skipped&) {
    return;
  }
  for (uint64_t index = 0; index < workload.members(); ++index) {
    CheckPlace(*client, workload.Id(index).view());
  }
}

}  // namespace

Figures DigestAnswers(Rig& rig) {
  Figures digests;
  for (const Pattern pattern : {rig.job.workload.pattern(), Pattern::kTied}) {
    DigestBoard(rig, {pattern, 300}, digests);
  }
  return digests;
}

Figures CheckLoadedRanks(Rig& rig) {
  const Workload& workload = rig.job.workload;
  const std::shared_ptr<Client> client = rig.contender->Connect(Sharing::kAlone);
  for (const uint64_t index : {uint64_t{0}, workload.members() / 2, workload.members() - 1}) {
    const int64_t score = workload.InitialScore(index);
    uint64_t expected = 1;
    for (uint64_t other = 0; other < workload.members(); ++other) {
      if (workload.InitialScore(other) > score) ++expected;
    }
    if (const uint64_t rank = client->Rank(workload.Id(index).view()); rank != expected) {
      throw std::runtime_error("after the load it gives rank " + std::to_string(rank) + " for " +
                               std::to_string(expected));
    }
  }
  return {};
}

}  // namespace ladder::bench
