// Makes a write to RocksDB, out of the sight of ThreadSanitizer.
#pragma once

#include <string_view>

#include "storage/rocks.h"

#ifdef __SANITIZE_THREAD__
extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);
#endif

namespace ladder::detail {

// RocksDB hands batches to other writers, and memtable entries to readers, through atomics that the
// sanitizer cannot see in a packaged build. So it ignores the write's accesses, but not its locks.
template <typename Write>
void CheckWrite(std::string_view doing, const Write& write) {
#ifdef __SANITIZE_THREAD__
  struct Unwatched {
    Unwatched() { AnnotateIgnoreWritesBegin(__FILE__, __LINE__); }
    ~Unwatched() { AnnotateIgnoreWritesEnd(__FILE__, __LINE__); }
  } const unwatched;
#endif
  CheckRocks(write(), doing);
}

}  // namespace ladder::detail
