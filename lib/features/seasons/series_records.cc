#include "features/seasons/series_records.h"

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

template <typename Archive, typename Payout>
void PayoutFields(Archive& archive, Payout& payout) {
  archive.Length(payout.tiers, kMaxTiers);
  for (auto& tier : payout.tiers) {
    archive.Text(tier.name, kMaxNameBytes);
    archive.Number(tier.worst_rank);
    archive.Tagged(FieldTag::kTierByPlace, tier.by_place);
    archive.Tagged(FieldTag::kTierDivision, tier.division);
  }
  archive.Tagged(FieldTag::kPayoutKeysByMember, payout.keys_by_member);
}

}  // namespace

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

std::string EncodePayout(const PayoutRecord& payout) {
  ArchiveWriter archive;
  PayoutFields(archive, payout);
  return archive.Frame(FrameKind::kTiers);
}

PayoutRecord DecodePayout(std::string_view frame) {
  ArchiveReader archive(FrameKind::kTiers, frame, "a payout's tiers");
  PayoutRecord payout;
  PayoutFields(archive, payout);
  archive.Require(archive.done());
  return payout;
}

}  // namespace ladder::detail
