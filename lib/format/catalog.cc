#include "format/catalog.h"

#include "format/option_fields.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

template <typename Archive, typename HeadType>
void HeadFields(Archive& archive, HeadType& head) {
  archive.Choice(head.created, true);
  archive.Number(head.synced_commit);
  archive.Tagged(FieldTag::kSalvaging, head.salvaging);
  archive.Tagged(FieldTag::kLayout, head.layout);
  archive.Require(head.layout <= Layout::kPaged);
}

template <typename Archive, typename CountersType>
void MarkFields(Archive& archive, CountersType& counters) {
  archive.Number(counters.commit);
  archive.Number(counters.arrival);
  archive.Number(counters.serial);
}

template <typename Archive, typename BoardType>
void BoardFields(Archive& archive, BoardType& board) {
  archive.Number(board.id);
  OptionFields(archive, board.options);
  archive.Number(board.birth);
  archive.Choice(board.listed, true);
  if (archive.Present(board.deadline)) archive.Signed(*board.deadline);
  archive.Nested(FieldTag::kAlarm, board.alarm, [](auto& inner, auto& alarm) {
    if (inner.Present(alarm)) inner.Signed(*alarm);
  });
  archive.Tagged(FieldTag::kIsBehind, board.is_behind);
  archive.Tagged(FieldTag::kSealState, board.seal);
  archive.Tagged(FieldTag::kSealSalt, board.salt);
  archive.Require(board.seal == SeasonState::kOpen || board.seal == SeasonState::kSealed ||
                  board.seal == SeasonState::kPaid);
  if (!archive.Present(board.season)) return;
  archive.Number(board.season->number);
  archive.Choice(board.season->state, SeasonState::kPaid);
  archive.Signed(board.season->start);
  if (archive.Present(board.season->end)) archive.Signed(*board.season->end);
}

TreeId ReadBoardTree(ArchiveReader& archive, const BoardOptions& options, bool has_tie_word) {
  uint64_t bits = 0;
  archive.Number(bits);
  const TreeId tree = TreeId::FromBits(bits);
  archive.Require(tree.columns() == options.columns.size() && tree.has_tie_word() == has_tie_word);
  return tree;
}

}  // namespace

void BoardTrees::Set(Side side, TreeId tree) {
  const auto index = static_cast<std::size_t>(side);
  sides.at(index) = tree;
  used_sides = static_cast<uint16_t>((used_sides & ~(1U << index)) | (tree ? 1U << index : 0));
}

std::vector<TreeId> BoardTrees::All() const {
  std::vector<TreeId> all = {entries, distinct};
  if (used_sides != 0) all.insert(all.end(), sides.begin(), sides.end());
  std::erase(all, TreeId());
  return all;
}

std::string SeasonName(std::string_view series, uint64_t number) {
  return std::string(series) + '@' + std::to_string(number);
}

std::optional<std::string_view> SeriesOfName(std::string_view board) {
  const std::size_t at = board.find_last_not_of("0123456789");
  if (at == std::string_view::npos || at + 1 == board.size() || board[at] != '@') {
    return std::nullopt;
  }
  return board.substr(0, at);
}

std::string EncodeHead(const Head& head) {
  ArchiveWriter archive;
  HeadFields(archive, head);
  return archive.Frame(FrameKind::kHead);
}

Head DecodeHead(std::string_view frame) {
  ArchiveReader archive(FrameKind::kHead, frame, "the store's LADDER file");
  Head head;
  HeadFields(archive, head);
  archive.Require(archive.done());
  return head;
}

std::string EncodeMark(const Counters& counters) {
  ArchiveWriter archive;
  MarkFields(archive, counters);
  return archive.Frame(FrameKind::kMark);
}

Counters DecodeMark(std::string_view frame) {
  ArchiveReader archive(FrameKind::kMark, frame, "the checkpoint mark");
  Counters counters;
  MarkFields(archive, counters);
  archive.Require(archive.done());
  return counters;
}

std::string EncodeBoard(const BoardRecord& board) {
  ArchiveWriter archive;
  BoardFields(archive, board);
  archive.Number(board.trees.entries.bits());
  if (board.options.dense) archive.Number(board.trees.distinct.bits());
  std::string sides;
  for (std::size_t side = 0; side < kSides; ++side) {
    if (!board.trees.sides[side]) continue;
    PutByte(sides, side);
    PutVarint(sides, board.trees.sides[side].bits());
  }
  archive.Tagged(FieldTag::kSideTrees, sides);
  return archive.Frame(FrameKind::kBoard);
}

BoardRecord DecodeBoard(std::string_view frame) {
  ArchiveReader archive(FrameKind::kBoard, frame, "a board's record");
  BoardRecord board;
  BoardFields(archive, board);
  board.trees.entries = ReadBoardTree(archive, board.options, TiesByArrival(board.options.ties));
  if (board.options.dense) board.trees.distinct = ReadBoardTree(archive, board.options, true);
  std::string sides;
  archive.Tagged(FieldTag::kSideTrees, sides);
  for (ByteReader in(sides, "a board's record"); !in.done();) {
    const uint8_t side = in.Byte();
    in.Require(side < kSides && board.trees.used_sides >> side == 0);
    board.trees.Set(Side{side}, TreeId::FromBits(in.Varint()));
  }
  const auto& [length, step] = board.options.window;
  archive.Require(archive.done() && (length.count() == 0 || step.count() > 0));
  return board;
}

}  // namespace ladder::detail
