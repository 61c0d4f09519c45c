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
  const std::lock_guard lock(registry->mutex_);
  registry->cells_[{name, reinterpret_cast<uintptr_t>(this)}] = this;
}

BoardCell::~BoardCell() {
  const std::lock_guard lock(registry->mutex_);
  registry->cells_.erase({name, reinterpret_cast<uintptr_t>(this)});
}

BoardState BoardCell::StateIn(const BoardRecord* record) const {
  if (record == nullptr || record->id != id) return {};
  return {record->trees, record->listed,
          record->season ? std::optional(record->season->state) : std::nullopt};
}

void BoardCell::Update(const BoardRecord* record) {
  state = StateIn(record);
  expiry = (state.trees.entries ? record->expiry() : std::nullopt).value_or(Time::max());
}

void BoardRegistry::OnRecordChanged(std::string_view name, std::optional<std::string_view> value) {
  const std::lock_guard lock(mutex_);
  std::optional<BoardRecord> record;
  for (auto cell = cells_.lower_bound({name, 0}); cell != cells_.end() && cell->first.first == name;
       ++cell) {
    if (value && !record) record = DecodeBoard(*value);
    cell->second->Update(record ? &*record : nullptr);
  }
}

}  // namespace ladder::detail
