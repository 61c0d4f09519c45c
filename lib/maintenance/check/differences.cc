#include "maintenance/check/differences.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ladder::detail {
namespace {

struct Sighting {
  std::optional<EntryValue> member;
  std::vector<EntryValue> order;
};

// Calls `visit(entry, is_member)` for the members and then for the order.
template <typename Visit>
void VisitBothSides(const StoredTree& tree, ProgressMeter& progress, const Visit& visit) {
  for (PrefixScan scan = tree.Members(); scan.Valid(); scan.Next()) {
    if (const std::optional<Entry> entry = tree.MemberAt(scan)) visit(*entry, true);
    progress.Tick();
  }
  for (SegmentStore::Scan scan = tree.Order(); scan.Valid(); scan.Next()) {
    visit(scan.entry(), false);
    progress.Tick();
  }
}

// Ids are spread over buckets by their hash. This finds the first few whose two sides differ.
std::set<uint64_t> UnevenBuckets(const StoredTree& tree, uint64_t buckets, std::size_t most,
                                 ProgressMeter& progress) {
  std::vector<uint64_t> balances(buckets);
  VisitBothSides(tree, progress, [&](const Entry& entry, bool is_member) {
    const uint64_t hash = HashOfEntry(entry);
    balances[HashOfBytes(entry.id) % buckets] += is_member ? hash : 0 - hash;
  });
  std::set<uint64_t> uneven;
  for (uint64_t bucket = 0; bucket < buckets && uneven.size() < most; ++bucket) {
    if (balances[bucket] != 0) uneven.insert(bucket);
  }
  return uneven;
}

void DescribeSighting(const StoredTree& tree, std::string_view id, const Sighting& seen,
                      Findings& findings) {
  const auto report = [&](const std::string& problem) {
    findings.Add(Remedy::kRebuild, tree.Name(id) + " " + problem);
  };
  if (seen.order.empty()) report("is missing from the order");
  for (const EntryValue& value : seen.order) {
    if (value == seen.member) continue;
    const std::string score = tree.ScoreText(value.score);
    if (!seen.member) {
      report("is only in the order, with the score " + score);
    } else if (value.score != seen.member->score) {
      report("has the score " + tree.ScoreText(seen.member->score) + ", and " + score +
             " in the order");
    } else {
      report(value.tie != seen.member->tie ? "has another tie-break in the order"
                                           : "has another metadata flag in the order");
    }
  }
}

}  // namespace

void NameOrderDifferences(const StoredTree& tree, uint64_t entries, std::size_t memory_bytes,
                          ProgressMeter& progress, Findings& findings) {
  constexpr std::size_t kSightingBytes = 256;
  constexpr std::size_t kMostBuckets = 32;
  constexpr std::size_t kMostValues = 4;
  const uint64_t buckets = std::min<uint64_t>(entries, memory_bytes / sizeof(uint64_t)) + 1;
  const std::size_t bucket_bytes = (entries / buckets + 1) * kSightingBytes;
  const std::set<uint64_t> uneven = UnevenBuckets(
      tree, buckets, std::clamp<std::size_t>(memory_bytes / bucket_bytes, 1, kMostBuckets),
      progress);

  std::map<std::string, Sighting> sightings;
  VisitBothSides(tree, progress, [&](const Entry& entry, bool is_member) {
    if (!uneven.contains(HashOfBytes(entry.id) % buckets)) return;
    Sighting& seen = sightings[std::string(entry.id)];
    if (is_member) {
      seen.member = entry.value;
    } else if (seen.order.size() < kMostValues) {
      seen.order.push_back(entry.value);
    }
  });
  for (const auto& [id, seen] : sightings) DescribeSighting(tree, id, seen, findings);
}

void NameDistinctDifferences(const StoredTree& entries, const StoredTree& distinct,
                             ProgressMeter& progress, Findings& findings) {
  SegmentStore::Scan order = entries.Order();
  PrefixScan scores = distinct.Members();
  const auto next_score = [&] { return order.sort_key().substr(0, entries.id().score_bytes()); };
  while (order.Valid() || scores.Valid()) {
    const bool listed = scores.Valid() && (!order.Valid() || scores.key() <= next_score());
    const std::string score(listed ? scores.key() : next_score());
    uint64_t counted = 0;
    if (listed) {
      if (const std::optional<Entry> entry = distinct.MemberAt(scores)) counted = entry->value.tie;
      scores.Next();
    }
    uint64_t held = 0;
    for (; order.Valid() && next_score() == score; order.Next(), ++held) progress.Tick();
    if (held == counted) continue;
    findings.Add(Remedy::kRebuild, distinct.Name(score) + " is counted for " +
                                       Counted(counted, "member") + " and held by " +
                                       std::to_string(held));
  }
}

}  // namespace ladder::detail
