// A real process is killed while it salvages a store whose write-ahead log is damaged. A host may
// open the store before anybody salvages again, and must then be refused or get right counts.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <random>
#include <set>

#include "harness/must.h"
#include "harness/scratch_folder.h"
#include "kill/run_victim.h"
#include "kill/scenarios.h"
#include "support/environment.h"

namespace ladder::test {
namespace {

namespace fs = std::filesystem;
using harness::Must;

// Salvage may drop any commit, so this compares the board with itself: what the counts say with
// what a lookup of each id says. A disagreement is kConflict.
Status CompareCountsWithMembers(const Store& store, const std::set<std::string>& ids) {
  const Result<Board> board = store.OpenBoard(kArena);
  if (!board.ok()) return board.status();
  std::vector<std::pair<int64_t, std::string>> members;
  for (const std::string& id : ids) {
    const Result<std::optional<Score>> score = board->ScoreOf(id);
    if (!score.ok()) return score.status();
    if (*score) members.emplace_back(-(**score)[0].AsInt(), id);
  }
  std::ranges::sort(members);
  const Result<uint64_t> size = board->Size();
  if (!size.ok()) return size.status();
  if (*size != members.size()) {
    return {Code::kConflict,
            std::to_string(members.size()) + " members are counted as " + std::to_string(*size)};
  }
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Result<std::optional<Standing>> found = board->Find(members[i].second);
    if (!found.ok()) return found.status();
    if (!*found || (*found)->position != i + 1) {
      return {Code::kConflict, members[i].second + " is not at position " + std::to_string(i + 1)};
    }
  }
  return {};
}

class KilledSalvage : public testing::Test {
 protected:
  // Leaves a killed store with one flipped bit near the start of its largest log. The journal makes
  // up for a later loss.
  void MakeDamagedStore(uint64_t seed) {
    const Scenario& scenario = FindScenario("Checkpoints");
    dice_.seed(seed);
    const uint64_t steps = 10 + dice_() % 60;
    remove_all(damaged_);
    // An even seed takes the small budget, whose memtables fill soon.
    RunVictim("play", damaged_, scenario.name, 2 * seed, 0, steps, 0);
    for (uint64_t number = 0; number <= steps; ++number) {
      for (const GameEdit& edit : scenario.StepAt(2 * seed, number).edits) ids_.insert(edit.member);
    }

    std::map<uintmax_t, fs::path> logs;
    for (const fs::directory_entry& file : fs::directory_iterator(damaged_)) {
      if (file.path().extension() == ".log") logs[file.file_size()] = file;
    }
    ASSERT_FALSE(logs.empty());
    const auto& [size, path] = *logs.rbegin();
    const auto offset = static_cast<std::streamoff>(dice_() % std::min<uintmax_t>(size, 4000));
    std::fstream log(path, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = log.seekg(offset).get();
    ASSERT_TRUE(log.seekp(offset).put(static_cast<char>(byte ^ 1)).flush());
  }

  void ExpectRefusedOrRight() const {
    CopyOver(store_, folder_.path() / "copy");
    const Result<Store> store = Store::Open(folder_.path() / "copy");
    const Status status = store.ok() ? CompareCountsWithMembers(*store, ids_) : store.status();
    EXPECT_TRUE(status.ok() || status.code() == Code::kDamaged) << status.ToString();
  }

  RepairReport ExpectSalvaged() const {
    RepairReport report = Must(Repair(store_, {.salvage = true}));
    EXPECT_EQ(report.remaining, std::vector<std::string>());
    const Store store = Must(Store::Open(store_));
    EXPECT_EQ(CompareCountsWithMembers(store, ids_).ToString(), "ok");
    EXPECT_EQ(Must(Verify(store)).problems, std::vector<std::string>());
    return report;
  }

  // After each progress call that is tried: at once, and some milliseconds later.
  void KillSalvages() {
    for (uint64_t calls = 0;; calls += 1 + calls / 2) {
      for (const uint64_t delay : {uint64_t{0}, 1 + dice_() % 50'000'000}) {
        SCOPED_TRACE(std::to_string(delay) + " ns after call " + std::to_string(calls));
        CopyOver(damaged_, store_);
        const bool finished = !RunVictim("salvage", store_, calls, delay).empty();
        ExpectRefusedOrRight();
        ExpectSalvaged();
        if (HasFailure() || (finished && delay == 0)) return;
      }
    }
  }

  const harness::ScratchFolder folder_;
  const fs::path damaged_ = folder_.path() / "damaged";
  const fs::path store_ = folder_.path() / "store";
  std::mt19937_64 dice_;
  std::set<std::string> ids_;
};

// It passes over damage that leaves the counts right anyway, because salvage rebuilds no board.
TEST_F(KilledSalvage, NeverLeavesWrongCounts) {
  const uint64_t stores = NumberFromEnvironment("LADDER_KILL_STORES", 2);
  uint64_t seed = NumberFromEnvironment("LADDER_CRASH_SEED", 1);
  for (uint64_t tested = 0, made = 0; tested < stores && !HasFailure(); ++made, ++seed) {
    ASSERT_LT(made, 100 * stores) << "the damage never reaches the counts";
    SCOPED_TRACE("replay with LADDER_CRASH_SEED=" + std::to_string(seed));
    ASSERT_NO_FATAL_FAILURE(MakeDamagedStore(seed));
    CopyOver(damaged_, store_);
    if (ExpectSalvaged().rebuilt_boards == 0) continue;
    KillSalvages();
    ++tested;
  }
}

}  // namespace
}  // namespace ladder::test
