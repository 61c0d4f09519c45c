// A board: members ordered by score, and the calls that read and write it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ladder/changes.h"
#include "ladder/score.h"
#include "ladder/status.h"
#include "ladder/write.h"

namespace ladder {

enum class Zone : uint8_t { kStay, kPromote, kDemote };

// Where a member stands in a league.
struct Seat {
  uint32_t cohort = 0;   // From 1 in each division.
  uint16_t place = 0;    // Its position in the cohort.
  uint8_t division = 0;  // An index of LeagueOptions::divisions.
  Zone zone = Zone::kStay;

  friend bool operator==(const Seat&, const Seat&) = default;
};

// One row of a board. The examples are for the scores 90, 80, 80, 70.
struct Standing {
  std::string member;
  Score score;
  uint64_t rank = 0;              // 1 + the members with a better score: 1, 2, 2, 4.
  uint64_t position = 0;          // The place once ties are broken: 1, 2, 3, 4.
  std::optional<uint64_t> dense;  // 1 + the distinct better scores: 1, 2, 2, 3. Dense boards only.
  uint64_t total = 0;             // Out of how many members.
  std::string metadata;
  bool anonymous = false;  // Erased from a sealed season, so `member` is empty.
  // Its rank at the last Store::MarkRanks, if it was on the board then. Not in a group or a cohort.
  std::optional<uint64_t> previous_rank{};
  std::optional<Seat> seat{};  // In a season of a league.
  std::string profile{};       // Only from a view WithProfiles.

  friend bool operator==(const Standing&, const Standing&) = default;
};

struct FriendStanding : Standing {
  uint64_t local_rank = 0;  // The shared rank among the listed members.
};

// The rows next to one member. At an edge of the board the other side grows to keep it full.
struct Window {
  std::size_t above = 5;
  std::size_t below = 5;
};

struct LeaderboardScreen {
  std::vector<Standing> top;
  std::optional<Standing> me;
  std::vector<Standing> around;  // Includes `me`. Empty if the member is not ranked.
  uint64_t total = 0;
};

// Rows, best first, with the cursors that continue from them. A cursor is URL-safe text that marks
// a place in one board's order. It holds no resources and outlives writes and restarts.
struct CursorPage {
  std::vector<Standing> rows;
  std::string previous;  // For PageBefore.
  std::string next;      // For PageAfter.
  bool has_previous = false;
  bool has_next = false;
};

// A season goes through these in order. A write that its state forbids fails with kConflict.
enum class SeasonState : uint8_t {
  kOpen,
  kGrace,   // It has ended, and still takes the writes that name it.
  kClosed,  // Members can only be removed, hidden or unhidden, and votes only purged.
  kSealed,  // No rank or position moves any more.
  kPaid,    // Sealed, and every row of its payout is acknowledged.
};

struct BoardSummary {
  std::string name;
  BoardOptions options;
  uint64_t size = 0;
  std::optional<Time> expires{};
  std::optional<SeasonState> season{};  // If it is a season of a series.
  bool sealed = false;
  bool paid = false;
  // What time does to it has fallen due, and is not all done yet. See Store::CatchUp.
  bool catching_up = false;
  bool marked = false;  // Its rows carry previous ranks.
};

namespace detail {
class Lens;
// How a view reads its board.
struct Reading {
  std::shared_ptr<const Lens> lens{};
  bool with_metadata = true;
  bool with_profiles = false;
};
}  // namespace detail

// The reads of a board. Each call sees one consistent state, which includes every write that was
// acknowledged before it, and costs O(log n + rows). A read of what is in memory never waits for
// the disk, neither its own nor another thread's, unless a long write (see Store) is changing this
// board. A call that would return more than kMaxRows rows is refused. After the board is dropped,
// every call fails with kNotFound.
class BoardView {
 public:
  const std::string& name() const;
  // As when the handle was opened. Summary gives the cap as it is now.
  const BoardOptions& options() const;

  // The same board, for reads that leave Standing::metadata empty and so need not load it.
  BoardView WithoutMetadata() const;
  // The same board, for reads that fill in Standing::profile, at the cost of a lookup for each row.
  BoardView WithProfiles() const;

  // Each has all the reads of a board, without dense ranks. They fail with kInvalidArgument unless
  // the board's options name the grouping. The first has one group's members alone. The second
  // has a row for each group, and its ties go by the groups' names.
  BoardView InGroup(std::string_view grouping, std::string_view group) const;
  BoardView Groups(std::string_view grouping) const;

  // A score as text: its columns as FormatValue writes them, with commas between.
  std::string FormatScore(const Score& score) const;
  Result<Score> ParseScore(std::string_view text) const;

  Result<uint64_t> Size() const;
  Result<BoardSummary> Summary() const;

  // These three give nullopt for a member that is not on the board. Each does more than the last.
  Result<std::optional<Score>> ScoreOf(std::string_view member) const;
  Result<std::optional<uint64_t>> Rank(std::string_view member) const;
  Result<std::optional<Standing>> Find(std::string_view member) const;

  // The rank that `score` would get.
  Result<uint64_t> RankOfScore(const Score& score) const;

  // The percentage of members whose score is no better than this member's, so the best has 100.
  Result<std::optional<double>> Percentile(std::string_view member) const;
  // The worst score on the board that has at least this percentile. Nullopt if the board is empty.
  Result<std::optional<Score>> ScoreAtPercentile(double percentile) const;

  // In a season of a league: the member's cohort, ranked alone. Empty if it has no row.
  Result<std::vector<Standing>> Cohort(std::string_view member) const;

  Result<std::vector<Standing>> Top(std::size_t count) const;
  // Skips `offset` rows, at no cost, and takes up to `count`.
  Result<std::vector<Standing>> Page(uint64_t offset, std::size_t count) const;
  // The same into `rows`, whose memory it reuses, for a caller that reads page after page. After a
  // failure `rows` is empty.
  Status Page(uint64_t offset, std::size_t count, std::vector<Standing>& rows) const;

  // Paging that neither repeats nor skips a member whose score stays the same, whatever else is
  // written meanwhile. An empty cursor starts at the top (PageAfter) or the bottom (PageBefore).
  Result<CursorPage> PageAfter(std::string_view cursor, std::size_t count) const;
  Result<CursorPage> PageBefore(std::string_view cursor, std::size_t count) const;

  // The member and its neighbours. Empty if the member is not on the board.
  Result<std::vector<Standing>> Around(std::string_view member, Window window = {}) const;
  // The top `top_count`, the member, its neighbours and the total.
  Result<LeaderboardScreen> Screen(std::string_view member, std::size_t top_count = 10,
                                   Window window = {}) const;

  Result<uint64_t> CountInRange(const ScoreRange& range) const;
  // Skips `offset` rows of the range and takes up to `count`.
  Result<std::vector<Standing>> PageInRange(const ScoreRange& range, uint64_t offset,
                                            std::size_t count) const;

  // A friends' board, best first. Repeated and unknown ids are ignored. O(log n) for each id.
  Result<std::vector<FriendStanding>> Among(const std::vector<std::string>& members) const;

 private:
  friend struct detail::Access;
  friend class Board;
  BoardView() = default;

  std::shared_ptr<detail::StoreState> store_;
  std::shared_ptr<detail::BoardCell> cell_;
  std::shared_ptr<detail::TransactionLink> transaction_;
  std::shared_ptr<const detail::SnapshotCell> snapshot_;
  detail::Reading reading_;
  bool nonblocking_ = false;
};

struct CastVote {
  std::string voter;
  std::string member;
  int32_t weight = 0;

  friend bool operator==(const CastVote&, const CastVote&) = default;
};

// What Board::WatchTop saw.
struct TopUpdate {
  uint64_t position = 0;  // In the feed, for the next call.
  bool changed = false;
  std::vector<Standing> rows;  // Only if it has changed. They may show later commits too.
};

// Each write here is one commit, costs O(log n), and is durable as WriteOptions describes when it
// returns. A Batch commits many at once, several times faster.
class Board : public BoardView {
 public:
  Result<Change> Submit(std::string_view member, const Score& score,
                        const SubmitOptions& options = {}, const WriteOptions& write = {}) const;
  Result<Change> Submit(std::string_view member, const Score& score, NamedOp auto op) const {
    return Submit(member, score, SubmitOptions{.op = op});
  }

  // Both are Outcome::kSkipped for a member that is not on the board.
  Result<Change> Remove(std::string_view member, const RemoveOptions& options = {},
                        const WriteOptions& write = {}) const;
  // Keeps the score and the position. Empty metadata is the same as none.
  Result<Change> SetMetadata(std::string_view member, std::string_view metadata,
                             const WriteOptions& write = {}) const;

  // Each is atomic and sets Change::count. Positions count from 1, or back from -1 for the last,
  // and both ends are included. They take any number of rows, as a long write (see Store). Hidden
  // members have no position, and stay.
  Result<Change> RemovePositions(int64_t first, int64_t last, const WriteOptions& write = {}) const;
  Result<Change> RemoveInRange(const ScoreRange& range, const WriteOptions& write = {}) const;

  // On a poll, which refuses submits and loads. The vote replaces the voter's earlier one, so the
  // same vote again is Outcome::kUnchanged. The Change tells what became of the vote, and gives the
  // member's tally. A member stays on the board at a tally of zero; removing it voids its votes.
  Result<Change> Vote(std::string_view voter, std::string_view member,
                      const VoteOptions& options = {}, const WriteOptions& write = {}) const;
  Result<Change> Retract(std::string_view voter, std::string_view member,
                         const WriteOptions& write = {}) const;

  // Puts a member on the poll with a tally of zero. Removing it takes it off the ballot again.
  Result<Change> Nominate(std::string_view member, const WriteOptions& write = {}) const;
  // The votes that count, of one voter, or of up to `count` voters after the voter `after`. Voters
  // come in a fixed order. Writers do not wait.
  Result<std::vector<CastVote>> VotesOf(std::string_view voter) const;
  Result<std::vector<CastVote>> Voters(std::optional<std::string_view> after,
                                       std::size_t count) const;

  // With BoardOptions::keep_history. Up to `count` of a member's changes, hidden or not, newest
  // first. It costs a lookup for each.
  Result<std::vector<HistoryEntry>> History(std::string_view member,
                                            std::size_t count = 1000) const;
  // Gives each member, or only that one, the score, metadata and place among ties that it had at
  // `to`. Groups and cohorts follow. It is atomic, as a long write (see Store), sets Change::count,
  // and is itself a change that can be reverted. Not for polls, rolling windows or sealed boards.
  Result<Change> Revert(Time to, std::optional<std::string_view> member = std::nullopt,
                        const WriteOptions& write = {}) const;
  // Shows what that would change, until `visit` returns false. It forces a checkpoint.
  Status PreviewRevert(Time to, std::optional<std::string_view> member,
                       const std::function<bool(const Restoration&)>& visit) const;

  // With BoardOptions::feed. Waits up to `wait` until the feed has a change of the top `count` past
  // the position `after`. Without a position, or with one that the feed has left behind, it gives
  // the rows at once.
  Result<TopUpdate> WatchTop(std::size_t count, std::optional<uint64_t> after,
                             std::chrono::milliseconds wait = {}) const;

  // The same board for a thread that may never wait for the disk. A read that would fails with
  // kNotInMemory and is fetched in the background, so that the same call succeeds a little later.
  BoardView Nonblocking() const;

  // Calls `visit` for every standing of one consistent state, best first, until it returns false.
  // Forces a checkpoint, then streams from the disk in constant memory while writers go on. Its
  // rows have no previous rank, seat or profile.
  Status Scan(const std::function<bool(const Standing&)>& visit) const;

 private:
  friend struct detail::Access;
  Board() = default;
};

}  // namespace ladder
