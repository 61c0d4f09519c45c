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
  return archive.Frame(FrameKind::kBoard);
}

BoardRecord DecodeBoard(std::string_view frame) {
  ArchiveReader archive(FrameKind::kBoard, frame, "a board's record");
  BoardRecord board;
  BoardFields(archive, board);
  board.trees.entries = ReadBoardTree(archive, board.options, TiesByArrival(board.options.ties));
  if (board.options.dense) board.trees.distinct = ReadBoardTree(archive, board.options, true);
  archive.Require(archive.done());
  return board;
}

}  // namespace ladder::detail
