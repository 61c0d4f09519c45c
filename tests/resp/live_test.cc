// The `ladder` command on a store that this process holds.
#include <csignal>
#include <thread>

#include "resp/fixture.h"

namespace ladder::test {
namespace {

namespace fs = std::filesystem;

class Live : public RespTest {
 protected:
  void Hold(const resp::InspectorOptions& options = {}) {
    inspector_ = Must(resp::Inspector::Start(store(), options));
  }

  std::optional<resp::Inspector> inspector_;
};

TEST_F(Live, CommandsGiveWhatTheyGiveOnAClosedStore) {
  const std::string script = R"sh(
    mkdir -p "$1/inside"; cd "$1/inside"; store=../../$1.db
    printf 'name,points\nana,3\nbo,2\n' >in.csv
    columns='--member name --score points'
    run() { ladder "$1" $store "${@:2}" 2>&1; echo "status $?"; }
    run import b in.csv $columns
    run import b - $columns --op add <in.csv
    run import c <(ladder export $store b) --member member --score points
    run import b missing.csv $columns
    run import b /dev/stdin $columns <<<$'name,points\ncy,x'
    run submit b cy 9; run rank b ana --format json; run rank b nobody; run top none
    run hide cy; run top b; run unhide cy; run erase bo; run inspect b | grep -c 'status 0'
    run around b ana; run remove b bo; run boards; run verify; run repair
    run dump out.dump; run dump ''; run backup copy
    ladder restore restored out.dump; ladder export restored b; ladder export copy c
    ladder export $store k | head -n 2; echo "status $?"
    ladder export $store k | cksum
    ladder export $store k 2>&1 >/dev/full; echo "status $?"
  )sh";
  LoadNumbered(Must(Store::Open(folder_ / "closed.db")), "k", 20'000, 100);
  LoadNumbered(store(), "k", 20'000, 100);
  Hold();
  const Ran closed = Shell("set closed" + script);
  const Ran live = Shell("set scores" + script);
  EXPECT_EQ(live.out, closed.out);
  EXPECT_EQ(live.err, "");
  EXPECT_TRUE(Has(live.out, "\"nobody\""));
  EXPECT_TRUE(Has(live.out, "No space left"));
  EXPECT_FALSE(Has(live.out, "already open"));
  EXPECT_EQ(Must(Must(store().OpenBoard("b")).ScoreOf("ana")), Score(6));
}

TEST_F(Live, WithoutTheSocketTheCommandNamesTheHolder) {
  LoadNumbered(store(), "k", 1, 1);
  Hold();
  inspector_->Stop();
  for (const char* line : {"ladder top scores.db k", "ladder verify scores.db",
                           "ladder repair scores.db", "ladder serve scores.db --socket s"}) {
    const Ran ran = Shell(line);
    EXPECT_EQ(ran.exit, 2);
    EXPECT_TRUE(Has(ran.err, "process " + std::to_string(getpid()) + " (resp_test)"));
    EXPECT_TRUE(Has(ran.err, "Inspector"));
  }
}

TEST_F(Live, TheSocketIsTheOwnersAlone) {
  Hold();
  EXPECT_EQ(fs::status(folder_ / "scores.db/live.sock").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(resp::Inspector::Start(store()).status().code(), Code::kBusy);
  EXPECT_EQ(Shell("ladder boards scores.db").exit, 0);
  if (geteuid() != 0) return;
  const std::string stranger =
      "chmod 755 .; cp \"$(command -v ladder)\" .\n"
      "setpriv --reuid=65534 --regid=65534 --clear-groups ./ladder boards scores.db";
  EXPECT_TRUE(Has(Shell(stranger).err, "as its user"));
  EXPECT_TRUE(Has(Shell("chmod 777 scores.db/live.sock; " + stranger).err, "as that user"));
}

TEST_F(Live, ALongPathWorks) {
  const std::string path = std::string(200, 'a') + '/' + std::string(200, 'b');
  store_ = Must(Store::Open(folder_ / path));
  LoadNumbered(store(), "k", 1, 1);
  Hold();
  EXPECT_TRUE(Has(Shell("ladder top \"$PWD\"/" + path + " k").out, "m0"));
}

TEST_F(Live, AReadOnlyInspectorRefusesWrites) {
  LoadNumbered(store(), "k", 1, 1);
  Hold({.read_only = true});
  EXPECT_EQ(Shell("ladder verify scores.db && ladder backup scores.db copy").exit, 0);
  for (const char* line : {"ladder drop scores.db k", "ladder repair scores.db"}) {
    EXPECT_TRUE(Has(Shell(line).err, "only read"));
  }
}

TEST_F(Live, AnImportWhoseCommandIsKilledLeavesNothing) {
  Hold();
  // The pipe holds far less than is written, so the host has had most of it by the kill.
  Shell(R"sh(
    mkfifo rows
    ladder import scores.db b rows --member 1 --score 2 & command=$!
    exec 3>rows; seq 100000 | sed 's/.*/m&,&/' >&3
    kill $command; wait $command)sh");
  inspector_->Stop();
  EXPECT_TRUE(Must(store().ListBoards()).empty());
}

TEST_F(Live, StoppingEndsACommandThatNobodyReads) {
  LoadNumbered(store(), "k", 50'000, 100);
  Hold();
  Ran ran;
  std::thread user([&] {
    ran = Shell(
        "ladder export scores.db k | "
        "{ read -r; touch reading; until [[ -e stopped ]]; do sleep 0.01; done; cat >/dev/null; }");
  });
  while (!fs::exists(folder_ / "reading"))
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  inspector_->Stop();
  EXPECT_TRUE(store().Close().ok());
  fs::create_directory(folder_ / "stopped");
  user.join();
  EXPECT_EQ(ran.exit, 2);
  EXPECT_TRUE(Has(ran.err, "stopped before the command ended"));
}

TEST_F(Live, ServeOffersItAndAKillLeavesNoObstacle) {
  Daemon server = StartCommand();
  EXPECT_EQ(Wire(socket())("ZADD k 7 ana"), "1");
  const std::string line = "ladder top scores.db k --format csv";
  EXPECT_TRUE(Has(Shell(line).out, "1,1,ana,7"));
  server.Stop(SIGKILL);
  EXPECT_TRUE(Has(Shell(line).out, "1,1,ana,7"));
}

}  // namespace
}  // namespace ladder::test
