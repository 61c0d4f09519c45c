// Real processes on the real file system: killed at random moments, and competing for one store.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <thread>

#include "crash/oracle.h"
#include "crash/victim.h"
#include "support/environment.h"
#include "support/stores.h"

namespace ladder::test {
namespace {

namespace fs = std::filesystem;

// A fresh program, since RocksDB's threads do not survive a bare fork.
class Victim {
 public:
  Victim(const fs::path& folder, uint64_t seed) {
    std::array<int, 2> ends{};
    Demand(pipe2(ends.data(), O_CLOEXEC) == 0, "could not make a pipe");
    events_ = ends[0];
    std::array<std::string, 3> words = {LADDER_CRASH_VICTIM, folder, std::to_string(seed)};
    const std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data()};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    const int error = posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    Demand(error == 0, "could not start " + words[0]);
  }
  ~Victim() {
    if (id_ != 0) Kill();
    close(events_);
  }
  Victim(const Victim&) = delete;
  Victim& operator=(const Victim&) = delete;

  // The highest number that it has told of.
  uint64_t Last(Event::Kind kind) const { return last_.at(kind); }

  // False if the process ends first.
  bool Await(Event::Kind kind, uint64_t number = 0) {
    for (Event event; read(events_, &event, sizeof event) == sizeof event;) {
      last_.at(event.kind) = std::max(last_.at(event.kind), event.number);
      if (event.kind == kind && event.number >= number) return true;
    }
    return false;
  }

  // Gives the status from waitpid.
  int Kill() {
    kill(id_, SIGKILL);
    Await(Event::kOpening, UINT64_MAX);
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return status;
  }

 private:
  pid_t id_ = 0;
  int events_ = -1;
  std::array<uint64_t, Event::kTicketDone + 1> last_{};
};

void CreateCrowdBoards(const fs::path& folder) {
  const Store store = Must(Store::Open(folder));
  Must(store.OpenBoard(kTicketBoard, {}));
  Must(store.OpenBoard(kArenaBoard, {}));
}

// What kills are aimed at, besides recovery. Batches are what splits and merges the tiny nodes.
constexpr std::array kAimedAt = {Step::Kind::kBatch, Step::Kind::kLoad, Step::Kind::kDrop,
                                 Step::Kind::kCheckpoint};

// Where kills have landed.
struct Hits {
  bool cover_every_aim() const {
    return recoveries > 0 &&
           std::ranges::all_of(kAimedAt, [&](Step::Kind kind) { return steps.contains(kind); });
  }

  int recoveries = 0;
  std::map<Step::Kind, int> steps;
};

// The number of the victim's first step of this kind after the first `skipped`.
uint64_t FindStep(uint64_t seed, Step::Kind kind, uint64_t skipped) {
  Script script(seed, Syncing::kSometimes);
  uint64_t step = 1;
  while (script.Next().kind != kind || step <= skipped) ++step;
  return step;
}

// One store, killed again and again.
class KillSeries {
 public:
  KillSeries(uint64_t seed, Hits& hits) : dice_(seed), hits_(hits) {
    CreateCrowdBoards(folder_.path());
  }

  // It is examined read-only, so that the next victim has the recovery to do.
  void KillOnce() {
    const uint64_t seed = dice_();
    Victim victim(folder_.path(), seed);
    victim.Await(Event::kOpening);
    const auto start = std::chrono::steady_clock::now();
    if (opening_.count() > 0 && Roll(dice_, 4) == 0) {
      std::this_thread::sleep_for(opening_ * Roll(dice_, 100) / 100);
    } else {
      victim.Await(Event::kOpened);
      opening_ = std::chrono::steady_clock::now() - start;
      const Step::Kind aim = kAimedAt[Roll(dice_, kAimedAt.size())];
      victim.Await(Event::kStepBegun, FindStep(seed, aim, Roll(dice_, 15)));
      // Steps take from microseconds to milliseconds.
      const std::size_t longest = std::size_t{1} << (4 * Roll(dice_, 4));
      std::this_thread::sleep_for(std::chrono::microseconds(Roll(dice_, longest)));
    }
    const int status = victim.Kill();
    Demand(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL,
           "the victim ended by itself, with status " + std::to_string(status));
    if (victim.Last(Event::kOpened) == 0) ++hits_.recoveries;

    const Store store = Must(Store::Open(folder_.path(), {.read_only = true}));
    FollowTickets(store, victim);
    FollowScript(store.GetMetrics().last_commit - commit_, victim, seed);
    Examine(store);
  }

  void ExamineAsWriter() { Examine(Must(Store::Open(folder_.path()))); }

 private:
  void FollowTickets(const Store& store, const Victim& victim) {
    const Board board = Must(store.OpenBoard(kTicketBoard));
    const uint64_t found = Must(board.ScoreOf(kLastTicket)).value_or(0)[0].AsInt();
    DemandBetween(std::max(ticket_, victim.Last(Event::kTicketDone)), found,
                  std::max(ticket_, victim.Last(Event::kTicketBegun)), "the last ticket");
    for (; ticket_ < found; ++commit_) {
      tickets_.Submit(kLastTicket, ++ticket_);
      arena_.Submit(MemberOfTicket(ticket_), ScoreOfTicket(ticket_));
    }
  }

  void FollowScript(uint64_t commits, const Victim& victim, uint64_t seed) {
    Script script(seed, Syncing::kSometimes);
    std::vector<StoreModel> history = {scripted_};
    uint64_t acknowledged = 0;
    for (uint64_t step = 1; step <= victim.Last(Event::kStepBegun); ++step) {
      const Step next = script.Next();
      const std::vector<StoreModel> more = Predict(history.back(), next);
      const bool had_work = !more.empty() || next.kind == Step::Kind::kCheckpoint;
      if (step > victim.Last(Event::kStepDone) && had_work) ++hits_.steps[next.kind];
      history.insert(history.end(), more.begin(), more.end());
      if (step <= victim.Last(Event::kStepDone)) acknowledged = history.size() - 1;
    }
    DemandBetween(acknowledged, commits, history.size() - 1, "the count of the script's commits");
    scripted_ = history[commits];
    commit_ += commits;
  }

  void Examine(const Store& store) const {
    DemandBetween(commit_, store.GetMetrics().last_commit, commit_, "the recovered commit");
    StoreModel model = scripted_;
    model[kTicketBoard] = std::make_shared<ModelBoard>(tickets_);
    model[kArenaBoard] = std::make_shared<ModelBoard>(arena_);
    DemandOk(CompareReads(store, model), "a read");
    DemandOk(VerifyStore(store), "verifying");
  }

  ScratchFolder folder_;
  Dice dice_;
  Hits& hits_;
  std::chrono::nanoseconds opening_{0};
  uint64_t commit_ = 2;
  uint64_t ticket_ = 0;
  ModelBoard tickets_{{}};
  ModelBoard arena_{{}};
  StoreModel scripted_;
};

TEST(KilledProcess, LosesNoAcknowledgedWrite) {
  constexpr uint64_t kKillsForOneSeed = 20;
  const uint64_t kills = NumberFromEnvironment("LADDER_CRASH_KILLS", 60);
  uint64_t done = 0;
  Hits hits;
  for (uint64_t seed = NumberFromEnvironment("LADDER_CRASH_SEED", 1);
       done < kills || !hits.cover_every_aim(); ++seed) {
    ASSERT_LT(done, kills + 2000) << "some kind of step is never hit";
    const std::string replay = "replay with LADDER_CRASH_SEED=" + std::to_string(seed);
    const ReplayNote note(replay);
    KillSeries series(seed, hits);
    for (uint64_t kill = 0; kill < kKillsForOneSeed; ++kill, ++done) {
      ASSERT_NO_THROW(series.KillOnce()) << replay;
    }
    ASSERT_NO_THROW(series.ExamineAsWriter()) << replay;
  }
  std::cout << done << " kills, " << hits.recoveries << " of them in recovery\n";
}

Files FilesIn(const fs::path& folder) {
  Files files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::ifstream file(entry.path(), std::ios::binary);
    files[entry.path().filename()] = {std::istreambuf_iterator<char>(file), {}};
  }
  return files;
}

void ExpectBusy(const fs::path& folder) {
  for (const bool read_only : {false, true}) {
    const Status status = Store::Open(folder, {.read_only = read_only}).status();
    EXPECT_EQ(status.code(), Code::kBusy) << folder;
    EXPECT_NE(status.message().find("already open"), std::string::npos) << status.message();
  }
}

void ExpectBusyToAnotherProcess(const fs::path& folder) {
  Victim second(folder, 1);
  EXPECT_FALSE(second.Await(Event::kOpened));
  EXPECT_EQ(static_cast<Code>(WEXITSTATUS(second.Kill())), Code::kBusy);
}

TEST(SecondOpener, IsRefusedUnderAnySpelling) {
  const ScratchFolder scratch;
  const Store store = Must(Store::Open(scratch / "db"));
  fs::create_directory_symlink("db", scratch / "link");
  for (const fs::path& spelling :
       {scratch / "db", scratch / "db/", scratch / "db/.", scratch / "db/../db", scratch / "link",
        scratch / "link//", fs::relative(scratch / "db")}) {
    ExpectBusy(spelling);
  }
  ExpectBusyToAnotherProcess(scratch / "link");
  Must(Must(store.OpenBoard("board", {})).Submit("ann", 1));
  fs::rename(scratch / "db", scratch / "moved");
  ExpectBusy(scratch / "moved");
  fs::rename(scratch / "moved", scratch / "db");
  Must(store.Close());
  EXPECT_EQ(Must(Must(Must(Store::Open(scratch / "link")).OpenBoard("board")).Size()), 1);
}

// Closing any descriptor of a file drops the process's fcntl locks on it, RocksDB's included.
TEST(SecondOpener, IsRefusedAfterTheHostHasReadTheFolder) {
  const ScratchFolder folder;
  const Store store = Must(Store::Open(folder.path()));
  ASSERT_TRUE(FilesIn(folder.path()).contains("LOCK"));
  ExpectBusyToAnotherProcess(folder.path());
}

TEST(SecondOpener, IsRefusedUntilTheFirstProcessDies) {
  const ScratchFolder folder;
  CreateCrowdBoards(folder.path());
  Victim first(folder.path(), 1);
  ASSERT_TRUE(first.Await(Event::kOpened));
  ExpectBusy(folder.path());
  first.Kill();
  EXPECT_TRUE(Store::Open(folder.path()).ok());
}

TEST(SecondOpener, MayReadBesideAReaderButNotWrite) {
  const ScratchFolder folder;
  CreateCrowdBoards(folder.path());
  const Files before = FilesIn(folder.path());
  const Store reader = Must(Store::Open(folder.path(), {.read_only = true}));
  EXPECT_TRUE(Store::Open(folder.path(), {.read_only = true}).ok());
  EXPECT_EQ(Store::Open(folder.path()).status().code(), Code::kBusy);
  ExpectBusyToAnotherProcess(folder.path());
  EXPECT_EQ(FilesIn(folder.path()), before);
}

void ExpectRefusedAndUntouched(const Files& files, Code code) {
  const ScratchFolder folder;
  DiskState::AtRest(files).SaveAs(folder.path());
  for (const bool read_only : {false, true}) {
    EXPECT_EQ(Store::Open(folder.path(), {.read_only = read_only}).status().code(), code);
    EXPECT_EQ(FilesIn(folder.path()), files);
  }
}

TEST(ForeignFolder, IsRefusedAndLeftUntouched) {
  ExpectRefusedAndUntouched({{"notes.txt", "mine"}}, Code::kConflict);
  ExpectRefusedAndUntouched({{".hidden", ""}}, Code::kConflict);
  ExpectRefusedAndUntouched({{"scratch-1", "mine"}, {"000001.log", "mine"}}, Code::kConflict);
  ExpectRefusedAndUntouched({{"LADDER", "a shopping list"}, {"scratch-1", "mine"}}, Code::kDamaged);
  ExpectRefusedAndUntouched({{"CURRENT", "MANIFEST-000001\n"}, {"MANIFEST-000001", ""}},
                            Code::kConflict);
}

}  // namespace
}  // namespace ladder::test
