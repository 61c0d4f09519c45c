#include "session.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <thread>
#include <vector>

#include "checks.h"
#include "harness/process.h"

namespace ladder::bench {
namespace {

namespace fs = std::filesystem;

// A kept store is whole if this file, which holds the workload's next step, is beside it.
constexpr const char* kStepFile = "next-step";

std::string FileNameOf(const Job& job) {
  std::string name = job.Name();
  std::ranges::replace(name, '/', '-');
  return name;
}

void EmptyFolder(const fs::path& folder) {
  fs::remove_all(folder);
  fs::create_directories(folder);
}

Finding LadderAnswers(Pattern pattern, const fs::path& scratch) {
  const Job job = {.workload = {pattern, 0},
                   .contender = {kLadder, StartLadder},
                   .memory_bytes = 64 << 20,
                   .patience_seconds = 60};
  Rig rig = {.job = job, .setting = {.folder = scratch / "reference", .memory_bytes = 64 << 20}};
  EmptyFolder(rig.setting.folder);
  Finding answers = Worker(rig).Ask({DigestAnswers}, job.patience_seconds);
  fs::remove_all(rig.setting.folder);
  return answers;
}

// Records the process for as long as it exists.
class Profiler {
 public:
  Profiler(pid_t process, const fs::path& output)
      : perf_({"perf", "record", "-g", "-p", std::to_string(process), "-o", output},
              output.parent_path() / "perf.log") {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));  // For it to attach.
  }
  ~Profiler() { perf_.Stop(SIGINT); }

 private:
  harness::Process perf_;
};

}  // namespace

Session::Session(const Job& job, const Workplace& workplace)
    : workplace_(workplace),
      home_(workplace.scratch / FileNameOf(job)),
      rig_{.job = job,
           .setting = {.folder = home_ / "data",
                       .log = home_ / "log",
                       .socket = workplace.scratch / "socket",
                       .memory_bytes = job.memory_bytes},
           .fsync_us = workplace.fsync_us} {}

Session::~Session() {
  worker_.reset();
  const auto load = done_.find("load");
  const bool whole = !lost_ && load != done_.end() && load->second.measured();
  if (workplace_.keep && job().contender.durable && whole) {
    std::ofstream(home_ / kStepFile) << rig_.step;
  } else {
    std::error_code ignored;
    fs::remove_all(home_, ignored);
  }
}

Finding Session::Run(const Row& row) {
  if (Finding obstacle = Prepare(row); !obstacle.measured()) return obstacle;
  if (row.needs <= Needs::kLoad) return Once(row.name);

  std::vector<Finding> samples;
  const Clock::time_point start = Clock::now();
  do {
    samples.push_back(Sample(row));
    if (!samples.back().measured()) return samples.back();
  } while (std::ssize(samples) < row.samples && SecondsSince(start) < 12 * job().row_seconds);
  std::ranges::sort(samples, {}, [](const Finding& each) { return each.figures.at("mean_us"); });
  return samples[samples.size() / 2];
}

// Warming comes before churn, if any row of the job wants it, so that churn meets a full cache.
Finding Session::Prepare(const Row& row) {
  const bool warm = job().contender.name == kLadder &&
                    std::ranges::any_of(job().rows, [](const std::string& name) {
                      return FindRow(name).needs == Needs::kWarmCache;
                    });
  Finding last;
  if (row.needs >= Needs::kLoad) last = Once("load");
  if (last.measured() && warm && row.needs >= Needs::kLoad) last = Once("warm");
  if (last.measured() && row.needs >= Needs::kChurn) last = Once("churn");
  return last;
}

Finding Session::Once(std::string_view row_name) {
  if (!done_.contains(row_name)) {
    Finding finding = row_name == "load" ? Load() : Sample(FindRow(row_name));
    done_.emplace(row_name, std::move(finding));
  }
  return done_.at(row_name);
}

Finding Session::Load() {
  if (uint64_t step = 0; std::ifstream(home_ / kStepFile) >> step) {
    rig_.step = step;
    fs::remove(home_ / kStepFile);
    return {};
  }
  EmptyFolder(rig_.setting.folder);
  if (Finding agreement = CompareWithLadder(); !agreement.measured()) return agreement;
  Finding load = Sample(FindRow("load"));
  if (!load.measured()) return load;
  const Finding check = Ask({CheckRanks});
  return check.measured() ? load : check;
}

Finding Session::CompareWithLadder() {
  if (job().contender.name == kLadder) return {};
  Finding expected = LadderAnswers(job().workload.pattern(), workplace_.scratch);
  if (!expected.measured()) return {Verdict::kFailed, "Ladder gave no answers: " + expected.note};
  Finding actual = Ask({DigestAnswers});
  for (const auto& [name, digest] : actual.figures) {
    if (digest != expected.figures[name]) {
      return {Verdict::kFailed, "its " + name + " differ from Ladder's"};
    }
  }
  return actual;
}

Finding Session::Sample(const Row& row) {
  if (row.hand_over != nullptr) {
    Finding handed = Ask({row.hand_over});
    if (!handed.measured()) return handed;
    worker_.reset();
    rig_.handed_over = std::move(handed.figures);
  }
  return Ask({.step = row.measure, .measured = true, .started = row.hand_over == nullptr},
             row.name);
}

Finding Session::Ask(const Request& request, std::string_view profile_name) {
  if (lost_) return *lost_;
  if (!worker_) worker_.emplace(rig_);
  std::optional<Profiler> profiler;
  if (!workplace_.profiles.empty() && !profile_name.empty()) {
    const std::string file = FileNameOf(job()) + "-" + std::string(profile_name) + ".data";
    profiler.emplace(worker_->pid(), workplace_.profiles / file);
  }

  double seconds = job().patience_seconds + job().churn_seconds + 8 * job().row_seconds;
  if (profile_name == "endurance") seconds += 30e-6 * static_cast<double>(job().endurance_updates);
  if (profile_name == "churn") seconds += 200e-6 * static_cast<double>(job().churn_updates);
  Finding finding = worker_->Ask(request, seconds);
  // The targets are about Ladder, so for it a hang is no mere fact to report.
  if (worker_->pid() == 0 && job().contender.start == StartLadder) {
    finding.verdict = Verdict::kFailed;
  }
  if (worker_->pid() == 0) lost_ = finding;
  return finding;
}

}  // namespace ladder::bench
