// Design 3: GCC's order-statistics tree, with a hash map from member to key.
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>

#include "contenders/in_memory.h"

namespace ladder::bench {
namespace {

class PbdsBoard final : public Client {
 public:
  PbdsBoard(uint64_t members, const Population& population) {
    keys_.reserve(members);
    population([this](std::span<const Update> chunk) { WriteBatch(chunk); });
  }

  uint64_t Rank(std::string_view member) override { return RankOf(keys_.find(member)->second); }

  Place Find(std::string_view member) override {
    const OrderKey key = keys_.find(member)->second;
    return {RankOf(key), 1 + tree_.order_of_key(key)};
  }

  void Page(uint64_t offset, std::size_t count, const RowVisitor& visit) override {
    for (auto row = tree_.find_by_order(offset); row != tree_.end() && count > 0; ++row, --count) {
      visit(*row->second, row->first.score);
    }
  }

  void Write(const Update& update) override {
    auto entry = keys_.find(update.member.view());
    if (entry == keys_.end()) {
      entry = keys_.emplace(update.member.view(), OrderKey{}).first;
    } else {
      if (ScoreAfter(update, entry->second.score) == entry->second.score) return;
      tree_.erase(entry->second);
    }
    entry->second = {ScoreAfter(update, entry->second.score), ++arrivals_};
    tree_.insert({entry->second, &entry->first});
  }

  std::string RemoveTop() override {
    std::string member = *tree_.begin()->second;
    tree_.erase(tree_.begin());
    keys_.erase(member);
    return member;
  }

 private:
  uint64_t RankOf(OrderKey key) const { return 1 + tree_.order_of_key({key.score, 0}); }

  MemberMap<OrderKey> keys_;
  // Each id is stored once, in the map.
  __gnu_pbds::tree<OrderKey, const std::string*, std::less<>, __gnu_pbds::rb_tree_tag,
                   __gnu_pbds::tree_order_statistics_node_update>
      tree_;
  uint64_t arrivals_ = 0;
};

}  // namespace

std::unique_ptr<Contender> StartPbds(const Setting& /*setting*/) {
  return std::make_unique<InMemory<PbdsBoard>>("pb_ds red-black tree with std::unordered_map");
}

// Makes malloc use one heap and never give it back, and asks for huge pages in much of it.
std::unique_ptr<Contender> StartPbdsInHugePages(const Setting& /*setting*/) {
  constexpr int kStepBytes = 1 << 30;
  constexpr int kSteps = 16;
  mallopt(M_ARENA_MAX, 1);        // NOLINT(concurrency-mt-unsafe)
  mallopt(M_MMAP_MAX, 0);         // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, -1);  // NOLINT(concurrency-mt-unsafe)
  char* const begin = static_cast<char*>(sbrk(0));
  std::vector<std::unique_ptr<char[]>> steps;  // NOLINT(modernize-avoid-c-arrays)
  while (steps.size() < kSteps) steps.emplace_back(new char[kStepBytes]);
  if (madvise(begin, static_cast<char*>(sbrk(0)) - begin, MADV_HUGEPAGE) != 0) {
    throw Skipped("there are no huge pages");
  }
  return std::make_unique<InMemory<PbdsBoard>>("the same pb_ds tree and map, in huge pages");
}

}  // namespace ladder::bench
