// What a contender costs the machine, as Linux accounts for it.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "common/timing.h"

namespace ladder::bench {

inline constexpr double kMebibyte = 1 << 20;

// Totals so far, over all threads and over the children that have ended.
struct Usage {
  double cpu_us = 0;
  double written_bytes = 0;  // Sent to the disk, or left in the page cache for it.
  double read_bytes = 0;     // Fetched from the disk itself.
};

// Of this process, plus `server` unless that is 0.
Usage ReadUsage(pid_t server);

// "rss_mib" and "peak_rss_mib".
Figures ReadMemory(pid_t process);

// The size of the folder's files. Cheap enough to watch while measuring, which ReadDisk is not.
double ReadDiskMebibytes(const std::filesystem::path& folder);

// "disk_mib", and "page_cache_percent": how much of that the kernel holds in memory.
Figures ReadDisk(const std::filesystem::path& folder);

// The median time to make a small append to `file` durable. Removes the file.
double MeasureFsyncMicroseconds(const std::filesystem::path& file);

}  // namespace ladder::bench
