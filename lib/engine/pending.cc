#include "engine/pending.h"

#include <algorithm>
#include <functional>

#include "format/keys.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kFewestSlots = 16;

// One large commit should not hold its memory for ever.
template <typename T>
void ClearAndShrink(std::vector<T>& items) {
  constexpr std::size_t kKeptItems = 1024;
  items.clear();
  if (items.capacity() > kKeptItems) items.shrink_to_fit();
}

}  // namespace

void Pending::Clear() {
  ClearAndShrink(record_.entries);
  ClearAndShrink(record_.records);
  ClearAndShrink(entry_steps_);
  ClearAndShrink(record_steps_);
  ClearAndShrink(slots_);
  slots_.resize(kFewestSlots);
  growth_.clear();
  records_.clear();

  kept_.release();
  bytes_ = 0;
  changed_kinds_.reset();
  ++revision_;
}

void Pending::Resume(const Counters& counters) {
  const uint64_t serial = std::max(counters.serial, record_.counters.serial);
  record_.counters = counters;
  record_.counters.serial = serial;
  record_.previous_commit = counters.commit;
  Clear();
}

std::string_view Pending::Keep(std::string_view bytes) {
  auto* kept = static_cast<char*>(kept_.allocate(bytes.size(), 1));
  bytes_ += bytes.size();
  return {kept, bytes.copy(kept, bytes.size())};
}

std::size_t Pending::SlotOf(TreeId tree, std::string_view id) const {
  const std::size_t mask = slots_.size() - 1;
  constexpr uint64_t kSpread = 0x9e3779b97f4a7c15;
  std::size_t slot = (std::hash<std::string_view>()(id) + (tree.bits() * kSpread >> 32)) & mask;
  for (; slots_[slot] != 0; slot = (slot + 1) & mask) {
    const EntryChange& change = record_.entries[slots_[slot] - 1];
    if (change.tree == tree && change.id == id) break;
  }
  return slot;
}

const EntryChange* Pending::FindEntry(TreeId tree, std::string_view id) const {
  if (record_.entries.empty()) return nullptr;
  const uint32_t found = slots_[SlotOf(tree, id)];
  return found != 0 ? &record_.entries[found - 1] : nullptr;
}

void Pending::SetEntry(TreeId tree, std::string_view id, const std::optional<EntryValue>& current,
                       const std::optional<EntryValue>& next) {
  std::vector<EntryChange>& entries = record_.entries;
  if (2 * entries.size() >= slots_.size()) {
    slots_ = std::vector<uint32_t>(8 * slots_.size());
    for (uint32_t i = 0; i < entries.size(); ++i) {
      slots_[SlotOf(entries[i].tree, entries[i].id)] = i + 1;
    }
  }
  uint32_t& slot = slots_[SlotOf(tree, id)];
  if (slot == 0) {
    entries.push_back({tree, Keep(id), current, current});
    slot = static_cast<uint32_t>(entries.size());
  }
  entry_steps_.push_back({slot - 1, current});
  SetAfter(entries[slot - 1], next);
  bytes_ += sizeof(EntryChange);
}

void Pending::SetAfter(EntryChange& change, const std::optional<EntryValue>& after) {
  if (after.has_value() != change.after.has_value()) growth_[change.tree] += after ? 1 : -1;
  change.after = after;
}

int64_t Pending::GrowthOf(TreeId tree) const {
  const auto growth = growth_.find(tree);
  return growth != growth_.end() ? growth->second : 0;
}

void Pending::SetRecord(std::string_view key, std::optional<std::string_view> value) {
  if (value) value = Keep(*value);
  // Room first, so that a change is never made without its step.
  record_steps_.emplace_back();
  record_steps_.pop_back();
  const auto [record, added] = records_.try_emplace(Keep(key));
  record_steps_.push_back({record, added, record->second});
  record->second = value;
  changed_kinds_.set(static_cast<uint8_t>(key.front()));
}

void Pending::RollBack(const Savepoint& savepoint) {
  if (entry_steps_.size() > savepoint.entry_steps) ++revision_;
  for (; entry_steps_.size() > savepoint.entry_steps; entry_steps_.pop_back()) {
    SetAfter(record_.entries[entry_steps_.back().entry], entry_steps_.back().previous);
  }
  for (; record_steps_.size() > savepoint.record_steps; record_steps_.pop_back()) {
    const RecordStep& step = record_steps_.back();
    if (step.added) {
      records_.erase(step.record);
    } else {
      step.record->second = step.previous;
    }
  }
  record_.counters.arrival = savepoint.arrival;
}

const JournalBatch& Pending::Seal() {
  std::erase_if(record_.entries,
                [](const EntryChange& change) { return change.before == change.after; });
  for (const auto& [key, value] : records_) record_.records.push_back({key, value});
  return record_;
}

}  // namespace ladder::detail
