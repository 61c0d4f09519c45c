// RocksDB's static objects are destroyed before any of the host's that was made earlier, so a store
// in a global variable would close too late. This closes what is open just before they go.
#pragma once

#include <memory>

namespace ladder::detail {

struct StoreState;

// Call it once the store is open. It does not keep the store alive.
void CloseAtExit(const std::shared_ptr<StoreState>& store);

}  // namespace ladder::detail
