#include "engine/pending_view.h"

#include <boost/multi_index/identity.hpp>
#include <boost/multi_index/member.hpp>
#include <boost/multi_index/ranked_index.hpp>
#include <boost/multi_index_container.hpp>
#include <deque>
#include <map>
#include <string>

#include "tree/search.h"

namespace ladder::detail {

namespace multi_index = boost::multi_index;

// An entry at its pending place.
struct PendingArrival {
  std::string key;
  uint64_t committed_before;  // The committed entries that sort before it, departed or not.
  std::size_t entry;          // In Pending::entries().
};

// What PendingOrder holds of one pending entry.
struct IndexedEntry {
  bool departed = false;
  std::optional<std::string> arrival_key;
};

struct PendingOrder::OfTree {
  // The committed offsets of the entries that have left their committed place.
  boost::multi_index_container<
      uint64_t,
      multi_index::indexed_by<multi_index::ranked_unique<multi_index::identity<uint64_t>>>>
      departures;
  boost::multi_index_container<
      PendingArrival,
      multi_index::indexed_by<multi_index::ranked_unique<
          multi_index::member<PendingArrival, std::string, &PendingArrival::key>, std::less<>>>>
      arrivals;
  // Indexes of Pending::entry_steps() that these two have yet to take in.
  std::deque<std::size_t> waiting;

  uint64_t Staying(uint64_t committed_before) const {
    return committed_before - departures.lower_bound_rank(committed_before);
  }
  // The committed offset of the entry that has `staying` others, which have not left, before it.
  uint64_t CommittedOffset(uint64_t staying) const {
    return staying + CountLeading(departures.size(),
                                  [&](std::size_t i) { return *departures.nth(i) - i <= staying; });
  }
};

struct PendingOrder::State {
  uint64_t revision = 0;
  std::size_t steps_done = 0;
  std::vector<IndexedEntry> entries;
  std::map<TreeId, OfTree> trees;
};

PendingOrder::PendingOrder(const Pending& pending) : pending_(pending) {}
PendingOrder::~PendingOrder() = default;

void PendingOrder::Clear() { state_.reset(); }

const PendingOrder::OfTree* PendingOrder::Update(CacheView& committed, TreeId tree) {
  const std::vector<Pending::EntryStep>& steps = pending_.entry_steps();
  if (steps.empty()) return nullptr;
  if (!state_ || state_->revision != pending_.revision()) {
    state_ = std::make_unique<State>();
    state_->revision = pending_.revision();
  }
  state_->entries.resize(pending_.entries().size());
  for (; state_->steps_done < steps.size(); ++state_->steps_done) {
    const TreeId changed = pending_.entries()[steps[state_->steps_done].entry].tree;
    state_->trees[changed].waiting.push_back(state_->steps_done);
  }
  const auto found = state_->trees.find(tree);
  if (found == state_->trees.end()) return nullptr;
  OfTree& order = found->second;
  // After a miss it goes on only to gather the other misses.
  for (std::size_t missed = 0; missed < order.waiting.size();) {
    const std::size_t entry = steps[order.waiting[missed]].entry;
    const EntryChange& change = pending_.entries()[entry];
    IndexedEntry& indexed = state_->entries[entry];
    const auto offset_of = [&](const EntryValue& value) {
      return committed.CountBefore(tree, SortKey(tree, change.id, value));
    };
    const bool departs = change.before && !indexed.departed;
    const uint64_t from = departs ? offset_of(*change.before) : 0;
    const uint64_t to = change.after ? offset_of(*change.after) : 0;
    if (committed.missed()) {
      ++missed;
      continue;
    }
    if (departs) order.departures.insert(from);
    indexed.departed = true;
    if (indexed.arrival_key) order.arrivals.erase(*indexed.arrival_key);
    indexed.arrival_key.reset();
    if (change.after) {
      indexed.arrival_key.emplace(SortKey(tree, change.id, *change.after));
      order.arrivals.insert({*indexed.arrival_key, to, entry});
    }
    order.waiting.pop_front();
  }
  return committed.missed() ? nullptr : &order;
}

std::optional<std::string_view> PendingView::Record(std::string_view key) {
  const auto record = pending_.records().find(key);
  return record != pending_.records().end() ? record->second : committed_.Record(key);
}

uint64_t PendingView::Size(TreeId tree) {
  const uint64_t size = committed_.Size(tree);
  return missed() ? size : size + pending_.GrowthOf(tree);
}

std::optional<EntryValue> PendingView::Find(TreeId tree, std::string_view id) {
  const EntryChange* change = pending_.FindEntry(tree, id);
  return change != nullptr ? change->after : committed_.Find(tree, id);
}

uint64_t PendingView::CountBefore(TreeId tree, std::string_view key) {
  const PendingOrder::OfTree* order = order_.Update(committed_, tree);
  const uint64_t before = committed_.CountBefore(tree, key);
  if (order == nullptr) return before;
  return order->Staying(before) + order->arrivals.lower_bound_rank(key);
}

std::optional<uint64_t> PendingView::Rows(TreeId tree, uint64_t offset, std::size_t count,
                                          EntryList& rows) {
  const PendingOrder::OfTree* order = order_.Update(committed_, tree);
  if (order == nullptr) return committed_.Rows(tree, offset, count, rows);
  const uint64_t size = Size(tree);
  if (missed() || offset >= size) return std::nullopt;
  const uint64_t end = offset + std::min<uint64_t>(count, size - offset);

  const auto offset_of = [&](std::size_t arrival) {
    return arrival + order->Staying(order->arrivals.nth(arrival)->committed_before);
  };
  std::size_t arrival =
      CountLeading(order->arrivals.size(), [&](std::size_t i) { return offset_of(i) < offset; });
  while (offset < end) {
    const uint64_t next_arrival = arrival < order->arrivals.size() ? offset_of(arrival) : end;
    if (next_arrival == offset) {
      const EntryChange& change = pending_.entries()[order->arrivals.nth(arrival++)->entry];
      rows.push_back({change.id, *change.after});
      ++offset;
      continue;
    }
    // Committed rows, up to the next one that arrives or has left.
    const uint64_t first = order->CommittedOffset(offset - arrival);
    uint64_t run = std::min(next_arrival, end) - offset;
    const auto departure = order->departures.upper_bound(first);
    if (departure != order->departures.end()) run = std::min(run, *departure - first);
    committed_.Rows(tree, first, run, rows);
    offset += run;
  }
  return std::nullopt;
}

}  // namespace ladder::detail
