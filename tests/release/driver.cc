// ladder-mixed-replicas RELEASED_PEER CURRENT_PEER WRITES SEED
//
// Runs two builds of peer.cc on one stream and writes through both. Their digests must be equal
// after every write. It goes on until every operation has succeeded through each, and until a daily
// series has rolled over, which takes up to a minute because the broker's clock decides.
#include <array>
#include <csignal>
#include <iostream>
#include <map>
#include <random>
#include <set>

#include "harness/cluster.h"
#include "harness/dialogue.h"
#include "harness/scratch_folder.h"
#include "operations.h"

namespace ladder::test {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kReleased = 0;
constexpr std::size_t kCurrent = 1;
constexpr std::array kPeerNames = {"released", "current"};

Time WallClock() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

class MixedReplicas {
 public:
  MixedReplicas(const fs::path& folder, std::array<std::string, 2> programs, uint64_t seed)
      : folder_(folder), programs_(std::move(programs)), dice_(seed), cluster_(folder / "nats", 1) {
    cluster_.AwaitReady();
    // The first to start creates the stream.
    for (const std::size_t peer : {seed % 2, 1 - seed % 2}) Start(peer, programs_.at(peer));
    Write(0, seed % 2);
  }

  void Run(uint64_t writes) {
    uint64_t done = 0;
    for (; done < writes || !Missing().empty(); ++done) {
      Require(done < writes + 100'000, "never happened: " + Missing());
      const std::size_t kind = dice_() % 3 == 0 ? 1 : dice_() % names_.size();
      Write(kind, dice_() % 2);
    }
    for (const std::size_t peer : {kReleased, kCurrent}) {
      const std::string report = Ask(peer, "verify");
      Require(report == "sound", std::string(kPeerNames.at(peer)) + " is damaged: " + report);
    }

    last_write_ = "the released replica's upgrade";
    peers_[kReleased]->process().Stop(SIGKILL);
    Start(kReleased, programs_[kCurrent]);
    RequireEqualDigests();
    std::cout << "The digests were equal after each of " << done << " writes.\n";
    for (const auto& [outcome, count] : outcomes_)
      std::cout << "  " << outcome << ": " << count << '\n';
  }

 private:
  void Require(bool holds, const std::string& problem) const {
    if (!holds) throw std::runtime_error(problem + ", after " + last_write_);
  }

  std::string Ask(std::size_t peer, const std::string& line) { return peers_.at(peer)->Ask(line); }

  void Start(std::size_t peer, const std::string& program) {
    const fs::path store = folder_ / kPeerNames.at(peer);
    peers_.at(peer).emplace(std::vector<std::string>{program, store, harness::Cluster::Url(0)},
                            store.string() + ".log");
    Ask(peer, "digest");
  }

  uint64_t SeasonOf(std::string_view series) {
    return std::stoull(Ask(kReleased, "season " + std::string(series)));
  }

  void Write(std::size_t kind, std::size_t peer) {
    std::string recipe;
    for (const uint64_t number :
         {uint64_t{kind}, dice_(), season_, Count(WallClock()), Count(rollover_)}) {
      recipe += ' ' + std::to_string(number);
    }
    last_write_ = '"' + std::string(names_[kind]) + "\" through " + kPeerNames.at(peer) +
                  " (write" + recipe + ')';
    if (Send(peer, recipe) == "ok") succeeded_.at(peer).insert(kind);
    // A retry through the other build, which must recognize a request id of the first.
    if (dice_() % 8 == 0 && Send(1 - peer, recipe) == "duplicate") retried_.at(1 - peer) = true;
    season_ = SeasonOf(kManualSeries);
  }

  static uint64_t Count(Time time) { return time.time_since_epoch().count(); }

  std::string Send(std::size_t peer, const std::string& recipe) {
    std::string outcome = Ask(peer, "write" + recipe);
    ++outcomes_[outcome];
    last_write_ += ": " + outcome;
    RequireEqualDigests();
    return outcome;
  }

  void RequireEqualDigests() {
    std::string released;
    std::string current;
    const auto position = [](const std::string& answer) {
      return answer.substr(0, answer.find(' '));
    };
    harness::Await("both replicas to reach one position after " + last_write_, [&] {
      released = Ask(kReleased, "digest");
      current = Ask(kCurrent, "digest");
      return position(released) == position(current) && !position(current).ends_with('+');
    });
    Require(released == current, "released has " + released + " and current has " + current);
  }

  // Something that the run has yet to cover, or nothing.
  std::string Missing() {
    for (const std::size_t peer : {kReleased, kCurrent}) {
      const std::string through = std::string(" through ") + kPeerNames.at(peer);
      for (std::size_t kind = 0; kind < names_.size(); ++kind) {
        if (!succeeded_.at(peer).contains(kind)) return std::string(names_[kind]) + through;
      }
      if (!retried_.at(peer)) return "a retry" + through;
    }
    return SeasonOf(kDailySeries) < 2 ? "a rollover" : "";
  }

  const fs::path folder_;
  const std::array<std::string, 2> programs_;
  const std::vector<std::string_view> names_ = OperationNames();
  const Time rollover_ =
      std::chrono::ceil<std::chrono::minutes>(WallClock() + std::chrono::seconds(10));
  std::mt19937_64 dice_;
  harness::Cluster cluster_;
  std::array<std::optional<harness::Dialogue>, 2> peers_;
  uint64_t season_ = 1;
  std::string last_write_;
  std::array<std::set<std::size_t>, 2> succeeded_;
  std::array<bool, 2> retried_{};
  std::map<std::string, uint64_t> outcomes_;
};

}  // namespace
}  // namespace ladder::test

int main(int argc, char** argv) {
  return ladder::harness::RunInScratchFolder(
      std::filesystem::temp_directory_path(), [&](const std::filesystem::path& folder) {
        if (argc != 5) {
          throw std::runtime_error("the arguments are RELEASED_PEER CURRENT_PEER WRITES SEED");
        }
        std::cout << "Seed " << argv[4] << '.' << std::endl;
        ladder::test::MixedReplicas(folder, {argv[1], argv[2]}, std::stoull(argv[4]))
            .Run(std::stoull(argv[3]));
      });
}
