#include "features/seasons/payouts.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "board/board_options.h"
#include "board/board_query.h"
#include "board/catalog.h"
#include "features/seasons/series.h"
#include "format/score_codec.h"

namespace ladder::detail {
namespace {

// In whole millionths of a percent, because 0.1 percent of 1,000 has to be 1 and not a hair more.
uint64_t ShareOf(uint64_t members, double percent) {
  constexpr uint64_t kWhole = 100'000'000;
  const auto parts = static_cast<uint64_t>(std::max<int64_t>(1, std::llround(percent * 1e6)));
  return members / kWhole * parts + (members % kWhole * parts + kWhole - 1) / kWhole;
}

std::vector<RankedTier> RankTiers(View& view, const BoardCell& season,
                                  const std::vector<Tier>& tiers) {
  const BoardQuery query(view, season);
  std::vector<RankedTier> ranked;
  for (const Tier& tier : tiers) {
    uint64_t rank = tier.limit[0].AsInt();
    if (tier.by == Tier::By::kPercent) rank = ShareOf(query.Size(), tier.limit[0].AsDouble());
    if (tier.by == Tier::By::kScore) rank = query.CountInRange({.worst = tier.limit});
    ranked.push_back({tier.name, rank});
  }
  return ranked;
}

// It does not give away an id that is later erased, and no position has so many digits.
std::string HashOfMember(std::string_view member, uint64_t salt) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(member.data(), member.size(), salt);
  std::string bytes;
  PutWord(bytes, hash.high64);
  PutWord(bytes, hash.low64);
  return ToHex(bytes);
}

}  // namespace

void ValidateTiers(const std::vector<Tier>& tiers) {
  if (tiers.size() > kMaxTiers) {
    Fail(Code::kInvalidArgument, "a payout has at most " + std::to_string(kMaxTiers) + " tiers");
  }
  for (const Tier& tier : tiers) {
    ValidateName(tier.name, "a tier's name");
    const auto require = [&](bool holds, const char* what) {
      if (!holds) Fail(Code::kInvalidArgument, "tier " + Quote(tier.name) + " needs " + what);
    };
    const Value limit = tier.limit[0];
    if (tier.by == Tier::By::kRank) {
      require(tier.limit.size() == 1 && ExactInt(limit) >= 1, "a whole rank of 1 or more");
    } else if (tier.by == Tier::By::kPercent) {
      require(tier.limit.size() == 1 && limit.AsDouble() > 0 && limit.AsDouble() <= 100,
              "a percentage above 0 and at most 100");
    } else {
      require(tier.by == Tier::By::kScore, "a rank, a percentage or a score");
    }
  }
}

bool IsPayoutStarted(View& view, const BoardCell& season, const std::vector<Tier>& tiers) {
  const std::optional<std::string_view> record = view.Record(OwnedKey(season.id, kPayoutRecord));
  if (!record || tiers.empty()) return record.has_value();
  const std::vector<RankedTier> stored = DecodePayout(*record).tiers;
  if (stored == RankTiers(view, season, tiers)) return true;
  if (!view.Record(OwnedKey(season.id, kAcknowledgedRecord)) || view.missed()) return false;
  std::string list;
  for (const RankedTier& tier : stored)
    list += ", " + Quote(tier.name) + " to rank " + std::to_string(tier.worst_rank);
  Fail(Code::kConflict, "the payout of season " + Quote(season.name) +
                            " is under way with other tiers" + list +
                            "; give none to go on with those");
}

bool StartPayout(StoreTxn& txn, std::string_view series, uint64_t number,
                 const std::vector<Tier>& tiers) {
  ValidateTiers(tiers);
  BoardRecord record = RequireSeason(txn, series, number);
  const std::shared_ptr<BoardCell> season = FindBoard(txn, SeasonName(series, number));
  if (record.season->state < SeasonState::kSealed) {
    Fail(Code::kConflict,
         "season " + Quote(season->name) + " has to be sealed before it is paid out");
  }
  if (txn.Read([&](View& view) { return IsPayoutStarted(view, *season, tiers); })) return false;
  if (tiers.empty()) {
    Fail(Code::kInvalidArgument,
         "the payout of season " + Quote(season->name) + " needs at least one tier to start");
  }
  const std::string key = OwnedKey(season->id, kPayoutRecord);
  const std::optional<std::string> begun = txn.Record(key);
  // Rows may have been delivered under the earlier tiers, so their keys stay.
  const bool keys_by_member =
      begun ? DecodePayout(*begun).keys_by_member : !txn.keeps_version_1_rules();
  txn.SetRecord(key,
                EncodePayout({txn.Read([&](View& view) { return RankTiers(view, *season, tiers); }),
                              keys_by_member}));
  if (txn.Size(record.trees.entries) == 0) {
    record.season->state = SeasonState::kPaid;
    WriteBoard(txn, season->name, record);
    ApplyRetention(txn, series, number);
  }
  return true;
}

bool AcknowledgePayout(StoreTxn& txn, std::string_view series, uint64_t number, uint64_t position) {
  BoardRecord season = RequireSeason(txn, series, number);
  const std::string name = SeasonName(series, number);
  if (!txn.HasRecord(OwnedKey(season.id, kPayoutRecord))) {
    Fail(Code::kConflict, "the payout of season " + Quote(name) + " has not been started");
  }
  const uint64_t size = txn.Size(season.trees.entries);
  if (position > size) {
    Fail(Code::kInvalidArgument, "season " + Quote(name) + " has " + std::to_string(size) +
                                     " rows, and no position " + std::to_string(position));
  }
  const std::string key = OwnedKey(season.id, kAcknowledgedRecord);
  if (position <= DecodeNumber(txn.Record(key))) return false;
  txn.SetRecord(key, EncodeNumber(position));
  if (position == size) {
    season.season->state = SeasonState::kPaid;
    WriteBoard(txn, name, season);
    ApplyRetention(txn, series, number);
  }
  return true;
}

std::vector<PayoutRow> UnacknowledgedRows(View& view, const BoardCell& season, std::size_t count) {
  const BoardQuery query(view, season);
  const std::optional<std::string_view> stored = view.Record(OwnedKey(season.id, kPayoutRecord));
  const uint64_t paid = DecodeNumber(view.Record(OwnedKey(season.id, kAcknowledgedRecord)));
  const std::optional<SeriesRecord> series =
      ReadSeries(view, SeriesOfName(season.name).value_or(""));
  if (view.missed()) return {};
  if (!series) Fail(Code::kDamaged, "the series of season " + Quote(season.name) + " is missing");
  std::string salt;
  PutWord(salt, series->salt);
  const auto [tiers, keys_by_member] = DecodePayout(stored.value_or(""));
  const std::string key_prefix = season.name + '/' + ToHex(salt) + '/';
  std::vector<PayoutRow> rows;
  auto tier = tiers.begin();
  for (Standing& standing : query.Page(paid, count)) {
    while (tier != tiers.end() && tier->worst_rank < standing.rank) ++tier;
    const bool has_member = !standing.anonymous;
    std::string key =
        key_prefix + (keys_by_member && has_member ? HashOfMember(standing.member, series->salt)
                                                   : std::to_string(standing.position));
    const bool hidden = has_member && season.registry->features().HidesIn(
                                          view, season.options.id_space, standing.member);
    rows.push_back(
        {std::move(standing), tier != tiers.end() ? tier->name : "", std::move(key), hidden});
  }
  return rows;
}

}  // namespace ladder::detail
