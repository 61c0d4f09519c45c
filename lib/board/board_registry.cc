#include "board/board_registry.h"

#include <utility>

namespace ladder::detail {

BoardCell::BoardCell(std::shared_ptr<BoardRegistry> owner, std::string_view board_name,
                     const BoardRecord& record)
    : registry(std::move(owner)),
      name(board_name),
      id(record.id),
      birth(record.birth),
      options(record.options) {
  Update(&record);
  const MutexLock lock(registry->mutex_);
  registry->cells_[{name, reinterpret_cast<uintptr_t>(this)}] = this;
}

BoardCell::~BoardCell() {
  const MutexLock lock(registry->mutex_);
  registry->cells_.erase({name, reinterpret_cast<uintptr_t>(this)});
}

BoardState BoardCell::StateIn(const BoardRecord* record) const {
  return record != nullptr && record->id == id ? registry->features().StateOf(*record)
                                               : BoardState();
}

BoardState BoardCell::StateIn(std::optional<std::string_view> stored) const {
  if (!stored) return {};
  // A commit that has changed a board asks for the same record at each of its operations.
  thread_local std::string decoded_from;
  thread_local BoardRecord decoded;
  if (decoded_from.empty() || *stored != decoded_from) {
    decoded_from.clear();
    decoded = DecodeBoard(*stored);
    decoded_from = *stored;
  }
  return StateIn(&decoded);
}

void BoardCell::Update(const BoardRecord* record) {
  ++updates_;
  state = StateIn(record);
  expiry = (state.trees.entries ? record->expiry() : std::nullopt).value_or(Time::max());
  alarm = state.trees.entries && !record->is_behind ? state.alarm : Time::max();
}

void BoardRegistry::OnRecordChanged(std::string_view name, std::optional<std::string_view> value) {
  const MutexLock lock(mutex_);
  std::optional<BoardRecord> record;
  for (auto cell = cells_.lower_bound({name, 0}); cell != cells_.end() && cell->first.first == name;
       ++cell) {
    if (value && !record) record = DecodeBoard(*value);
    cell->second->Update(record ? &*record : nullptr);
  }
}

uint64_t BoardRegistry::RevisionOf(const BoardCell& board) {
  if (!board.entry_changes_) {
    if (watched_.size() > 2 * watched_after_sweep_) {
      std::erase_if(watched_, [](const auto& entry) { return entry.second.expired(); });
      watched_after_sweep_ = watched_.size();
    }
    std::weak_ptr<uint64_t>& shared = watched_[board.id];
    board.entry_changes_ = shared.lock();
    if (!board.entry_changes_) shared = board.entry_changes_ = std::make_shared<uint64_t>();
  }
  return board.updates_ + *board.entry_changes_;
}

void BoardRegistry::CountChange(uint64_t board_id) {
  const auto found = watched_.find(board_id);
  if (found == watched_.end()) return;
  if (const std::shared_ptr<uint64_t> changes = found->second.lock()) {
    ++*changes;
  } else {
    watched_.erase(found);
  }
}

}  // namespace ladder::detail
