#include "format/live_records.h"

#include <algorithm>
#include <cstdlib>

#include "format/option_fields.h"

namespace ladder::detail {
namespace {

template <typename Archive, typename SeriesType>
void SeriesRecordFields(Archive& archive, SeriesType& series) {
  archive.Number(series.birth);
  SeriesFields(archive, series.options);
  archive.Number(series.open_season);
  archive.Number(series.salt);
}

template <typename Archive, typename TiersType>
void RankedTierFields(Archive& archive, TiersType& tiers) {
  archive.Length(tiers, kMaxTiers);
  for (auto& tier : tiers) {
    archive.Text(tier.name, kMaxNameBytes);
    archive.Number(tier.worst_rank);
  }
}

template <typename Archive, typename RequestType>
void RequestFields(Archive& archive, RequestType& request) {
  archive.Signed(request.expiry);
  archive.Number(request.content);
  archive.Length(request.changes, kMaxCommitOperations);
  for (auto& change : request.changes) {
    archive.Choice(change.outcome, Outcome::kSkipped);
    if (archive.Present(change.old_score)) ScoreFields(archive, *change.old_score);
    if (archive.Present(change.new_score)) ScoreFields(archive, *change.new_score);
    if (archive.Present(change.old_rank)) archive.Number(*change.old_rank);
    if (archive.Present(change.new_rank)) archive.Number(*change.new_rank);
    archive.Number(change.count);
  }
}

}  // namespace

std::string EncodeNumber(uint64_t number) {
  std::string value;
  PutVarint(value, number);
  return value;
}

uint64_t DecodeNumber(std::optional<std::string_view> value) {
  if (!value) return 0;
  ByteReader in(*value, "a stored number");
  const uint64_t number = in.Varint();
  in.Require(in.done());
  return number;
}

std::string DeadlineKey(RecordKind kind, Time time, std::string_view subject) {
  std::string key = RecordKey(kind);
  PutWord(key, time.time_since_epoch().count());
  return key.append(subject);
}

Deadline DecodeDeadlineKey(std::string_view key) {
  ByteReader in(key.substr(1), "a deadline");
  const auto milliseconds = static_cast<int64_t>(in.Word());
  in.Require(milliseconds >= 0);
  return {Time(std::chrono::milliseconds(milliseconds)), std::string(in.Rest())};
}

std::string SpaceKey(RecordKind kind, std::string_view space, std::string_view rest) {
  std::string key = RecordKey(kind);
  PutString(key, space);
  return key.append(rest);
}

std::vector<std::string> UnlistedKeys(const BoardOptions& options, std::string_view board) {
  std::vector<std::string> keys = {SpaceKey(RecordKind::kUnlisted, options.id_space, board)};
  if (options.votes != Votes::kNone && options.voter_space != options.id_space) {
    keys.push_back(SpaceKey(RecordKind::kUnlisted, options.voter_space, board));
  }
  return keys;
}

std::string MemberIndexPrefix(std::string_view space, std::string_view id) {
  std::string key = SpaceKey(RecordKind::kMemberIndex, space);
  PutString(key, id);
  return key;
}

std::string MemberIndexKey(const BoardOptions& options, std::string_view board, IdRole role,
                           std::string_view id) {
  std::string key =
      MemberIndexPrefix(role == IdRole::kVoter ? options.voter_space : options.id_space, id);
  key.push_back(static_cast<char>(role));
  return key.append(board);
}

std::string OwnedKey(uint64_t board_id, Owned kind, std::string_view rest) {
  std::string key = RecordKey(RecordKind::kOwned, OwnerOf(board_id));
  key.push_back(static_cast<char>(kind));
  return key.append(rest);
}

std::string MemberOfAliasKey(uint64_t board_id, uint64_t alias) {
  std::string key = OwnedKey(board_id, Owned::kMemberOfAlias);
  PutOrdered(key, alias);
  return key;
}

std::string VoterPrefix(uint64_t board_id, std::string_view voter) {
  std::string key = OwnedKey(board_id, Owned::kVote);
  PutString(key, voter);
  return key;
}

std::string VoteKey(uint64_t board_id, Votes votes, std::string_view voter, uint64_t alias) {
  std::string key = VoterPrefix(board_id, voter);
  if (votes == Votes::kPerMember) PutOrdered(key, alias);
  return key;
}

std::string_view VoterOf(std::string_view rest) { return ByteReader(rest, "a vote").String(); }

std::string EncodeHidden(TreeId tree, const HiddenEntry& entry) {
  std::string value;
  PutEntryValue(value, tree, entry.value);
  return value.append(entry.metadata);
}

HiddenEntry DecodeHidden(TreeId tree, std::string_view value) {
  ByteReader in(value, "a hidden entry");
  HiddenEntry entry{ReadEntryValue(in, tree), std::string(in.Rest())};
  in.Require(entry.value.flags == (entry.metadata.empty() ? 0 : EntryValue::kHasMetadata));
  return entry;
}

std::string EncodeVote(const StoredVote& vote) {
  std::string value;
  PutVarint(value, vote.alias);
  PutVarint(value, static_cast<uint32_t>(vote.weight));
  PutByte(value, vote.counted ? 1 : 0);
  return value;
}

StoredVote DecodeVote(std::string_view value) {
  ByteReader in(value, "a vote");
  const uint64_t alias = in.Varint();
  const uint64_t weight = in.Varint();
  const uint8_t counted = in.Byte();
  in.Require(weight <= UINT32_MAX && counted <= 1 && in.done());
  return {alias, static_cast<int32_t>(weight), counted != 0};
}

std::string EncodeSeries(const SeriesRecord& series) {
  ArchiveWriter archive;
  SeriesRecordFields(archive, series);
  return archive.Frame(FrameKind::kSeries);
}

SeriesRecord DecodeSeries(std::string_view frame) {
  ArchiveReader archive(FrameKind::kSeries, frame, "a series' record");
  SeriesRecord series;
  SeriesRecordFields(archive, series);
  archive.Require(archive.done() && series.options.schedule.every > 0);
  return series;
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

std::string EncodeZone(const ZoneRules& rules) {
  std::string value;
  for (const ZoneOffset& rule : rules) {
    PutVarint(value, rule.since);
    PutVarint(value, static_cast<uint32_t>(rule.offset));
  }
  return value;
}

ZoneRules DecodeZone(std::string_view value) {
  constexpr int64_t kDaySeconds = 86'400;
  ByteReader in(value, "a time zone's rules");
  ZoneRules rules;
  do {
    const uint64_t since = in.Varint();
    const ZoneOffset rule{static_cast<int64_t>(since), static_cast<int32_t>(in.Varint())};
    in.Require(since < uint64_t{1} << 40 && std::abs(rule.offset) <= kDaySeconds &&
               (rules.empty() ? rule.since == 0 : rule.since > rules.back().since));
    rules.push_back(rule);
  } while (!in.done());
  return rules;
}

std::string EncodeTiers(const std::vector<RankedTier>& tiers) {
  ArchiveWriter archive;
  RankedTierFields(archive, tiers);
  return archive.Frame(FrameKind::kTiers);
}

std::vector<RankedTier> DecodeTiers(std::string_view frame) {
  ArchiveReader archive(FrameKind::kTiers, frame, "a payout's tiers");
  std::vector<RankedTier> tiers;
  RankedTierFields(archive, tiers);
  archive.Require(archive.done());
  return tiers;
}

std::string EncodeRequest(const RequestRecord& request) {
  ArchiveWriter archive;
  RequestFields(archive, request);
  return archive.Frame(FrameKind::kRequest);
}

RequestRecord DecodeRequest(std::string_view frame) {
  ArchiveReader archive(FrameKind::kRequest, frame, "a request's record");
  RequestRecord request;
  RequestFields(archive, request);
  archive.Require(archive.done());
  return request;
}

}  // namespace ladder::detail
