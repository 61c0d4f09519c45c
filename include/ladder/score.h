// Scores, and the options that say how a board orders them. These are plain values.
#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ladder/limits.h"
#include "ladder/status.h"

namespace ladder {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

template <typename T>
concept Number = (std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char> &&
                  sizeof(T) <= sizeof(int64_t)) ||
                 std::same_as<T, float> || std::same_as<T, double>;

// One column of a score, in raw units: an int64 or a double. A board converts it to the column's
// type, and refuses it if that would lose value (12.7 into an int64).
class Value {
 public:
  constexpr Value() = default;
  template <Number T>
  constexpr Value(T number) {
    if constexpr (std::floating_point<T>) {
      kind_ = Kind::kDouble;
      bits_ = std::bit_cast<int64_t>(static_cast<double>(number));
    } else {
      kind_ = std::in_range<int64_t>(number) ? Kind::kInt64 : Kind::kTooLarge;
      bits_ = static_cast<int64_t>(number);
    }
  }

  constexpr bool is_int() const { return kind_ == Kind::kInt64; }
  // If neither this nor is_int(), it was made from an unsigned number that no board accepts.
  constexpr bool is_double() const { return kind_ == Kind::kDouble; }
  // Exact if is_int(). A double is cut toward zero and clamped.
  int64_t AsInt() const { return is_int() ? bits_ : Truncated(); }
  // Exact if is_double(). An integer is rounded to the nearest double.
  constexpr double AsDouble() const {
    if (is_double()) return std::bit_cast<double>(bits_);
    return is_int() ? static_cast<double>(bits_)
                    : static_cast<double>(static_cast<uint64_t>(bits_));
  }

  // By exact numeric value: 3 equals 3.0.
  friend bool operator==(Value a, Value b);

 private:
  friend class Score;
  enum class Kind : uint8_t { kInt64, kDouble, kTooLarge };

  int64_t Truncated() const;

  int64_t bits_ = 0;
  Kind kind_ = Kind::kInt64;
};

// One value for each of a board's columns: `1200`, or `{3, 87.5}`.
class Score {
 public:
  constexpr Score() = default;
  template <Number T>
  constexpr Score(T number) {
    Append(number);
  }
  constexpr Score(Value value) { Append(value); }
  constexpr Score(std::initializer_list<Value> values) {
    for (const Value value : values) Append(value);
  }

  // Values past kMaxColumns are counted but not kept, so that a board can refuse the score.
  constexpr void Append(Value value) {
    if (size_ < kMaxColumns) {
      bits_[size_] = value.bits_;
      kinds_[size_] = value.kind_;
    }
    if (size_ < std::numeric_limits<uint16_t>::max()) ++size_;
  }

  constexpr std::size_t size() const { return size_; }
  // Zero for a column that the score does not have.
  constexpr Value operator[](std::size_t column) const {
    Value value;
    if (column < kMaxColumns) {
      value.bits_ = bits_[column];
      value.kind_ = kinds_[column];
    }
    return value;
  }

  friend bool operator==(const Score& a, const Score& b);

 private:
  std::array<int64_t, kMaxColumns> bits_{};
  std::array<Value::Kind, kMaxColumns> kinds_{};
  uint16_t size_ = 0;
};

// The scores from `best` down to `worst`, in the board's order. An end left out is open. It is an
// error if `best` is the worse of the two.
struct ScoreRange {
  std::optional<Score> best{};
  std::optional<Score> worst{};
  bool exclude_best = false;
  bool exclude_worst = false;
};

// kDecimal and kTime are int64 columns with a display form. Only text uses the form: the API deals
// in raw units, which are 10^-decimals and milliseconds.
enum class ColumnType : uint8_t { kInt64, kDouble, kDecimal, kTime };

enum class Order : uint8_t { kHighFirst, kLowFirst };

struct Column {
  std::string name = "score";
  ColumnType type = ColumnType::kInt64;
  Order order = Order::kHighFirst;
  int decimals = 0;  // 1 to kMaxDecimals for kDecimal, else 0.

  friend bool operator==(const Column&, const Column&) = default;
};

// Reads one value as FormatValue writes it: "-12", "12.50", "1e-3", "inf", or a time as
// [[h:]m:]s[.fff]. Text that an int64 column cannot hold exactly is an error. Ignores the locale.
Result<Value> ParseValue(const Column& column, std::string_view text);
// ParseValue gives the same value back.
std::string FormatValue(const Column& column, Value value);

// Who comes first among equal scores. It decides positions, never ranks.
enum class Ties : uint8_t {
  kFirst,   // Whoever reached the score first.
  kLast,    // Whoever reached it last.
  kId,      // The smaller id, compared as unsigned bytes.
  kIdDesc,  // The larger id.
};

// How a submitted score combines with the member's current one. A new member just gets the score.
enum class Op : uint8_t {
  kSet,
  kBest,  // Keeps the better whole score. If the new one is not better, nothing changes.
  kAdd,   // Adds column by column. Overflow is an error.
};

// A poll is a board whose scores are the sums of votes. It has one int64 column.
enum class Votes : uint8_t {
  kNone,       // Not a poll.
  kPerMember,  // A voter has one vote for each member, as with likes.
  kOneChoice,  // A voter has one vote, and a new one moves it.
};

// Equal ids are the same person or thing only within one id space.
inline constexpr std::string_view kDefaultIdSpace = "players";

// A part of a full cohort: a number of members, or a percentage, rounded down but not to nothing.
struct Quota {
  static Quota Percent(uint32_t percent) { return {percent, true}; }

  uint32_t amount = 0;
  bool is_percent = false;

  friend bool operator==(const Quota&, const Quota&) = default;
};

struct Division {
  std::string name;
  Quota promote{};  // The last division promotes nobody, and the first demotes nobody.
  Quota demote{};

  friend bool operator==(const Division&, const Division&) = default;
};

// Only for the boards of a series. docs/leagues.md gives the rules.
struct LeagueOptions {
  std::vector<Division> divisions{};  // The lowest first. None means that it is no league.
  uint32_t cohort = 30;
  // A cohort opens once it has this many. Until then they play in the one before it. Zero means a
  // sixth of `cohort`, and at least 2.
  uint32_t min_cohort = 0;
  uint32_t idle_drop = 1;  // A member sinks a division for each season that it misses, up to this.

  friend bool operator==(const LeagueOptions&, const LeagueOptions&) = default;
};

// Ranks the groups of a grouping by their members' scores, added up column by column.
struct Rollup {
  std::string grouping;
  uint32_t best = 0;  // Count only this many of the best in each group. Zero means all.
  // Points stay with the group in which they were earned. Otherwise they follow a member who moves.
  // Only for a poll, or with Op::kAdd and no rolling window.
  bool points_stay = false;

  friend bool operator==(const Rollup&, const Rollup&) = default;
};

// A score covers the submits of the last `length`, which is a whole number of steps: the current
// one and those before it. Steps are counted from 1970, in UTC.
struct RollingWindow {
  std::chrono::milliseconds length{0};
  std::chrono::milliseconds step{0};

  friend bool operator==(const RollingWindow&, const RollingWindow&) = default;
};

// Fixed when a board is created.
struct BoardOptions {
  // 1 to kMaxColumns, compared in order. A list in braces here would crash g++ 12 in templates.
  std::vector<Column> columns = std::vector<Column>(1);
  Op op = Op::kSet;  // For a submit that names none.
  Ties ties = Ties::kFirst;
  bool dense = false;  // Also keep dense ranks (1, 2, 2, 3), at up to three times the write cost.
  // Keeps only this many members: one more pushes the last one off for good. Zero means no cap.
  uint64_t cap = 0;
  Votes votes = Votes::kNone;
  std::string id_space{kDefaultIdSpace};
  std::string voter_space{kDefaultIdSpace};
  bool drop_when_empty = false;  // Removing its last member drops the board, as in Redis.
  bool fixed_ballot = false;     // The poll takes votes only for members that were nominated.

  // A board with any of these three has at most kMaxColumns - 1 columns.
  LeagueOptions league = LeagueOptions();
  std::vector<std::string> split_by{};  // Also ranks each group of these groupings alone.
  std::vector<Rollup> rollups{};

  // Zero turns each of these off. The first two are not for series or polls.
  RollingWindow window{};
  std::chrono::milliseconds idle_expiry{0};  // Removes a member this long after its last submit.
  // Does Store::MarkRanks this often, counted from 1970 in UTC, or from the start of a season.
  std::chrono::milliseconds mark_every{0};
  std::chrono::milliseconds keep_history{0};  // For Board::History and Board::Revert.

  bool feed = false;       // Its changes go to the store's feed.
  uint32_t overtaken = 0;  // Each names up to this many of the members that it overtook.

  friend bool operator==(const BoardOptions&, const BoardOptions&) = default;
};

}  // namespace ladder
