#include "format/score_codec.h"

#include <bit>
#include <cmath>

#include "base/error.h"

namespace ladder::detail {
namespace {

constexpr uint64_t kSignBit = uint64_t{1} << 63;
constexpr double kTwoToThe63 = 0x1p63;

// An id that breaks ties has this first byte. Then a zero becomes 00 ff and the end is 00 00, so
// that it sorts before the ids it is a prefix of. A descending id inverts all but the first byte.
constexpr char kIdStart = 1;

char MaskOf(Ties ties) { return ties == Ties::kIdDesc ? '\xff' : '\0'; }

[[noreturn]] void RefuseValue(const Column& column, const std::string& why) {
  Fail(Code::kInvalidArgument, "column " + Quote(column.name) + " " + why);
}

uint64_t Directed(const Column& column, uint64_t word) {
  return column.order == Order::kHighFirst ? ~word : word;
}

std::string Describe(Value value) {
  return FormatValue(Column{.type = value.is_int() ? ColumnType::kInt64 : ColumnType::kDouble},
                     value);
}

uint64_t EncodeValue(const Column& column, Value value) {
  if (!value.is_int() && !value.is_double()) RefuseValue(column, "got an integer above 2^63 - 1");
  if (value.is_double() && std::isnan(value.AsDouble())) RefuseValue(column, "cannot hold NaN");
  if (column.type != ColumnType::kDouble) {
    const std::optional<int64_t> number = ExactInt(value);
    if (!number) RefuseValue(column, "is an int64 and cannot hold " + Describe(value));
    return Directed(column, static_cast<uint64_t>(*number) ^ kSignBit);
  }
  const std::optional<double> number = ExactDouble(value);
  if (!number) RefuseValue(column, "is a double and would round " + Describe(value));
  const uint64_t bits = *number == 0 ? 0 : std::bit_cast<uint64_t>(*number);
  return Directed(column, (bits & kSignBit) != 0 ? ~bits : bits ^ kSignBit);
}

Value DecodeValue(const Column& column, uint64_t word) {
  word = Directed(column, word);
  if (column.type != ColumnType::kDouble) return static_cast<int64_t>(word ^ kSignBit);
  return std::bit_cast<double>((word & kSignBit) != 0 ? word ^ kSignBit : ~word);
}

Value AddValues(const Column& column, Value a, Value b) {
  if (a.is_int()) {
    int64_t sum = 0;
    if (!__builtin_add_overflow(a.AsInt(), b.AsInt(), &sum)) return sum;
  } else {
    const double sum = a.AsDouble() + b.AsDouble();
    if (std::isnan(sum)) RefuseValue(column, "would be NaN after adding opposite infinities");
    if (std::isfinite(sum) || std::isinf(a.AsDouble()) || std::isinf(b.AsDouble())) return sum;
  }
  RefuseValue(column, "would overflow on adding " + Describe(b) + " to " + Describe(a));
}

}  // namespace

std::optional<int64_t> ExactInt(Value value) {
  if (value.is_int()) return value.AsInt();
  const double number = value.AsDouble();
  const bool fits = number >= -kTwoToThe63 && number < kTwoToThe63 && number == std::trunc(number);
  return fits ? std::optional(static_cast<int64_t>(number)) : std::nullopt;
}

std::optional<double> ExactDouble(Value value) {
  const double number = value.AsDouble();
  if (value.is_double() || (value.is_int() && ExactInt(number) == value.AsInt())) return number;
  return std::nullopt;
}

ScoreWords EncodeScore(const BoardOptions& board, const Score& score) {
  if (score.size() != board.columns.size()) {
    Fail(Code::kInvalidArgument, "wrong number of score columns: the board has " +
                                     std::to_string(board.columns.size()) + " and the score has " +
                                     std::to_string(score.size()));
  }
  ScoreWords words{};
  for (std::size_t i = 0; i < score.size(); ++i) words[i] = EncodeValue(board.columns[i], score[i]);
  return words;
}

Score DecodeScore(const BoardOptions& board, const ScoreWords& words) {
  Score score;
  for (std::size_t i = 0; i < board.columns.size(); ++i) {
    score.Append(DecodeValue(board.columns[i], words[i]));
  }
  return score;
}

ScoreWords AddScores(const BoardOptions& board, const ScoreWords& a, const ScoreWords& b) {
  ScoreWords sum{};
  for (std::size_t i = 0; i < board.columns.size(); ++i) {
    const Column& column = board.columns[i];
    sum[i] = EncodeValue(column,
                         AddValues(column, DecodeValue(column, a[i]), DecodeValue(column, b[i])));
  }
  return sum;
}

void FailLongMember(std::size_t bytes) {
  Fail(Code::kInvalidArgument, "a member id of " + std::to_string(bytes) +
                                   " bytes is past the limit of " +
                                   std::to_string(kMaxMemberBytes));
}

void StoredId::Escape(Ties ties) {
  const char mask = MaskOf(ties);
  char* out = escaped_.data();
  *out++ = kIdStart;
  for (const char byte : id_) {
    *out++ = static_cast<char>(byte ^ mask);
    if (byte == '\0') *out++ = static_cast<char>(~mask);
  }
  *out++ = mask;
  *out++ = mask;
  id_ = {escaped_.data(), out};
}

std::string MemberOfId(Ties ties, std::string_view id) {
  if (TiesByArrival(ties)) return std::string(id);
  const char mask = MaskOf(ties);
  const ByteReader check(id, "an id that breaks ties");
  check.Require(id.size() >= 3 && id.front() == kIdStart && id.back() == mask &&
                id[id.size() - 2] == mask);
  std::string member(id.substr(1, id.size() - 3));
  for (char& byte : member) byte = static_cast<char>(byte ^ mask);
  std::size_t kept = member.find('\0');
  if (kept == std::string::npos) return member;
  for (std::size_t i = kept; i < member.size(); ++i) {
    member[kept++] = member[i];
    if (member[i] == '\0') check.Require(++i < member.size() && member[i] == '\xff');
  }
  member.resize(kept);
  return member;
}

}  // namespace ladder::detail
