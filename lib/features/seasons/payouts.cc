#include "features/seasons/payouts.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>

#include "board/board_options.h"
#include "board/board_query.h"
#include "board/catalog.h"
#include "board/record_audit.h"
#include "features/seasons/series.h"
#include "format/score_codec.h"
#include "storage/segment_store.h"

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
  const LeagueOptions& league = season.options.league;
  std::vector<RankedTier> ranked;
  for (const Tier& tier : tiers) {
    if (!tier.division.empty() &&
        std::ranges::count(league.divisions, tier.division, &Division::name) == 0) {
      Fail(Code::kInvalidArgument, "tier " + Quote(tier.name) + " is for the division " +
                                       Quote(tier.division) + ", which " + Quote(season.name) +
                                       " does not have");
    }
    const bool by_place = !league.divisions.empty() && tier.by != Tier::By::kScore;
    uint64_t rank = tier.limit[0].AsInt();
    if (tier.by == Tier::By::kPercent)
      rank = ShareOf(by_place ? league.cohort : query.Size(), tier.limit[0].AsDouble());
    if (tier.by == Tier::By::kScore) rank = query.CountInRange({.worst = tier.limit});
    // A cohort with guests has more places than its size.
    if (by_place && tier.by == Tier::By::kPercent && rank == league.cohort) rank = UINT64_MAX;
    ranked.push_back({tier.name, rank, by_place, tier.division});
  }
  return ranked;
}

bool Qualifies(const Standing& row, const RankedTier& tier, const LeagueOptions& league) {
  if (!row.seat) return row.rank <= tier.worst_rank;
  return (tier.by_place ? row.seat->place : row.rank) <= tier.worst_rank &&
         (tier.division.empty() || tier.division == league.divisions[row.seat->division].name);
}

// What is paid: a season, or for the number 0 a board that is none.
struct Paid {
  Paid(StoreTxn& txn, std::string_view owner, uint64_t number) : series(owner), name(owner) {
    std::optional<BoardRecord> plain = number == 0 ? ReadBoard(txn, owner) : std::nullopt;
    const bool is_plain = plain && !plain->season;
    if (number == 0 && !plain && !ReadSeries(txn, owner)) FailNoSuchBoard(owner);
    board = is_plain ? std::move(*plain) : RequireSeason(txn, owner, number);
    if (!is_plain) name = SeasonName(owner, number);
  }

  std::string Title() const { return (board.season ? "season " : "board ") + Quote(name); }
  void Finish(StoreTxn& txn) {
    board.state() = SeasonState::kPaid;
    WriteBoard(txn, name, board);
    if (board.season) ApplyRetention(txn, series, board.season->number);
  }

  std::string_view series;
  std::string name;
  BoardRecord board;
};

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
    if (!tier.division.empty()) ValidateName(tier.division, "a division's name");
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
  Paid paid(txn, series, number);
  const std::shared_ptr<BoardCell> season = FindBoard(txn, paid.name);
  if (paid.board.state() < SeasonState::kSealed) {
    Fail(Code::kConflict, paid.Title() + " has to be sealed before it is paid out");
  }
  if (txn.Read([&](View& view) { return IsPayoutStarted(view, *season, tiers); })) return false;
  if (tiers.empty()) {
    Fail(Code::kInvalidArgument,
         "the payout of " + paid.Title() + " needs at least one tier to start");
  }
  const std::string key = OwnedKey(season->id, kPayoutRecord);
  const std::optional<std::string> begun = txn.Record(key);
  // Rows may have been delivered under the earlier tiers, so their keys stay.
  const bool keys_by_member =
      begun ? DecodePayout(*begun).keys_by_member : !txn.keeps_version_1_rules();
  txn.SetRecord(key,
                EncodePayout({txn.Read([&](View& view) { return RankTiers(view, *season, tiers); }),
                              keys_by_member}));
  if (txn.Size(paid.board.trees.entries) == 0) paid.Finish(txn);
  return true;
}

bool AcknowledgePayout(StoreTxn& txn, std::string_view series, uint64_t number, uint64_t position) {
  Paid paid(txn, series, number);
  const BoardRecord& season = paid.board;
  if (!txn.HasRecord(OwnedKey(season.id, kPayoutRecord))) {
    Fail(Code::kConflict, "the payout of " + paid.Title() + " has not been started");
  }
  const uint64_t size = txn.Size(season.trees.entries);
  if (position > size) {
    Fail(Code::kInvalidArgument, paid.Title() + " has " + std::to_string(size) +
                                     " rows, and no position " + std::to_string(position));
  }
  const std::string key = OwnedKey(season.id, kAcknowledgedRecord);
  if (position <= DecodeNumber(txn.Record(key))) return false;
  txn.SetRecord(key, EncodeNumber(position));
  if (position == size) paid.Finish(txn);
  return true;
}

std::vector<PayoutRow> UnacknowledgedRows(View& view, const BoardCell& season, std::size_t count) {
  const BoardQuery query(view, season);
  const std::optional<std::string_view> stored = view.Record(OwnedKey(season.id, kPayoutRecord));
  const uint64_t paid = DecodeNumber(view.Record(OwnedKey(season.id, kAcknowledgedRecord)));
  const std::optional<std::string_view> record =
      view.Record(RecordKey(RecordKind::kBoard, season.name));
  if (view.missed()) return {};
  const BoardRecord board = DecodeBoard(record.value_or(""));
  const std::optional<SeriesRecord> series =
      board.season ? ReadSeries(view, SeriesOfName(season.name).value_or(""))
                   : SeriesRecord{.options = {}, .salt = board.salt};
  if (view.missed()) return {};
  if (!series) Fail(Code::kDamaged, "the series of season " + Quote(season.name) + " is missing");
  std::string salt;
  PutWord(salt, series->salt);
  const auto [tiers, keys_by_member] = DecodePayout(stored.value_or(""));
  const std::string key_prefix = season.name + '/' + ToHex(salt) + '/';
  std::vector<PayoutRow> rows;
  for (Standing& standing : query.Page(paid, count)) {
    const auto tier = std::ranges::find_if(tiers, [&](const RankedTier& each) {
      return Qualifies(standing, each, season.options.league);
    });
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

void VerifyPayout(const BoardAudit& audit) {
  const BoardRecord& board = audit.board;
  const std::optional<std::string> tiers = audit.store.Get(OwnedKey(board.id, kPayoutRecord));
  if (tiers) DecodePayout(*tiers);
  const uint64_t paid = DecodeNumber(audit.store.Get(OwnedKey(board.id, kAcknowledgedRecord)));
  const uint64_t size = StoredSize(audit.store.snapshot(), board.trees.entries);
  if ((tiers ? board.state() < SeasonState::kSealed : paid > 0) || paid > size ||
      (board.state() == SeasonState::kPaid) != (tiers && paid == size)) {
    audit.Report({"its payout does not fit its state"});
  }
}

}  // namespace ladder::detail
