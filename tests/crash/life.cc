#include "crash/life.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "api/access.h"
#include "crash/oracle.h"

namespace ladder::test {

Remains Remains::AfterPowerCut(Dice& dice) const {
  return {{moment.disk.AfterPowerCut(dice), moment.synced, moment.synced, moment.attempted},
          history};
}

Life::Life(const Remains& remains, const detail::Tuning& tuning,
           std::function<bool(std::string_view)> ignores_sync)
    : tuning_(tuning),
      history_(remains.history),
      synced_(remains.moment.synced),
      acknowledged_(remains.moment.acknowledged),
      attempted_(remains.moment.attempted),
      disk_(remains.moment.disk,
            {[this](const DiskState& disk) { moments_.push_back(MomentOf(disk)); },
             std::move(ignores_sync)}) {
  tuning_.database.env = disk_.env();
}

Status Life::Open() {
  Result<Store> opened = detail::Access::Open(disk_.folder(), {}, tuning_);
  if (!opened.ok()) return opened.status();
  store_ = *std::move(opened);
  const uint64_t recovered = store_->GetMetrics().last_commit;
  DemandBetween(acknowledged_, recovered, attempted_, "the recovered commit");
  history_.resize(recovered + 1);
  acknowledged_ = attempted_ = recovered;
  return {};
}

Status Life::Run(const Step& step) {
  const uint64_t before = acknowledged_;
  const std::vector<StoreModel> commits = Predict(history_[before], step);
  // A write whose outcome is unknown stays in the history, and nothing may follow it.
  const bool in_doubt = attempted_ > before;
  if (!in_doubt) history_.insert(history_.end(), commits.begin(), commits.end());
  attempted_ = history_.size() - 1;

  Status status = Perform(*store_, step);
  const Metrics metrics = store_->GetMetrics();
  const uint64_t end = before + commits.size();
  if (in_doubt) {
    Demand(metrics.last_commit == before, "a commit followed one whose outcome is unknown");
  }
  if (status.ok()) {
    DemandBetween(end, metrics.last_commit, end, "the last commit");
    if (step.sync) synced_ = end;
  } else if (status.code() != Code::kOutcomeUnknown && !in_doubt) {
    Demand(commits.empty() || metrics.last_commit < end, "a step that failed has committed");
    attempted_ = metrics.last_commit;
    history_.resize(metrics.last_commit + 1);
  }
  acknowledged_ = metrics.last_commit;
  synced_ = std::max<uint64_t>(synced_, metrics.synced_commit);
  return status;
}

Status Life::CompareReads() const { return test::CompareReads(*store_, history_[acknowledged_]); }

Status Life::Close() {
  Status status = store_ ? store_->Close() : Status();
  if (store_ && status.ok()) synced_ = acknowledged_.load();
  store_.reset();
  moments_.push_back(MomentOf(disk_.state()));
  return status;
}

void Life::Live(Script script, std::size_t steps, bool verify_first) {
  DemandOk(Open(), "recovery");
  DemandOk(CompareReads(), "a read");
  // Verifying makes a checkpoint, so at times it has to come last for new and replayed commits to
  // share one.
  if (verify_first) DemandOk(VerifyStore(*store_), "verifying");
  for (std::size_t i = 0; i < steps; ++i) DemandOk(Run(script.Next()), "a write");
  if (!verify_first) DemandOk(VerifyStore(*store_), "verifying");
  DemandOk(Close(), "closing");
}

Remains RecoverAndCrash(const Remains& remains, uint64_t seed, std::size_t steps) {
  Dice dice(seed);
  Life life(remains, TuningFor(dice()));
  try {
    const auto syncing = static_cast<Syncing>(Roll(dice, 3));
    const bool verify_first = Roll(dice, 2) == 0;
    life.Live(Script(dice(), syncing), steps, verify_first);
  } catch (const Violation& violation) {
    const std::filesystem::path kept =
        std::filesystem::temp_directory_path() /
        ("ladder-crashed-" + std::to_string(getpid()) + "-" + std::to_string(seed));
    remains.moment.disk.SaveAs(kept);
    throw Violation(violation.what() + ("; the store as the crash left it is in " + kept.string()));
  }
  const Remains killed = life.KilledAt(Roll(dice, life.moments()));
  // A killed process leaves unsynced bytes for a later power cut to take.
  return Roll(dice, 5) == 0 ? killed : killed.AfterPowerCut(dice);
}

}  // namespace ladder::test
