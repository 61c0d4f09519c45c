#include "checks.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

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

Figures CheckRanks(Rig& rig) {
  constexpr uint64_t kSamples = 1000;
  const Workload& workload = rig.job.workload;
  std::vector<std::pair<uint64_t, uint64_t>> updates;  // Members and steps.
  for (uint64_t step = 0; step < rig.step; ++step) {
    updates.emplace_back(workload.IndexUpdatedAt(step), step);
  }
  std::ranges::sort(updates);
  const auto for_each_score = [&](uint64_t stride, const auto& visit) {
    auto update = updates.begin();
    for (uint64_t index = 0; index < workload.members(); index += stride) {
      std::optional<uint64_t> last;
      for (; update != updates.end() && update->first <= index; ++update) {
        if (update->first == index) last = update->second;
      }
      visit(index, last ? workload.UpdateAt(*last).value : workload.InitialScore(index));
    }
  };

  std::vector<std::pair<int64_t, uint64_t>> samples;  // Scores and members, the worst first.
  // The slow designs are asked for a few only.
  const uint64_t wanted = rig.step == 0 ? 3 : kSamples;
  for_each_score(std::max<uint64_t>(1, workload.members() / wanted),
                 [&](uint64_t index, int64_t score) { samples.emplace_back(score, index); });
  std::ranges::sort(samples);
  std::vector<uint64_t> beating(samples.size() +
                                1);  // The members who beat just this many samples.
  for_each_score(1, [&](uint64_t /*index*/, int64_t score) {
    ++beating[std::ranges::lower_bound(samples, std::pair(score, uint64_t{0})) - samples.begin()];
  });

  const std::shared_ptr<Client> client = rig.contender->Connect(Sharing::kAlone);
  uint64_t expected = 1;
  for (std::size_t i = samples.size(); i-- > 0;) {
    expected += beating[i + 1];
    const uint64_t rank = client->Rank(workload.Id(samples[i].second).view());
    if (rank == expected) continue;
    throw std::runtime_error("it gives rank " + std::to_string(rank) + " for " +
                             std::to_string(expected));
  }
  return {};
}

}  // namespace ladder::bench
