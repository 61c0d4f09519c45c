// A commit as the board layer and the features see it: with boards, features and a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/board_registry.h"
#include "engine/write_txn.h"

namespace ladder::detail {

class StoreTxn : public WriteTxn {
 public:
  // The deadlines up to `due` count as met: the commit meets that of any board before it uses it.
  StoreTxn(StoreCore& core, Parts& parts, Time due = Time::min());

  StoreCore& core() const { return core_; }
  const Features& features() const { return features_; }

  // It is asked of the clock only if something depends on it, and then once.
  Time now();
  void set_now(Time now) { now_ = now; }

  // A replica does what version 1 did until its log says that every replica is newer.
  bool keeps_version_1_rules() const { return keeps_version_1_rules_; }
  void set_keeps_version_1_rules(bool keeps) { keeps_version_1_rules_ = keeps; }

  // For history and the feed. Replicas number their commits differently, so they give a sequence.
  uint64_t shared_number() const { return log_sequence_.value_or(last_commit() + 1); }
  void set_log_sequence(uint64_t sequence) { log_sequence_ = sequence; }
  // That of the write which is being applied. It must outlive its use.
  std::string_view request_id() const { return request_id_; }
  void set_request_id(std::string_view id) { request_id_ = id; }

  // With the pending changes, and whether or not its deadline has come.
  BoardState PeekState(const BoardCell& board) const {
    if (!HasPending(RecordKind::kBoard, board.name)) return board.state;
    return board.StateIn(PendingRecord(RecordKey(RecordKind::kBoard, board.name)));
  }
  BoardState StateOf(const BoardCell& board) {
    BoardState state = PeekState(board);
    if (IsDue(state.deadline)) state = StateAfterDeadline(board);
    return state;
  }
  bool IsDue(Time deadline) const { return deadline <= due_; }

  // For the log, once the commit has landed. The step that gives a notice may still be taken back,
  // so it counts only if the record `witness` is there at the end.
  struct Notice {
    const char* event;
    std::string message;
    std::string witness;
  };
  void LogOnceLanded(Notice notice);
  std::vector<Notice> TakeNotices();

  bool Hides(std::string_view space, std::string_view id);
  // For a read that does not go through StoreCore::Read. It waits for a job on the board.
  void RequireWhole(const BoardCell& board);

 private:
  BoardState StateAfterDeadline(const BoardCell& board);

  StoreCore& core_;
  const Features& features_;
  const Time due_;
  std::optional<Time> now_;
  std::optional<uint64_t> log_sequence_;
  std::string_view request_id_;
  std::vector<Notice> notices_;
  bool keeps_version_1_rules_ = false;
};

}  // namespace ladder::detail
