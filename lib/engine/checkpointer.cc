#include "engine/checkpointer.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace ladder::detail {
namespace {

using SteadyClock = std::chrono::steady_clock;

// The active generation stops growing here. With the frozen one, this bounds the journal.
constexpr double kFullest = 1.5;
// Rare long sleeps keep the delay out of most commits' latency.
constexpr int64_t kShortestSleepNanoseconds = 4'000'000;

uint64_t MicrosecondsSince(SteadyClock::time_point start) {
  return std::chrono::duration_cast<std::chrono::microseconds>(SteadyClock::now() - start).count();
}

double Ratio(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

Image Overlay(const Image& older, const Image& newer) {
  Image merged;
  for (const Family family : kEveryDataFamily) {
    for (const SortBuffer* changes : {&older[family], &newer[family]}) {
      for (std::size_t i = 0; i < changes->size(); ++i) {
        merged[family].Add((*changes)[i].key, (*changes)[i].value);
      }
    }
    merged[family].SortAndKeepNewest();
  }
  return merged;
}

SortBuffer NetEffect(const std::vector<BoundaryChange>& changes) {
  SortBuffer net;
  for (const BoundaryChange& change : changes) {
    net.Add(change.key, change.added ? std::optional<std::string_view>("") : std::nullopt);
  }
  net.SortAndKeepNewest(
      [](const Mutation& oldest, const Mutation& newest) { return oldest.value != newest.value; });
  return net;
}

}  // namespace

Checkpointer::Checkpointer(const Tuning& tuning, Database& database, SegmentStore& segments,
                           Cache& cache, GarbageCollector& collector, const Counters& mark,
                           Logger& logger)
    : tuning_(tuning),
      database_(database),
      segments_(segments),
      cache_(cache),
      collector_(collector),
      landed_commit_(mark.commit),
      worker_("ladder-ckpt", logger) {}

void Checkpointer::Note(const CacheContents& all, const JournalBatch& record,
                        std::string_view encoded) {
  active_.Append(record, encoded);
  dirty_bytes_ += encoded.size();
  changes_.fetch_add(record.entries.size(), std::memory_order_relaxed);
  if (active_.has_garbage()) has_garbage_ = true;
  const double fill = std::max(Ratio(active_.weight(), tuning_.checkpoint_bytes),
                               Ratio(all.forest.nodes().dirty_bytes(), tuning_.dirty_node_bytes));
  const double growth = std::min(fill - fill_.load(std::memory_order_relaxed), kFullest - 1);
  fill_.store(fill, std::memory_order_relaxed);
  // Between due and fullest, the delays add up to about the time of one checkpoint.
  const double lateness = std::clamp((fill - 1) / (kFullest - 1), 0.0, 1.0);
  const double pressure = 4 * (lateness + compaction_lag_.load(std::memory_order_relaxed));
  if (pressure > 0) {
    owed_nanoseconds_ +=
        static_cast<int64_t>(growth * pressure * static_cast<double>(checkpoint_nanoseconds_));
  }
}

void Checkpointer::StartIfDue() {
  if (fill_ < 1 || database_.read_only() || scheduled_.exchange(true)) return;
  const Status posted = Guard([this] { worker_.Post([this] { RunInBackground(false); }, 2); });
  if (!posted.ok()) database_.failure().Trip(posted);
}

void Checkpointer::StartIfGarbage() {
  if (has_garbage_) worker_.Post([this] { RunInBackground(true); }, 1);
}

void Checkpointer::Throttle() {
  if ((fill_ < kFullest && owed_nanoseconds_ < kShortestSleepNanoseconds) ||
      database_.read_only()) {
    return;
  }
  const SteadyClock::time_point start = SteadyClock::now();
  // Every writer sleeps, but the debt is paid once.
  std::this_thread::sleep_for(std::chrono::nanoseconds(owed_nanoseconds_));
  owed_nanoseconds_ = 0;
  AwaitFillBelow(kFullest);
  ++stalls_;
  stall_microseconds_ += MicrosecondsSince(start);
}

void Checkpointer::AwaitFillBelow(double fill) {
  const MutexLock lock(room_mutex_);
  while (fill_ >= fill) {
    database_.RequireWritable();
    room_.WaitFor(room_mutex_, std::chrono::milliseconds(10));
  }
}

void Checkpointer::RunInBackground(bool even_if_not_due) {
  scheduled_ = false;
  if (even_if_not_due || fill_ >= 1) Force();
}

void Checkpointer::Force() {
  const MutexLock lock(one_at_a_time_);
  database_.RequireWritable();
  try {
    Run();
  } catch (...) {
    // A frozen generation cannot be thawed. The journal still has all of it.
    database_.failure().Trip(CurrentFailure());
    throw;
  }
}

void Checkpointer::Run() {
  const SteadyClock::time_point start = SteadyClock::now();
  const double fill = fill_;
  const std::shared_ptr<const Image> nothing = std::exchange(unlanded_, nullptr);
  std::optional<Frozen> frozen = Freeze();
  unlanded_ = frozen ? std::make_shared<Image>(std::move(frozen->image)) : nothing;
  if (!frozen) return;
  const SteadyClock::duration building = SteadyClock::now() - start;
  database_.AwaitCompaction();
  const SteadyClock::time_point writing = SteadyClock::now();
  segments_.WriteCheckpoint(*unlanded_, frozen->boundaries);
  unlanded_ = nothing;
  if (fill >= 1) {
    checkpoint_nanoseconds_ =
        std::chrono::nanoseconds(building + (SteadyClock::now() - writing)).count();
  }
  compaction_lag_ = database_.CompactionLag();

  cache_.Change(0, [&](CacheContents& all) {
    ++all.clock.landed_generation;
    cache_.AdvanceDiskEpoch();
    dirty_bytes_ = active_.journal_bytes();
  });
  landed_commit_ = frozen->commit;
  TrimJournal();
  ++checkpoints_;
  total_microseconds_ += MicrosecondsSince(start);
  if (frozen->has_garbage) collector_.CollectSoon();
  cache_.Trim();
}

std::optional<Checkpointer::Frozen> Checkpointer::Freeze() {
  Backlog backlog;
  std::vector<BoundaryChange> boundaries;
  cache_.Change(0, [&](CacheContents& all) {
    if (active_.empty()) return;
    backlog = std::exchange(active_, {});
    all.forest.nodes().Freeze();
    boundaries = all.forest.TakeBoundaryChanges();
    ++all.clock.active_generation;
    fill_ = 0;
    has_garbage_ = false;
  });
  if (backlog.empty()) return std::nullopt;
  {
    const MutexLock lock(room_mutex_);
    room_.NotifyAll();
  }
  constexpr std::size_t kNodesAtOnce = 4;
  while (cache_.Inspect(
      [](CacheContents& all) { return all.forest.nodes().EncodeFrozen(kNodesAtOnce); })) {
  }
  std::vector<NodeImage> nodes =
      cache_.Inspect([](CacheContents& all) { return all.forest.nodes().TakeFrozen(); });
  return Frozen{backlog.TakeImage(std::move(nodes)), NetEffect(boundaries),
                backlog.counters().commit, backlog.has_garbage()};
}

void Checkpointer::Repage(SegmentStore::Repager::Scope scope,
                          const std::function<bool()>& goes_on) {
  // Until then, a tree that the journal has published can look dead.
  Force();
  SegmentStore::Repager repager(segments_, scope, tuning_.repaging_entries);
  while (goes_on()) {
    database_.AwaitCompaction();
    const MutexLock lock(one_at_a_time_);
    database_.RequireWritable();
    if (repager.Step()) continue;
    Check(repager.damage());
    // Before the next checkpoint can add a tree.
    if (database_.is_converting()) database_.FinishConverting();
    return;
  }
}

std::shared_ptr<const Image> Checkpointer::Unwritten() {
  const MutexLock lock(one_at_a_time_);
  // Building the last checkpoint ran out of memory, so only the journal has its changes.
  if (!unlanded_) database_.RequireWritable();
  const auto commit =
      cache_.Inspect([&](CacheContents& /*all*/) { return active_.counters().commit; });
  if (unwritten_ && commit == unwritten_commit_) return unwritten_;
  auto [backlog, nodes] = cache_.Inspect(
      [&](CacheContents& all) { return std::pair(active_, all.forest.nodes().CopyDirty()); });
  if (backlog.empty()) return unlanded_;
  const uint64_t reached = backlog.counters().commit;
  unwritten_ = std::make_shared<Image>(Overlay(*unlanded_, backlog.TakeImage(std::move(nodes))));
  unwritten_commit_ = reached;
  return unwritten_;
}

void Checkpointer::AddMetrics(Metrics& metrics) const {
  metrics.checkpointed_commit = landed_commit_;
  metrics.dirty_bytes = dirty_bytes_;
  metrics.checkpoints = checkpoints_;
  metrics.checkpoint_microseconds = total_microseconds_;
  metrics.stalls = stalls_;
  metrics.stall_microseconds = stall_microseconds_;
}

}  // namespace ladder::detail
