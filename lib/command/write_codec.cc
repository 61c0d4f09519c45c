#include "command/write_codec.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace ladder::detail {
namespace {

void WriteOperations(ArchiveWriter& archive, const std::vector<Operation>& operations) {
  archive.Length(operations, kMaxCommitOperations);
  for (const Operation& operation : operations) {
    const uint8_t tag = operation.command->info.tag;
    if (tag > kLastTagOfVersion1) archive.NeedVersion2();
    archive.Number(tag);
    archive.Text(operation.name(), kMaxNameBytes);
    archive.Text(operation.member, kMaxMemberBytes);
    operation.command->Write(archive, operation);
  }
}

void ReadOperation(ArchiveReader& archive, CommandTable commands, Operation& operation) {
  uint8_t tag = 0;
  archive.Number(tag);
  archive.Require(tag <= kLastTagOfVersion1 || archive.version() > 1);
  if (tag >= commands.size()) {
    Fail(Code::kNewerFormat, "an encoded write has an operation that this Ladder does not know");
  }
  operation.command = commands[tag].make_empty();
  operation.target = std::make_shared<NamedTarget>();
  archive.Text(operation.target->name, kMaxNameBytes);
  archive.Text(operation.member, kMaxMemberBytes);
  operation.command->Read(archive, operation);
}

template <typename Archive, typename Options>
void RequestIdFields(Archive& archive, Options& options) {
  archive.Text(options.request_id, kMaxNameBytes);
  if (!options.request_id.empty()) archive.Signed(options.keep_request_id);
}

}  // namespace

std::string EncodeWrite(const std::vector<Operation>& operations, const WriteOptions& options) {
  ArchiveWriter archive;
  RequestIdFields(archive, options);
  WriteOperations(archive, operations);
  for (const Operation& operation : operations) operation.command->WriteLocal(archive);
  return archive.Frame(FrameKind::kWrite);
}

DecodedWrite DecodeWrite(CommandTable commands, std::string_view frame) {
  ArchiveReader archive(FrameKind::kWrite, frame, "an encoded write");
  DecodedWrite write;
  RequestIdFields(archive, write.options);
  archive.Length(write.operations, kMaxCommitOperations);
  for (Operation& operation : write.operations) ReadOperation(archive, commands, operation);
  for (const Operation& operation : write.operations) operation.command->ReadLocal(archive);
  archive.Require(archive.done());
  return write;
}

uint64_t HashOfOperations(const std::vector<Operation>& operations) {
  if (std::ranges::any_of(operations, IsNote)) {
    std::vector<Operation> without_notes = operations;
    std::erase_if(without_notes, IsNote);
    return HashOfOperations(without_notes);
  }
  ArchiveWriter archive;
  WriteOperations(archive, operations);
  const std::string payload = archive.payload();
  return XXH3_64bits(payload.data(), payload.size());
}

}  // namespace ladder::detail
