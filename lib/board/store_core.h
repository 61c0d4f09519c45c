// One open store as boards: the engine, the features, and the clock.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "board/read_fence.h"
#include "board/running_loads.h"
#include "board/store_txn.h"
#include "board/timekeeper.h"
#include "engine/engine.h"

namespace ladder::detail {

// Whoever runs a job holds the lock on this key, which is also that of the job's record.
inline constexpr RecordKind kJobRecord{'j'};

class StoreCore {
 public:
  struct Options {
    std::function<Time()> clock{};
    LogFunction log{};
    bool follower = false;
    // For repair: it finishes no job, and does nothing because of the time.
    bool passive = false;
  };

  StoreCore(const std::filesystem::path& folder, const Tuning& tuning, Features features,
            Options options);

  Engine& engine() { return engine_; }
  const Tuning& tuning() const { return engine_.tuning(); }
  Database& database() { return engine_.database(); }
  Reader& reader() { return engine_.reader(); }
  Committer& committer() { return engine_.committer(); }
  const std::shared_ptr<BoardRegistry>& boards() const { return boards_; }
  const Features& features() const { return boards_->features(); }
  Timekeeper& timekeeper() { return timekeeper_; }
  ReadFence& fence() { return fence_; }
  RunningLoads& loads() { return loads_; }
  bool passive() const { return passive_; }

  // Fails with kUnavailable, and says why.
  void RequireDirectWrites();
  bool TakesDirectWrites() { return !timekeeper_.is_follower() && engine_.CanWrite(); }

  // Runs `body(StoreTxn&)` as one commit, and gives its number.
  template <typename Body>
  uint64_t Commit(CommitRequest::Options options, const Body& body, Time due = Time::min()) {
    std::vector<StoreTxn::Notice> notices;
    const uint64_t number = committer().Commit(options, [&](WriteTxn::Parts& parts) {
      StoreTxn txn(*this, parts, due);
      body(txn);
      notices = txn.TakeNotices();
    });
    for (const StoreTxn::Notice& notice : notices)
      engine_.logger().Write(LogLevel::kInfo, notice.event, {notice.message});
    return number;
  }
  // The same for a write that a caller asks for, which comes after every deadline that has passed.
  template <typename Body>
  uint64_t Write(CommitRequest::Options options, const Body& body) {
    RequireDirectWrites();
    return Commit(options, body, timekeeper_.CatchUp());
  }

  // Runs a query, which takes a View, against one board as committed.
  template <typename Query>
  auto Read(const BoardCell& board, const Query& query) {
    return fence_.Read(board.id, query, [&](const auto& fenced) {
      return reader().ReadWithin(tuning().read_allowance_bytes, fenced, [&] {
        // It does not wait for a job, so it takes another snapshot if one has ended meanwhile.
        while (true) {
          const uint64_t jobs = fence_.times_lowered();
          const Snapshot snapshot = engine_.TakeSnapshot();
          if (!fence_.Around(board.id) && fence_.times_lowered() == jobs) {
            SnapshotView view(snapshot);
            return query(view);
          }
          if (const auto before = fence_.Around(board.id)) {
            SnapshotView view(before->snapshot);
            return query(view);
          }
        }
      });
    });
  }

  // Holds every commit acknowledged so far, and no half of a job. It forces a checkpoint.
  Snapshot TakeSnapshot();

  // Once. It waits for a job that is running, and releases the folder even if it fails.
  void Close();

 private:
  void LockOutJobs(std::optional<KeyLocks::Lock>& lock);
  void SettleFeatures();

  const bool passive_;
  const std::shared_ptr<BoardRegistry> boards_;
  Engine engine_;
  ReadFence fence_;
  RunningLoads loads_;
  Timekeeper timekeeper_;  // Last, because its thread uses the rest.
};

}  // namespace ladder::detail
