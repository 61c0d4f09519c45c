#include "maintenance/dump/dump_file.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "format/archive.h"
#include "format/catalog.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kUsualChunkBytes = 64 << 10;
constexpr std::size_t kLengthsOfPairBytes = 2 * sizeof(uint32_t);

template <typename Archive, typename CountersType>
void StartFields(Archive& archive, CountersType& counters) {
  archive.Number(counters.commit);
  archive.Number(counters.arrival);
  archive.Number(counters.serial);
}

[[noreturn]] void RefuseDump(const std::string& why) { Fail(Code::kDamaged, "the dump " + why); }

}  // namespace

bool BelongsInDump(Family family, std::string_view key) {
  if (family != Family::kRecords) return family == Family::kMembers;
  return !IsRecordOf(RecordKind::kCountNode, key) && !IsRecordOf(RecordKind::kGarbage, key) &&
         !IsRecordOf(RecordKind::kMark, key);
}

void DumpRules::Admit(const StoredPair& pair) {
  ByteReader key(pair.key, "the sequence of keys");
  key.Require(BelongsInDump(pair.family, pair.key) &&
              std::tuple(pair.family, pair.key) > std::tuple(family_, std::string_view(key_)));
  if (pair.family == Family::kMembers) {
    const TreeId tree = ReadTreePrefix(key);
    key.Require(key.remaining() <= kMaxIdBytes);
    RequireIssued(tree.serial());
    DecodeEntryValue(tree, pair.value);
  } else if (IsRecordOf(RecordKind::kBoard, pair.key)) {
    const BoardRecord board = DecodeBoard(pair.value);
    RequireIssued(board.id);
    for (const TreeId tree : board.trees.All()) RequireIssued(tree.serial());
  }
  family_ = pair.family;
  key_ = pair.key;
  ++pairs_;
}

// Otherwise a board made after the restore would inherit these keys.
void DumpRules::RequireIssued(uint64_t serial) const {
  if (serial <= counters_.serial) return;
  Fail(Code::kDamaged, "a board has the serial number " + std::to_string(serial) +
                           ", and the last one given out is " + std::to_string(counters_.serial));
}

DumpWriter::DumpWriter(const Counters& counters, Sink sink)
    : sink_(std::move(sink)), rules_(counters) {
  ArchiveWriter start;
  StartFields(start, counters);
  Emit(start.Frame(FrameKind::kDumpStart));
}

DumpWriter::~DumpWriter() = default;

void DumpWriter::Add(const StoredPair& pair) {
  rules_.Admit(pair);
  if (pair.family != chunk_family_ || chunk_bytes_ >= kUsualChunkBytes) EndChunk();
  if (!chunk_) {
    chunk_ = std::make_unique<ArchiveWriter>();
    chunk_family_ = pair.family;
    chunk_->Number(previous_checksum_);
    chunk_->Choice(chunk_family_, Family::kMembers);
  }
  chunk_->Text(pair.key, kMaxDumpFrameBytes);
  chunk_->Text(pair.value, kMaxDumpFrameBytes);
  chunk_bytes_ += kLengthsOfPairBytes + pair.key.size() + pair.value.size();
}

void DumpWriter::Finish() {
  EndChunk();
  ArchiveWriter end;
  end.Number(previous_checksum_);
  end.Number(rules_.pairs());
  Emit(end.Frame(FrameKind::kDumpEnd));
}

void DumpWriter::EndChunk() {
  if (chunk_) Emit(chunk_->Frame(FrameKind::kDumpChunk));
  chunk_.reset();
  chunk_bytes_ = 0;
}

void DumpWriter::Emit(const std::string& frame) {
  if (frame.size() > kMaxDumpFrameBytes) Fail(Code::kDamaged, "a record is larger than any commit");
  previous_checksum_ = StoredChecksum(frame);
  sink_(frame);
}

DumpReader::DumpReader(Source source) : source_(std::move(source)), rules_(ReadStart()) {}

DumpReader::~DumpReader() = default;

Counters DumpReader::ReadStart() {
  ReadFrame();
  ArchiveReader start(FrameKind::kDumpStart, frame_, "the dump");
  Counters counters;
  StartFields(start, counters);
  start.Require(start.done());
  return counters;
}

const StoredPair* DumpReader::Next() {
  if (!chunk_ || chunk_->done()) {
    if (!SkipChunk()) {
      if (total_pairs_ != rules_.pairs()) RefuseDump("does not hold as many keys as it says");
      return nullptr;
    }
    chunk_->Choice(pair_.family, Family::kMembers);
  }
  chunk_->Text(key_, kMaxDumpFrameBytes);
  chunk_->Text(value_, kMaxDumpFrameBytes);
  pair_.key = key_;
  pair_.value = value_;
  rules_.Admit(pair_);
  return &pair_;
}

bool DumpReader::SkipChunk() {
  chunk_.reset();
  const uint64_t expected = StoredChecksum(frame_);
  const std::string place = "at byte " + std::to_string(bytes_read_);
  frame_name_ = "the dump's frame " + place;
  const FrameKind kind = ReadFrame();
  chunk_ = std::make_unique<ArchiveReader>(kind, frame_, frame_name_.c_str());
  uint64_t previous_checksum = 0;
  chunk_->Number(previous_checksum);
  if (previous_checksum != expected) RefuseDump("has a missing, repeated or moved frame " + place);
  if (kind == FrameKind::kDumpChunk) return true;

  chunk_->Number(total_pairs_);
  chunk_->Require(kind == FrameKind::kDumpEnd && chunk_->done());
  if (char extra = 0; source_(&extra, 1) != 0) {
    RefuseDump("goes on past its end, at byte " + std::to_string(bytes_read_));
  }
  return false;
}

FrameKind DumpReader::ReadFrame() {
  const uint64_t start = bytes_read_;
  frame_.clear();
  const bool whole_header = ReadUpTo(kFrameHeaderBytes);
  const std::optional<FrameHeader> header = PeekFrame(frame_);
  if (start == 0 && (!header || header->kind != FrameKind::kDumpStart)) {
    Fail(Code::kDamaged,
         frame_.empty() ? "the file is empty" : "the file does not begin as a Ladder dump does");
  }
  if (whole_header && (!header || header->frame_bytes > kMaxDumpFrameBytes)) {
    RefuseDump("has a damaged frame at byte " + std::to_string(start));
  }
  if (!header || !ReadUpTo(header->frame_bytes)) {
    RefuseDump("is cut short: it stops at byte " + std::to_string(bytes_read_) +
               ", before its end");
  }
  return header->kind;
}

// In steps, so that memory follows the bytes that are there and not the length that is claimed.
bool DumpReader::ReadUpTo(std::size_t frame_bytes) {
  while (frame_.size() < frame_bytes) {
    const std::size_t had = frame_.size();
    const std::size_t wanted = std::min(frame_bytes - had, 2 * kUsualChunkBytes);
    frame_.resize(had + wanted);
    const std::size_t got = source_(&frame_[had], wanted);
    frame_.resize(had + got);
    bytes_read_ += got;
    if (got < wanted) return false;
  }
  return true;
}

}  // namespace ladder::detail
