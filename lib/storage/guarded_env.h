// Stands between RocksDB and the disk, to keep it out of two traps once a write has failed.
//
// 1. If one thread's write to the log fails and another then syncs it, a build with assertions
//    aborts. So the error goes to the latches and not to RocksDB. From then on nothing reaches the
//    log and no file is created, so that no table can get ahead of it.
// 2. When an ingest fails to write the manifest, RocksDB deletes its files. But that write may have
//    landed, and the store would never open again. So tables stay for the next open to judge.
#pragma once

#include <rocksdb/env.h>

#include <memory>

#include "storage/failure_latch.h"

namespace ladder::detail {

// A failure of the log trips both latches.
std::unique_ptr<rocksdb::Env> NewGuardedEnv(rocksdb::Env* base, FailureLatch& any_failure,
                                            FailureLatch& log_failure);

}  // namespace ladder::detail
