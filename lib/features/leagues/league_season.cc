#include "features/leagues/league_season.h"

#include <charconv>

#include "board/catalog.h"
#include "board/mutator.h"

namespace ladder::detail {

std::optional<Seat> SeatOf(View& view, const BoardOptions& options, const BoardTrees& trees,
                           std::string_view id) {
  const std::optional<EntryValue> row = view.Find(trees[kCohorts], id);
  if (!row) return std::nullopt;
  const TreeId tree = trees.entries;
  const EntryValue value = WithoutPartition(*row);
  PartitionView cohort(view, trees[kCohorts], PartitionOf(*row));
  return SeatAt(options, PartitionOf(*row), cohort.CountBefore(tree, SortKey(tree, id, value)) + 1,
                cohort.Size(tree), DecodeScore(options, value.score));
}

LastCohort DecodeLastCohort(std::string_view value) {
  if (value.empty()) return {};
  ByteReader in(value, "a division's last cohort");
  const uint64_t number = in.Varint();
  const uint64_t seats = in.Varint();
  in.Require(number < uint64_t{1} << kCohortBits && seats <= kMaxCohort);
  LastCohort last{static_cast<uint32_t>(number), static_cast<uint32_t>(seats), {}};
  while (!in.done()) in.Require(last.guests.emplace_back(in.String()).size() <= kMaxMemberBytes);
  return last;
}

LeagueSeason::LeagueSeason(StoreTxn& txn, const BoardCell& season)
    : txn_(txn), season_(season), state_(txn.PeekState(season)), cohorts_(state_.trees[kCohorts]) {}

uint64_t LeagueSeason::Number() {
  const std::string_view digits = std::string_view(season_.name).substr(series().size() + 1);
  uint64_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

TreeId LeagueSeason::Register() {
  if (!register_) register_ = state_.trees[kRegister];
  if (register_) return register_;
  const std::string holder =
      SeasonName(series(), DecodeNumber(txn_.Record(RecordKey(kRegisterHolderRecord, series()))));
  txn_.RequireUnlocked(RecordKind::kBoard, holder);
  register_ = PeekBoard(txn_, holder).value_or(BoardRecord()).trees[kRegister];
  if (!register_) Fail(Code::kDamaged, "league " + Quote(series()) + " has lost its register");
  return register_;
}

std::optional<LeagueSeason::Registration> LeagueSeason::Registered(std::string_view member) {
  const std::optional<EntryValue> entry = txn_.Find(Register(), member);
  if (!entry) return std::nullopt;
  const uint64_t word = entry->score[0] ^ kMiddleWord;
  const auto highest = static_cast<uint8_t>(season_.options.league.divisions.size() - 1);
  return Registration{word >> 9, std::min(static_cast<uint8_t>(word), highest),
                      (word >> 8 & 1) != 0};
}

void LeagueSeason::WriteRegistration(std::string_view member, const Registration& registration) {
  const std::optional<EntryValue> old = txn_.Find(Register(), member);
  const uint64_t word =
      (registration.season << 9 | (registration.is_result ? 1U << 8 : 0) | registration.division) ^
      kMiddleWord;
  if (old && old->score[0] == word) return;
  txn_.SetEntry(Register(), member, old, EntryValue{{word}, txn_.TakeArrivals(1)});
}

// A seat that the member has taken in a later season stays.
void LeagueSeason::NoteResult(std::string_view member, uint8_t division) {
  const std::optional<Registration> known = Registered(member);
  if (known && known->season == Number())
    WriteRegistration(member, {known->season, division, true});
}

uint8_t LeagueSeason::DivisionFor(std::string_view member) {
  const uint64_t number = Number();
  const std::optional<Registration> last = Registered(member);
  // An unban in an earlier season changes nothing in the later one.
  if (last && last->season >= number) return last->division;
  uint8_t division = last ? last->division : 0;
  if (const auto played = last && !last->is_result
                              ? PeekBoard(txn_, SeasonName(series(), last->season))
                              : std::nullopt) {
    const std::optional<Seat> seat = txn_.Read([&](View& view) {
      return SeatOf(view, played->options, played->trees, StoredId(played->options.ties, member));
    });
    if (seat) division = NextDivision(*seat);
  }
  const uint64_t missed = last ? number - last->season - 1 : 0;
  division -= static_cast<uint8_t>(
      std::min<uint64_t>({division, missed, season_.options.league.idle_drop}));
  WriteRegistration(member, {number, division, false});
  return division;
}

std::string LeagueSeason::LastCohortKey(uint8_t division) const {
  return OwnedKey(season_.id, kLastCohortRecord, std::string(1, static_cast<char>(division)));
}

void LeagueSeason::WriteLastCohort(uint8_t division, const LastCohort& last) {
  std::string value;
  PutVarint(value, last.number);
  PutVarint(value, last.seats);
  for (const std::string& guest : last.guests) PutString(value, guest);
  txn_.SetRecord(LastCohortKey(division), value);
}

Partition LeagueSeason::NewSeat(std::string_view member) {
  const LeagueOptions& league = season_.options.league;
  const uint8_t division = DivisionFor(member);
  LastCohort last = DecodeLastCohort(txn_.Record(LastCohortKey(division)).value_or(""));
  last.number = std::max<uint32_t>(last.number, 1);
  if (last.seats < league.cohort) {
    ++last.seats;
  } else if (state_.writable != BoardState::Writable::kFully) {
    // A member that is unhidden after the close moves nobody.
  } else if (last.guests.size() + 1 < LeastCohort(league)) {
    last.guests.emplace_back(member);
  } else if (++last.number >> kCohortBits != 0) {
    Fail(Code::kConflict, "a division of season " + Quote(season_.name) + " is full");
  } else {
    last.seats = static_cast<uint32_t>(last.guests.size() + 1);
    for (const std::string& guest : std::exchange(last.guests, {})) {
      MoveGuest(guest, PartitionOfCohort(division, last.number));
    }
  }
  WriteLastCohort(division, last);
  return PartitionOfCohort(division, last.number);
}

void LeagueSeason::MoveGuest(std::string_view member, Partition to) {
  const StoredId id(season_.options.ties, member);
  if (const std::optional<EntryValue> row = txn_.Find(cohorts_, id)) {
    txn_.SetEntry(cohorts_, id, row, InPartition(to, WithoutPartition(*row)));
  } else {
    txn_.SetCount(OwnedKey(season_.id, kKeptSeatRecord, member), to);
  }
}

void LeagueSeason::Follow(std::string_view member, const std::optional<EntryValue>& visible) {
  const StoredId id(season_.options.ties, member);
  const std::optional<EntryValue> row = txn_.Find(cohorts_, id);
  if (!row && !visible) return;
  Partition cohort = row ? PartitionOf(*row) : 0;
  if (row.has_value() != visible.has_value()) {
    // So that leaving and coming back is no way to another cohort.
    const std::string key = OwnedKey(season_.id, kKeptSeatRecord, member);
    if (!row) cohort = static_cast<Partition>(DecodeNumber(txn_.Record(key)));
    if (cohort != 0) txn_.SetCount(key, row ? cohort : 0);
    if (cohort == 0) cohort = NewSeat(member);
  }
  txn_.SetEntry(cohorts_, id, row,
                visible ? std::optional(InPartition(cohort, *visible)) : std::nullopt);
  if (state_.writable == BoardState::Writable::kFully) return;
  if (!visible) NoteResult(member, DivisionOf(cohort));
  CarryCohort(cohort);
}

bool LeagueSeason::Knows(std::string_view member) {
  return txn_.HasRecord(OwnedKey(season_.id, kKeptSeatRecord, member)) ||
         (state_.trees[kRegister] && Registered(member));
}

void LeagueSeason::Erase(std::string_view member) {
  txn_.SetRecord(OwnedKey(season_.id, kKeptSeatRecord, member), std::nullopt);
  for (std::size_t i = 0; i < season_.options.league.divisions.size(); ++i) {
    const auto division = static_cast<uint8_t>(i);
    LastCohort last = DecodeLastCohort(txn_.Record(LastCohortKey(division)).value_or(""));
    if (std::erase(last.guests, member) > 0) WriteLastCohort(division, last);
  }
  const TreeId own = state_.trees[kRegister];
  const std::optional<EntryValue> entry = own ? txn_.Find(own, member) : std::nullopt;
  if (entry) txn_.SetEntry(own, member, entry, std::nullopt);
}

std::size_t LeagueSeason::CarryCohort(Partition cohort) {
  const BoardOptions& options = season_.options;
  const std::vector<Mutator::Row> rows = ReadPartition(txn_, cohorts_, cohort, SIZE_MAX);
  std::vector<std::string> members;
  std::vector<TreeMember> lookups;
  members.reserve(rows.size());
  lookups.reserve(rows.size());
  for (const Mutator::Row& row : rows) {
    lookups.push_back(
        {Register(), members.emplace_back(MemberOf(options.ties, {row.id, row.value}))});
  }
  txn_.Warm(lookups);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].value.anonymous()) continue;
    NoteResult(members[i], NextDivision(SeatAt(options, cohort, i + 1, rows.size(),
                                               DecodeScore(options, rows[i].value.score))));
  }
  return rows.size();
}

bool LeagueSeason::CarryOver(std::size_t units) {
  const std::string key = OwnedKey(season_.id, kCarriedRecord);
  uint64_t next = DecodeNumber(txn_.Record(key));
  for (std::size_t done = 0; next < kAllCarried;) {
    const uint64_t offset = txn_.Read([&](View& view) {
      return view.CountBefore(cohorts_, SortKey(cohorts_, ScoreWords{next << 32}));
    });
    const std::vector<Mutator::Row> first = ReadRows(txn_, cohorts_, offset, 1);
    if (!first.empty() && done >= units) break;
    next = first.empty() ? kAllCarried : uint64_t{PartitionOf(first[0].value)} + 1;
    if (!first.empty()) done += CarryCohort(PartitionOf(first[0].value));
  }
  txn_.SetCount(key, next);
  return next == kAllCarried;
}

}  // namespace ladder::detail
