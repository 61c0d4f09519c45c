// Every write to a board's entries, in terms of one Draft. write.h says what each one means.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "engine/draft.h"
#include "ladder/write.h"

namespace ladder::detail {

// The score that `op` leaves, or nullopt for a kBest that does not win.
std::optional<ScoreWords> Combine(const BoardOptions& board, Op op, const ScoreWords& current,
                                  const ScoreWords& submitted);

void ValidateMetadata(std::string_view metadata);

// What an operation counts for against kMaxCommitBytes.
inline std::size_t OperationBytes(const BoardOptions& board, std::string_view member,
                                  std::size_t metadata_bytes) {
  return member.size() + board.columns.size() * kWordBytes + metadata_bytes;
}

// A call that throws may leave some of its changes in the draft.
class BoardWriter {
 public:
  // Fails with kNotFound if the board was dropped.
  BoardWriter(Draft& draft, const BoardCell& board);
  BoardWriter(Draft& draft, const BoardOptions& options, BoardTrees trees)
      : draft_(draft), options_(options), trees_(trees) {}

  Change Submit(std::string_view member, const Score& score, const SubmitOptions& options);
  Change Remove(std::string_view member, const RemoveOptions& options);
  Change SetMetadata(std::string_view member, std::string_view metadata);
  // Fails with kConflict.
  void Require(std::string_view member, const std::optional<Score>& score);

 private:
  // The one function that changes an entry, and with it its metadata and the distinct scores.
  Change Replace(std::string_view id, const std::optional<Place>& current,
                 std::optional<Place> next, std::optional<std::string_view> metadata);
  bool ReplaceMetadata(std::string_view id, bool had_some, std::string_view metadata);
  void CountScore(const ScoreWords& score, int64_t delta);
  std::optional<Score> ScoreAt(const std::optional<Place>& place) const;
  std::optional<uint64_t> RankAt(const std::optional<Place>& place);

  Draft& draft_;
  const BoardOptions& options_;
  const BoardTrees trees_;
};

}  // namespace ladder::detail
