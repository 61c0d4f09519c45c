// Whatever is built from a scan is whole or is refused, in a store whose levels have several files.
#include <gtest/gtest.h>
#include <rocksdb/db.h>

#include <functional>
#include <map>
#include <string>

#include "api/access.h"
#include "crash/simulated_disk.h"
#include "storage/rocks.h"
#include "storage/scanner.h"
#include "support/stores.h"

namespace ladder::test {
namespace {

using detail::Family;

constexpr int kScannedMembers = 120;

std::string Noise(Dice& dice) { return std::to_string(dice()) + std::to_string(dice()); }

Store OpenWithSmallFiles(const SimulatedDisk& disk) {
  detail::Tuning tuning = TinyTuning();
  tuning.shape = {.max_entries = 16};
  tuning.sync_interval = {};
  tuning.sort_bytes = tuning.checkpoint_bytes = 1 << 20;
  tuning.database.table_file_bytes = 2 << 10;
  tuning.database.env = disk.env();
  return OpenTuned(disk.folder(), tuning, {.clock = [] { return Time(); }});
}

// The most files that one level of the family has.
std::size_t WidestLevel(const Store& store, Family family) {
  const detail::Database::Use use(detail::Access::StateOf(store).core.engine().database());
  rocksdb::ColumnFamilyMetaData metadata;
  use.rocks().db->GetColumnFamilyMetaData(use.rocks()[family], &metadata);
  std::size_t widest = 0;
  for (const auto& level : metadata.levels) {
    if (level.level > 0) widest = std::max(widest, level.files.size());
  }
  return widest;
}

Files StoreWithWideLevels() {
  const SimulatedDisk disk({}, {});
  const Store store = OpenWithSmallFiles(disk);
  Dice dice(1);
  const Board board = Must(store.OpenBoard("arena", {}));
  for (int i = 0; i < kScannedMembers; ++i) {
    Must(board.Submit(Noise(dice), i, {.metadata = Noise(dice)}));
    if (i % 5 == 0) Must(store.OpenSeries(Noise(dice), {}));
  }
  detail::Database& database = detail::Access::StateOf(store).core.engine().database();
  Checkpoint(store);
  database.Purge([] {});
  for (const Family family : {Family::kRecords, Family::kMembers, Family::kOrder}) {
    EXPECT_GE(WidestLevel(store, family), 2);
  }
  Must(store.Close());
  return disk.state().Contents();
}

// Gives the digest of what it made.
using ScanJob = std::function<std::string(const Store&)>;

std::string DigestOfStore(const Store& store) { return Must(Digest(store)).digest; }

const std::map<std::string, ScanJob>& ScanJobs() {
  static const std::map<std::string, ScanJob> jobs = {
      {"import",
       [](const Store& store) {
         Loader loader = Must(store.Load("arena", {}));
         for (int i = 0; i < 20; ++i) Must(loader.Add("new" + std::to_string(i), i));
         return std::to_string(Must(loader.Finish()).members);
       }},
      {"repair",
       [](const Store& store) {
         if (!Must(Repair(store)).remaining.empty()) throw std::runtime_error("still damaged");
         return DigestOfStore(store);
       }},
      {"dump",
       [](const Store& store) {
         const ScratchFolder scratch;
         Must(Dump(store, scratch / "dump"));
         return std::to_string(std::filesystem::file_size(scratch / "dump"));
       }},
      {"backup",
       [](const Store& store) {
         const ScratchFolder scratch;
         Must(Backup(store, scratch / "copy"));
         return DigestOfStore(Must(Store::Open(scratch / "copy", {.read_only = true})));
       }},
      {"list", [](const Store& store) { return std::to_string(Must(store.ListSeries()).size()); }},
  };
  return jobs;
}

class WideLevels : public testing::TestWithParam<std::string> {
 protected:
  // Nullopt if the job was refused.
  static std::optional<std::string> Attempt(const Files& files,
                                            const std::function<void(SimulatedDisk&)>& prepare,
                                            std::string* failed_call = nullptr) {
    SimulatedDisk disk(DiskState::AtRest(files), {});
    std::optional<std::string> made;
    try {
      const Store store = OpenWithSmallFiles(disk);
      prepare(disk);
      made = ScanJobs().at(GetParam())(store);
      if (failed_call != nullptr) *failed_call = disk.failed_call();
      disk.Heal();
    } catch (const std::runtime_error&) {
      if (failed_call != nullptr) *failed_call = disk.failed_call();
    }
    return made;
  }

  const Files whole_ = StoreWithWideLevels();
  const std::string right_ = Attempt(whole_, [](SimulatedDisk&) {}).value();
};

TEST_P(WideLevels, WithTheFirstBlockOfAnyFileDamaged) {
  int refused = 0;
  for (const auto& [name, bytes] : whole_) {
    if (!name.ends_with(".sst")) continue;
    Files files = whole_;
    files[name][10] ^= 1;
    const std::optional<std::string> made = Attempt(files, [](SimulatedDisk&) {});
    EXPECT_EQ(made.value_or(right_), right_) << name;
    refused += made ? 0 : 1;
  }
  EXPECT_GE(refused, 2);
}

TEST_P(WideLevels, WithAnyOneCallFailing) {
  std::string failed = "none yet";
  for (uint64_t call = 0; !failed.empty(); ++call) {
    const std::optional<std::string> made = Attempt(
        whole_, [&](SimulatedDisk& disk) { disk.FailAfter(call, Fault::kOneError); }, &failed);
    EXPECT_EQ(made.value_or(right_), right_) << failed;
  }
}

INSTANTIATE_TEST_SUITE_P(In, WideLevels,
                         testing::Values("import", "repair", "dump", "backup", "list"));

// A snapshot keeps deleted keys in the files, where the leading iterator still sees them.
TEST(Scanner, HidesWhatARangeDeletionCovers) {
  const ScratchFolder folder;
  detail::Database database(folder / "store", {});
  const auto write = [&](const std::vector<std::string>& keys) {
    detail::Image image;
    for (const std::string& key : keys) image[Family::kMembers].Add(key, "");
    database.WriteImage(image);
  };
  const auto keys = [&](Family family, const detail::Database::View* view) {
    std::string found;
    for (detail::Scanner scan(database, family, {}, {view}); scan.Valid(); scan.Next()) {
      found += scan.key().back();
    }
    return found;
  };
  write({"a", "b", "c", "d", "e"});
  const detail::Database::View before(database);
  database.EraseRange(Family::kMembers, {"b", "e"});
  write({"c"});
  const detail::Database::View after(database);
  EXPECT_EQ(keys(Family::kMembers, &before), "abcde");
  EXPECT_EQ(keys(Family::kMembers, &after), "ace");
  EXPECT_EQ(keys(Family::kMembers, nullptr), "ace");
}

}  // namespace
}  // namespace ladder::test
