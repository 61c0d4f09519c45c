#include "format/option_fields.h"

#include <algorithm>
#include <bit>

namespace ladder::detail {
namespace {

enum class ValueKind : uint8_t { kInt64, kDouble, kTooLarge };

}  // namespace

void ScoreFields(ArchiveWriter& archive, const Score& score) {
  // One value too many is enough for a board to refuse it.
  const std::size_t size = std::min(score.size(), kMaxColumns + 1);
  archive.Choice(size, size);
  for (std::size_t i = 0; i < size; ++i) {
    const Value value = score[i];
    const ValueKind other = value.is_double() ? ValueKind::kDouble : ValueKind::kTooLarge;
    archive.Choice(value.is_int() ? ValueKind::kInt64 : other, other);
    archive.Signed(value.is_int() ? value.AsInt() : std::bit_cast<int64_t>(value.AsDouble()));
  }
}

void ScoreFields(ArchiveReader& archive, Score& score) {
  std::size_t size = 0;
  archive.Choice(size, kMaxColumns + 1);
  score = {};
  for (std::size_t i = 0; i < size; ++i) {
    ValueKind kind{};
    int64_t bits = 0;
    archive.Choice(kind, ValueKind::kTooLarge);
    archive.Signed(bits);
    const Value other =
        kind == ValueKind::kDouble ? Value(std::bit_cast<double>(bits)) : Value(UINT64_MAX);
    score.Append(kind == ValueKind::kInt64 ? Value(bits) : other);
  }
}

}  // namespace ladder::detail
