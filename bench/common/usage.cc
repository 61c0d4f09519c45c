#include "common/usage.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <sstream>
#include <vector>

#include "harness/process.h"

namespace ladder::bench {
namespace {

std::string ProcFile(pid_t process, const std::string& name) {
  return "/proc/" + std::to_string(process) + "/" + name;
}

// The number after `label` in a file of "label value" lines.
double ReadField(const std::string& path, std::string_view label) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(label)) return std::stod(line.substr(label.size()));
  }
  throw std::runtime_error(path + " has no " + std::string(label));
}

// Redis rewrites its append-only file in a child.
double EndedChildrenCpuMicroseconds(pid_t process) {
  std::string stat;
  std::getline(std::ifstream(ProcFile(process, "stat")), stat);
  std::istringstream fields(stat.substr(stat.rfind(')') + 1));
  std::string skipped;
  for (int field = 3; field < 16; ++field) fields >> skipped;
  double user_ticks = 0;
  double system_ticks = 0;
  fields >> user_ticks >> system_ticks;
  return (user_ticks + system_ticks) * 1e6 / static_cast<double>(sysconf(_SC_CLK_TCK));
}

void AddUsage(pid_t process, Usage& usage) {
  clockid_t clock{};
  timespec cpu{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &cpu) != 0) {
    throw std::runtime_error("the server has ended");
  }
  usage.cpu_us += static_cast<double>(cpu.tv_sec) * 1e6 + static_cast<double>(cpu.tv_nsec) / 1e3 +
                  EndedChildrenCpuMicroseconds(process);
  usage.written_bytes += ReadField(ProcFile(process, "io"), "write_bytes:");
  usage.read_bytes += ReadField(ProcFile(process, "io"), "read_bytes:");
}

std::size_t BytesInPageCache(int file, std::size_t size) {
  void* mapping = mmap(nullptr, size, PROT_NONE, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED) return 0;  // It is empty.
  const auto page_bytes = static_cast<std::size_t>(getpagesize());
  std::vector<unsigned char> pages((size + page_bytes - 1) / page_bytes);
  harness::CheckSystemCall(mincore(mapping, size, pages.data()) == 0, "mincore");
  munmap(mapping, size);
  const auto resident = std::ranges::count_if(pages, [](unsigned char page) { return page & 1; });
  return std::min(size, resident * page_bytes);
}

double SumOverFiles(const std::filesystem::path& folder,
                    std::size_t (*bytes_of)(int file, std::size_t size)) {
  double sum = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const int file = open(entry.path().c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) continue;  // A compaction has just deleted it.
    struct stat status {};
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
      sum += static_cast<double>(bytes_of(file, status.st_size));
    }
    close(file);
  }
  return sum;
}

}  // namespace

Usage ReadUsage(pid_t server) {
  Usage usage;
  AddUsage(getpid(), usage);
  if (server != 0) AddUsage(server, usage);
  return usage;
}

Figures ReadMemory(pid_t process) {
  const std::string status = ProcFile(process, "status");
  return {{"rss_mib", ReadField(status, "VmRSS:") / 1024},
          {"peak_rss_mib", ReadField(status, "VmHWM:") / 1024}};
}

double ReadDiskMebibytes(const std::filesystem::path& folder) {
  return SumOverFiles(folder, [](int, std::size_t size) { return size; }) / kMebibyte;
}

Figures ReadDisk(const std::filesystem::path& folder) {
  const double size = ReadDiskMebibytes(folder);
  if (size == 0) return {};
  const double cached = SumOverFiles(folder, BytesInPageCache) / kMebibyte;
  return {{"disk_mib", size}, {"page_cache_percent", 100 * cached / size}};
}

double MeasureFsyncMicroseconds(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  harness::CheckSystemCall(descriptor >= 0, file);
  std::filesystem::remove(file);
  const std::string record(100, 'x');
  const Timing timing = Repeat({.calls = 101}, [&](uint64_t) {
    harness::CheckSystemCall(write(descriptor, record.data(), record.size()) > 0, file);
    harness::CheckSystemCall(fdatasync(descriptor) == 0, file);
  });
  close(descriptor);
  return timing.latency.Microseconds(0.5);
}

}  // namespace ladder::bench
