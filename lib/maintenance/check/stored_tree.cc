#include "maintenance/check/stored_tree.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "board/score_text.h"
#include "format/score_codec.h"

namespace ladder::detail {

StoredTree::StoredTree(const Snapshot& snapshot, const BoardRecord& board, TreeId id)
    : snapshot_(snapshot),
      board_(board),
      id_(id),
      has_doubles_(std::ranges::count(board.options.columns, ColumnType::kDouble, &Column::type) >
                   0) {}

std::optional<Entry> StoredTree::Member(std::string_view id, std::string_view value) const {
  try {
    const Entry entry{id, DecodeEntryValue(id_, value)};
    RequirePossible(entry);
    return entry;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void StoredTree::RequirePossible(const Entry& entry) const {
  const BoardOptions& options = board_.options;
  const EntryValue& value = entry.value;
  const ByteReader check({}, "an entry");
  if (!holds_members() && !holds_scores()) return check.Require(entry.id.size() <= kMaxIdBytes);
  if (holds_scores()) {
    check.Require(entry.id == SortKey(id_, value.score) && value.tie > 0 && value.flags == 0);
  } else if (value.anonymous()) {
    check.Require(board_.state() >= SeasonState::kSealed && entry.id.size() <= kMaxIdBytes);
  } else if (!TiesByArrival(options.ties)) {
    check.Require(MemberOfId(options.ties, entry.id).size() <= kMaxMemberBytes);
  } else {
    check.Require(entry.id.size() <= kMaxMemberBytes);
  }
  // NaN and -0.0 have words too.
  if (has_doubles_) {
    check.Require(EncodeScore(options, DecodeScore(options, value.score)) == value.score);
  }
}

std::string StoredTree::Name(std::string_view id) const {
  if (holds_scores()) return "distinct score " + ScoreText(ScoreOfKey(id_, id));
  if (!holds_members()) return "side entry " + Quote(id);
  const Result<std::string> member = Guard([&] { return MemberOfId(board_.options.ties, id); });
  return "member " + Quote(member.ok() ? *member : id);
}

std::string StoredTree::ScoreText(const ScoreWords& score) const {
  if (!holds_members() && !holds_scores()) return ToHex(SortKey(id_, score));
  return FormatScore(board_.options, DecodeScore(board_.options, score));
}

uint64_t HashOfEntry(const Entry& entry) {
  const std::array<uint64_t, 3> value = {HashOfScore(entry.value.score), entry.value.tie,
                                         entry.value.flags};
  return XXH3_64bits_withSeed(entry.id.data(), entry.id.size(),
                              XXH3_64bits(value.data(), sizeof(value)));
}

uint64_t HashOfScore(const ScoreWords& score) { return XXH3_64bits(score.data(), sizeof(score)); }

uint64_t HashOfBytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace ladder::detail
