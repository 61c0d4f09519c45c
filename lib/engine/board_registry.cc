#include "engine/board_registry.h"

#include <utility>

namespace ladder::detail {

BoardCell::BoardCell(std::shared_ptr<BoardRegistry> owner, std::string_view board_name,
                     BoardRecord record)
    : registry(std::move(owner)),
      name(board_name),
      id(record.id),
      options(std::move(record.options)),
      trees(record.trees) {
  const std::lock_guard lock(registry->mutex_);
  registry->cells_[{name, reinterpret_cast<uintptr_t>(this)}] = this;
}

BoardCell::~BoardCell() {
  const std::lock_guard lock(registry->mutex_);
  registry->cells_.erase({name, reinterpret_cast<uintptr_t>(this)});
}

void BoardRegistry::OnRecordChanged(std::string_view name, std::optional<std::string_view> value) {
  const std::lock_guard lock(mutex_);
  std::optional<BoardRecord> record;
  for (auto cell = cells_.lower_bound({name, 0}); cell != cells_.end() && cell->first.first == name;
       ++cell) {
    if (value && !record) record = DecodeBoard(*value);
    cell->second->trees = cell->second->TreesIn(record);
  }
}

}  // namespace ladder::detail
