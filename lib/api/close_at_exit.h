// Owns a store's end. RocksDB's static objects are destroyed before any of the host's that was made
// earlier, so a store in a global variable would close too late. This closes what is open just
// before they go, and waits for the stores that other threads are closing.
#pragma once

#include <memory>

namespace ladder::detail {

struct StoreState;

// The last owner destroys the store, on another thread if it is one of the store's own.
std::shared_ptr<StoreState> ShareStore(std::unique_ptr<StoreState> store);

}  // namespace ladder::detail
