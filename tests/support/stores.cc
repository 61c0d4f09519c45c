#include "support/stores.h"

#include <cstdlib>
#include <map>
#include <system_error>

#include "api/access.h"

namespace ladder {

void PrintTo(const Score& score, std::ostream* out) {
  for (std::size_t i = 0; i < score.size(); ++i) {
    const Column column{.type = score[i].is_int() ? ColumnType::kInt64 : ColumnType::kDouble};
    *out << (i > 0 ? "," : "") << FormatValue(column, score[i]);
  }
}

void PrintTo(const Standing& standing, std::ostream* out) {
  *out << detail::Quote(standing.member) << " score ";
  PrintTo(standing.score, out);
  *out << " rank " << standing.rank << " position " << standing.position << " of " << standing.total
       << " dense " << standing.dense.value_or(0) << " " << detail::Quote(standing.metadata);
}

void PrintTo(Code code, std::ostream* out) { *out << CodeName(code); }

namespace test {
namespace {

namespace fs = std::filesystem;

// Background work may delete a file at any moment.
std::map<fs::path, uint64_t> FileSizes(const fs::path& folder) {
  std::map<fs::path, uint64_t> sizes;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code gone;
    const uint64_t size = entry.file_size(gone);
    if (!gone) sizes[entry.path()] = size;
  }
  return sizes;
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "ladder-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("could not make " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

detail::Tuning TinyTuning(const StoreOptions& options) {
  detail::Tuning tuning = detail::Tuning::For(options);
  tuning.shape = {.max_entries = 4, .max_children = 4};
  tuning.cache_bytes = 48 << 10;
  tuning.checkpoint_bytes = 24 << 10;
  tuning.dirty_node_bytes = 64 << 10;
  tuning.header_bytes = 16 << 10;
  tuning.sort_bytes = 6 << 10;
  tuning.small_load_rows = 8;
  tuning.most_listed = 12;
  tuning.repaging_entries = 1000;
  tuning.database.largest_batched_image = 200;
  return tuning;
}

Store OpenTuned(const fs::path& folder, const detail::Tuning& tuning, const StoreOptions& options) {
  return Must(detail::Access::Open(folder, options, tuning));
}

void Checkpoint(const Store& store) {
  detail::Access::StateOf(store).core.engine().checkpointer().Force();
}

void CopyAsKilled(const fs::path& store, const fs::path& copy) {
  // A copy during which no file changed is the state at one moment.
  while (true) {
    const std::map<fs::path, uint64_t> before = FileSizes(store);
    fs::remove_all(copy);
    std::error_code error;
    fs::copy(store, copy, error);
    if (!error && FileSizes(store) == before) return;
  }
}

uint64_t FolderBytes(const fs::path& folder) {
  uint64_t bytes = 0;
  for (const auto& [path, size] : FileSizes(folder)) bytes += size;
  return bytes;
}

std::vector<Standing> ScanAll(const Board& board) {
  std::vector<Standing> standings;
  Must(board.Scan([&](const Standing& standing) {
    standings.push_back(standing);
    return true;
  }));
  return standings;
}

}  // namespace test
}  // namespace ladder
