// Files that change while a store is closed: flipped bits, shortened files and missing ones.
#include <gtest/gtest.h>

#include <iostream>
#include <string>

#include "api/access.h"
#include "crash/life.h"
#include "crash/oracle.h"
#include "support/environment.h"

namespace ladder::test {
namespace {

// Gives the error that reported the damage, or ok if the store is whole and right in spite of it.
Status Examine(Remains remains, const Files& files, bool read_only, bool verify_first = false) {
  remains.moment.disk = DiskState::AtRest(files);
  detail::Tuning tuning = TuningFor(0);
  tuning.database.read_only = read_only;
  Life life(remains, tuning);
  Status status = life.Open();
  if (status.ok() && verify_first) status = VerifyStore(life.store());
  if (status.ok()) {
    const Status read = life.CompareReads();
    status = VerifyStore(life.store());
    Demand(read.ok() || !status.ok(), "verifying missed this: " + read.ToString());
    if (!read.ok()) status = read;
  }
  (void)life.Close();
  Demand(!read_only || life.disk().state().Contents() == files, "a reader changed the files");
  // Without its head file a folder cannot be told from somebody else's.
  const bool foreign = status.code() == Code::kConflict && !files.contains("LADDER");
  // Background work can meet the damage first, and then the store stops writing and says why.
  const bool latched = !read_only && status.code() == Code::kUnavailable &&
                       status.ToString().find("because of: damaged") != std::string::npos;
  Demand(status.ok() || status.code() == Code::kDamaged || foreign || latched,
         "damage was reported as " + status.ToString());
  return status;
}

class DamageSweep {
 public:
  DamageSweep(Remains remains, bool killed)
      : killed_(killed), remains_(std::move(remains)), whole_(remains_.moment.disk.Contents()) {}

  void Run() {
    ASSERT_TRUE(Examine(remains_, whole_, true).ok());
    const uint64_t samples = NumberFromEnvironment("LADDER_DAMAGE_SAMPLES", 12);
    for (const auto& [name, bytes] : whole_) {
      Try(name, "deleted", std::nullopt);
      if (bytes.empty() || name.starts_with("OPTIONS")) continue;
      Try(name, "emptied", "");
      for (uint64_t i = 0; i < samples; ++i) {
        // Footers and the newest records are at the end.
        const std::size_t reach =
            i % 2 == 0 ? bytes.size() : std::min<std::size_t>(bytes.size(), 64);
        const std::size_t at = bytes.size() - 1 - Roll(dice_, reach);
        std::string flipped = bytes;
        flipped[at] = static_cast<char>(flipped[at] ^ (1 << Roll(dice_, 8)));
        Try(name, "flipped at " + std::to_string(at), flipped);
        if (!name.ends_with(".sst") || i < 2) {
          Try(name, "cut to " + std::to_string(at), bytes.substr(0, at));
        }
      }
    }
    std::cout << reported_ << " reported, " << harmless_ << " harmless\n";
    EXPECT_GT(reported_, harmless_);
  }

 private:
  void Try(const std::string& name, const std::string& how, std::optional<std::string> bytes) {
    const std::string what =
        name + " of " + std::to_string(whole_.at(name).size()) + " bytes " + how;
    const ReplayNote note(what);
    Files files = whole_;
    files.erase(name);
    if (bytes) files[name] = *std::move(bytes);
    const bool read_only = Roll(dice_, 2) == 0;
    // Only Verify is sure to notice that the manifest has lost a recent load: docs/durability.md.
    const bool verify_first = killed_ && name.starts_with("MANIFEST");
    EXPECT_NO_THROW(
        ++(Examine(remains_, files, read_only, verify_first).ok() ? harmless_ : reported_))
        << what;
  }

  const bool killed_;
  const Remains remains_;
  const Files whole_;
  Dice dice_{1};
  int reported_ = 0;
  int harmless_ = 0;
};

// The column families share one log, and each leaves it for a sorted file in its own time.
TEST(Damage, ToALogThatOnlyOneFamilyHasLeft) {
  Life life({}, SteadyTuning(1000));
  Must(life.Open());
  Must(life.Run({.edits = {{.board = "any", .member = "ann", .score = 1}}}));
  Must(life.Run({.kind = Step::Kind::kCheckpoint}));
  detail::Access::StateOf(life.store())
      .core.engine()
      .database()
      .Compact(detail::Family::kRecords, {});
  Must(life.Run({.kind = Step::Kind::kSync, .sync = true}));
  const Remains killed = life.KilledNow();
  Files files = killed.moment.disk.Contents();
  ASSERT_EQ(std::erase_if(files, [](const auto& file) { return file.first.ends_with(".log"); }), 2);
  EXPECT_EQ(Examine(killed, files, false).code(), Code::kDamaged);
}

TEST(Damage, ToALogBeforeTheLastCheckpoint) {
  Life life({}, SteadyTuning(1000));
  Must(life.Open());
  for (const char* member : {"ann", "bob"}) {
    detail::Access::StateOf(life.store())
        .core.engine()
        .database()
        .Compact(detail::Family::kJournal, {});
    Must(life.Run({.edits = {{.board = "any", .member = member, .score = 1}}}));
    Must(life.Run({.kind = Step::Kind::kCheckpoint}));
  }
  Must(life.Run({.kind = Step::Kind::kSync, .sync = true}));
  const Remains killed = life.KilledNow();
  for (const auto& [name, bytes] : killed.moment.disk.Contents()) {
    if (!name.ends_with(".log")) continue;
    Files files = killed.moment.disk.Contents();
    files.erase(name);
    EXPECT_NO_THROW((void)Examine(killed, files, false)) << name;
  }
}

void RunAndSync(Life& life, uint64_t seed) {
  Must(life.Open());
  Script script(seed, Syncing::kSometimes);
  for (int i = 0; i < 30; ++i) Must(life.Run(script.Next()));
  Must(life.Run({.kind = Step::Kind::kSync, .sync = true}));
}

TEST(Damage, ToAClosedStore) {
  const uint64_t seed = NumberFromEnvironment("LADDER_CRASH_SEED", 1);
  Life life({}, TuningFor(seed));
  RunAndSync(life, seed);
  Must(life.Close());
  DamageSweep(life.KilledNow(), false).Run();
}

TEST(Damage, ToAKilledStore) {
  const uint64_t seed = NumberFromEnvironment("LADDER_CRASH_SEED", 1);
  Life life({}, TuningFor(seed));
  RunAndSync(life, seed);
  const Remains killed = life.KilledNow();
  Must(life.Close());
  DamageSweep(killed, true).Run();
}

}  // namespace
}  // namespace ladder::test
