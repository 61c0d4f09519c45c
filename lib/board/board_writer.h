// The plain writes to a board, in terms of one StoreTxn. write.h and board.h say what each one
// means.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "board/board_query.h"
#include "board/mutator.h"
#include "board/store_txn.h"
#include "ladder/write.h"

namespace ladder::detail {

// The score that `op` leaves, or nullopt for a kBest that does not win.
std::optional<ScoreWords> Combine(const BoardOptions& board, Op op, const ScoreWords& current,
                                  const ScoreWords& submitted);

void ValidateMetadata(std::string_view metadata);
// Both fail with kInvalidArgument for a value that is not in its enum.
void ValidateOp(std::optional<Op> op);
void ValidateWhen(When when);

// What an operation counts for against kMaxCommitBytes.
inline std::size_t OperationBytes(const BoardOptions& board, std::string_view member,
                                  std::size_t metadata_bytes) {
  return member.size() + board.columns.size() * kWordBytes + metadata_bytes;
}

// A call that throws may leave some of its changes in the commit. After a removal the board may be
// gone, so the writer must not be used again.
class BoardWriter {
 public:
  // Fails with kNotFound if the board was dropped.
  BoardWriter(StoreTxn& txn, const BoardCell& board);

  Change Submit(std::string_view member, const Score& score, const SubmitOptions& options);
  Change Remove(std::string_view member, const RemoveOptions& options);

  Change SetMetadata(std::string_view member, std::string_view metadata);
  // Fails with kConflict. Gives false if it held only because the member is hidden.
  bool Require(std::string_view member, const std::optional<Score>& score);

  // For a load, which applies the cap once, at its end.
  Change SubmitPastCap(std::string_view member, const Score& score, const SubmitOptions& options);
  void ApplyCap() { entries_.ApplyCap(); }

 private:
  StoreTxn& txn_;
  const BoardCell& board_;
  Mutator entries_;
};

}  // namespace ladder::detail
