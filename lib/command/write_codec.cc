#include "command/write_codec.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "format/live_records.h"
#include "format/option_fields.h"

namespace ladder::detail {
namespace {

using Kind = Operation::Kind;

// Each pair gives a writer what is there, and a reader room for it.
template <typename T, typename... Others>
const T& Alternative(const std::variant<Others...>& value) {
  return std::get<T>(value);
}
template <typename T, typename... Others>
T& Alternative(std::variant<Others...>& value) {
  return value.template emplace<T>();
}

const std::string& NameField(const Operation& operation) { return operation.name(); }
std::string& NameField(Operation& operation) {
  operation.details = std::make_shared<OperationDetails>();
  return operation.details->name;
}

const OperationDetails& DetailsField(const Operation& operation) { return *operation.details; }
OperationDetails& DetailsField(Operation& operation) { return *operation.details; }

bool IsByScore(ArchiveWriter& archive, const RowSelection& rows) {
  const bool by_score = std::holds_alternative<ScoreRange>(rows);
  archive.Choice(by_score, true);
  return by_score;
}
bool IsByScore(ArchiveReader& archive, const RowSelection& /*rows*/) {
  bool by_score = false;
  archive.Choice(by_score, true);
  return by_score;
}

template <typename Archive, typename Rows>
void RowFields(Archive& archive, Rows& rows) {
  if (!IsByScore(archive, rows)) {
    auto& positions = Alternative<PositionRange>(rows);
    archive.Signed(positions.first);
    return archive.Signed(positions.last);
  }
  auto& range = Alternative<ScoreRange>(rows);
  if (archive.Present(range.best)) ScoreFields(archive, *range.best);
  if (archive.Present(range.worst)) ScoreFields(archive, *range.worst);
  archive.Choice(range.exclude_best, true);
  archive.Choice(range.exclude_worst, true);
}

template <typename Archive, typename Tiers>
void TierFields(Archive& archive, Tiers& tiers) {
  archive.Length(tiers, kMaxTiers);
  for (auto& tier : tiers) {
    archive.Text(tier.name, kMaxNameBytes);
    archive.Choice(tier.by, Tier::By::kScore);
    ScoreFields(archive, tier.limit);
  }
}

template <typename Archive, typename Details>
void DetailFields(Archive& archive, Kind kind, Details& details) {
  if (kind == Kind::kVote || kind == Kind::kRetract || kind == Kind::kRenameBoard) {
    archive.Text(details.other, std::max(kMaxMemberBytes, kMaxNameBytes));
  }
  if (kind >= Kind::kCloseSeason && kind <= Kind::kAcknowledgePayout)
    archive.Number(details.season);
  switch (kind) {
    case Kind::kRemoveRows:
      return RowFields(archive, Alternative<RowSelection>(details.value));
    case Kind::kVote:
      return archive.Signed(details.weight);
    case Kind::kCreateBoard:
      return OptionFields(archive, Alternative<BoardOptions>(details.value));
    case Kind::kExpireBoard:
      if (archive.Present(details.time)) archive.Signed(*details.time);
      return;
    case Kind::kCreateSeries:
      return SeriesFields(archive, Alternative<SeriesDefinition>(details.value).options);
    case Kind::kStartPayout:
      return TierFields(archive, Alternative<std::vector<Tier>>(details.value));
    case Kind::kAcknowledgePayout:
      return archive.Number(details.position);
    default:
      return;
  }
}

template <typename Archive, typename Operations>
void OperationFields(Archive& archive, Operations& operations) {
  archive.Length(operations, kMaxCommitOperations);
  for (auto& operation : operations) {
    archive.Choice(operation.kind, Kind::kErase);
    archive.Text(NameField(operation), kMaxNameBytes);
    archive.Text(operation.member, kMaxMemberBytes);
    if (operation.kind > Kind::kRequire) {
      DetailFields(archive, operation.kind, DetailsField(operation));
      continue;
    }
    auto& options = operation.options;
    if (archive.Present(operation.score)) ScoreFields(archive, *operation.score);
    if (archive.Present(options.op)) archive.Choice(*options.op, Op::kAdd);
    archive.Choice(options.when, When::kIfPresent);
    if (archive.Present(options.metadata)) archive.Text(*options.metadata, kMaxMetadataBytes);
    archive.Choice(options.ranks, true);
  }
}

// Apart from the operations, because a retry may differ in these and still be the same write.
template <typename Archive>
void LocalFields(Archive& archive, const std::vector<Operation>& operations) {
  for (const Operation& operation : operations) {
    auto* series = operation.kind == Kind::kCreateSeries
                       ? std::get_if<SeriesDefinition>(&operation.details->value)
                       : nullptr;
    if (series == nullptr) continue;
    archive.Text(series->zone_rules, kMaxZoneRulesBytes);
    archive.Number(series->salt);
  }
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
  OperationFields(archive, operations);
  LocalFields(archive, operations);
  return archive.Frame(FrameKind::kWrite);
}

DecodedWrite DecodeWrite(std::string_view frame) {
  ArchiveReader archive(FrameKind::kWrite, frame, "an encoded write");
  DecodedWrite write;
  RequestIdFields(archive, write.options);
  OperationFields(archive, write.operations);
  LocalFields(archive, write.operations);
  archive.Require(archive.done());
  for (const Operation& operation : write.operations) {
    archive.Require((operation.kind != Kind::kSubmit || operation.score) &&
                    (operation.kind != Kind::kSetMetadata || operation.options.metadata) &&
                    std::in_range<int32_t>(operation.details->weight));
  }
  return write;
}

uint64_t HashOfOperations(const std::vector<Operation>& operations) {
  ArchiveWriter archive;
  OperationFields(archive, operations);
  return XXH3_64bits(archive.payload().data(), archive.payload().size());
}

}  // namespace ladder::detail
