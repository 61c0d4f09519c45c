// Stands between RocksDB and the disk, to keep it out of four traps once the disk has failed.
//
// 1. If one thread's write to the log fails and another then syncs it, a build with assertions
//    aborts. So the error goes to the latches and not to RocksDB. From then on nothing reaches the
//    log and no file is created, so that no table can get ahead of it.
// 2. When an ingest fails to write the manifest, RocksDB deletes its files. But that write may have
//    landed, and the store would never open again. So tables stay for the next open to judge.
// 3. When an ingest fails to read a file's first key, RocksDB 7.8 takes the file in with an empty
//    range of keys, which loses all of them. So such a read trips the latch, and the ingest fails
//    at its next step, which links the file.
// 4. When an ingest fails to read a file's last key, RocksDB 7.8 aborts. So TableWriter reads that
//    key first, and the same reads are answered from memory when the ingest repeats them.
#pragma once

#include <rocksdb/env.h>

#include <memory>

#include "storage/failure_latch.h"

namespace ladder::detail {

// A failure of the log trips both latches.
std::unique_ptr<rocksdb::Env> NewGuardedEnv(rocksdb::Env* base, FailureLatch& any_failure,
                                            FailureLatch& wal_failure);

}  // namespace ladder::detail
