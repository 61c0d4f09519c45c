#include "live/model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "support/stores.h"

namespace ladder::test {
namespace {

using namespace std::literals;  // NOLINT(google-build-using-namespace)

constexpr int kPlayers = 30;
constexpr int kCohort = 5;
constexpr int kLeastCohort = 3;
constexpr auto kStep = 2min;
constexpr auto kWindow = 6min;
constexpr auto kIdle = 3min;
constexpr auto kMarkEvery = 5min;
constexpr auto kHistory = 20min;
constexpr std::array kGroupings = {"country", "guild", "clan"};

std::string NameOf(uint64_t player) { return "p" + std::to_string(player); }

std::string Describe(const std::vector<Standing>& rows) {
  std::string text;
  for (const Standing& row : rows) {
    text += row.member + "=" + std::to_string(row.score[0].AsInt()) + "#" +
            std::to_string(row.rank) + "," + std::to_string(row.position) + "/" +
            std::to_string(row.total) + row.metadata + row.profile;
    if (row.previous_rank) text += " was " + std::to_string(*row.previous_rank);
    if (const std::optional<Seat>& seat = row.seat) {
      text += " in " + std::to_string(seat->division) + "." + std::to_string(seat->cohort) + "." +
              std::to_string(seat->place) + "=^v"[static_cast<int>(seat->zone)];
    }
    text += "; ";
  }
  return text;
}

void Same(const std::string& what, const std::string& actual, const std::string& expected) {
  if (actual != expected)
    throw std::runtime_error(what + "\n  is  " + actual + "\n  not " + expected);
}

void SameRows(const std::string& what, const BoardView& view, const std::vector<Standing>& rows) {
  Same(what, Describe(Must(view.Top(kMaxRows))), Describe(rows));
  for (std::size_t i = 0; i < rows.size(); i += 4) {
    Same(what + ", one row", Describe({Must(view.Find(rows[i].member)).value()}),
         Describe({rows[i]}));
    Same(what + ", a page", Describe(Must(view.Page(i, 1))), Describe({rows[i]}));
  }
}

std::vector<Standing> Numbered(std::vector<Standing> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].position = i + 1;
    rows[i].rank = i > 0 && rows[i].score == rows[i - 1].score ? rows[i - 1].rank : i + 1;
    rows[i].total = rows.size();
  }
  return rows;
}

std::vector<Standing> Totals(std::map<std::string, std::vector<int64_t>> scores, std::size_t best) {
  scores.erase("");
  std::vector<Standing> rows;
  for (auto& [group, each] : scores) {
    std::ranges::sort(each, std::greater());
    each.resize(std::min(each.size(), best));
    Standing& row = rows.emplace_back();
    row.member = group;
    row.score = std::accumulate(each.begin(), each.end(), int64_t{0});
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Standing& row) { return row.score[0].AsInt(); });
  return Numbered(rows);
}

}  // namespace

Batch LiveModel::Start() {
  Batch batch;
  batch.CreateBoard("arena", {.op = Op::kAdd,
                              .ties = ties_,
                              .split_by = {"country", "clan"},
                              .rollups = {{"guild", ties_ == Ties::kId ? 2U : 0U},
                                          {"clan", ties_ == Ties::kId ? 0U : 2U, true}},
                              .keep_history = kHistory,
                              .feed = true,
                              .overtaken = 2});
  batch.CreateBoard(
      "week",
      {.op = Op::kAdd, .ties = ties_, .window = {kWindow, kStep}, .mark_every = kMarkEvery});
  batch.CreateBoard("laps", {.columns = {{.order = Order::kLowFirst}},
                             .op = Op::kBest,
                             .ties = ties_,
                             .window = {kWindow, kStep}});
  batch.CreateBoard("idle", {.ties = ties_, .idle_expiry = kIdle});
  SeriesOptions cup{.board = {.op = Op::kAdd, .ties = ties_}, .keep = 1, .drop_unpaid = true};
  cup.board.league = {{{"bronze", {2}}, {"silver", Quota::Percent(20), {2}}, {"gold", {1}, {1}}},
                      kCohort,
                      kLeastCohort};
  batch.CreateSeries("cup", cup);
  arena_at_[now_] = {};
  return batch;
}

void LiveModel::PassTime(std::chrono::milliseconds time) {
  const Time before = std::exchange(now_, now_ + time);
  if (now_.time_since_epoch() / kMarkEvery != before.time_since_epoch() / kMarkEvery)
    week_marked_ = Visible(week_);
  for (Entries* board : {&week_, &laps_}) {
    for (auto& [member, entry] : *board) {
      std::erase_if(entry.submits, [&](const auto& submit) {
        return now_.time_since_epoch() / kStep - submit.first.time_since_epoch() / kStep >=
               kWindow / kStep;
      });
      entry.score = board == &week_ ? 0 : INT64_MAX;
      for (const auto& [when, score] : entry.submits)
        entry.score = board == &week_ ? entry.score + score : std::min(entry.score, score);
    }
    std::erase_if(*board, [](const auto& pair) { return pair.second.submits.empty(); });
  }
  std::erase_if(idle_,
                [&](const auto& pair) { return pair.second.submits.back().first + kIdle <= now_; });
}

void LiveModel::Submit(Entries& board, const std::string& member, int64_t score) {
  const bool is_new = !board.contains(member);
  Entry& entry = board[member];
  int64_t next = entry.score + score;
  if (&board == &idle_ || (&board == &laps_ && (is_new || score < entry.score))) {
    next = score;
  } else if (&board == &laps_) {
    next = entry.score;
  }
  if (is_new || next != entry.score) entry.arrival = ++arrivals_;
  entry.score = next;
  entry.submits.emplace_back(now_, score);
}

std::string LiveModel::GroupOf(const std::string& member, const std::string& grouping) const {
  const auto groups = groups_.find(member);
  return groups != groups_.end() && groups->second.contains(grouping) ? groups->second.at(grouping)
                                                                      : "";
}

void LiveModel::SubmitToArena(Batch& batch, const std::string& member, std::mt19937_64& dice) {
  const auto points = static_cast<int64_t>(dice() % 5) - 1;
  SubmitOptions options;
  if (dice() % 4 == 0) options.metadata = std::string(dice() % 3, 'm');
  batch.Submit("arena", member, points, options);
  Submit(arena_, member, points);
  Entry& entry = arena_[member];
  entry.earned[GroupOf(member, "clan")] += points;
  entry.metadata = options.metadata.value_or(entry.metadata);
}

void LiveModel::Revert(Batch& batch, const std::string& member, std::mt19937_64& dice) {
  const Time to = std::max(arena_at_.begin()->first,
                           now_ - 1s - 1s * static_cast<int64_t>(dice() % (kHistory / 1s - 1)));
  const Entries then = std::prev(arena_at_.upper_bound(to))->second;
  if (dice() % 2 == 0) {
    batch.Revert("arena", to);
    arena_ = then;
    return;
  }
  batch.Revert("arena", to, member);
  arena_.erase(member);
  if (then.contains(member)) arena_[member] = then.at(member);
}

void LiveModel::Erase(const std::string& member) {
  for (Entries* board : {&arena_, &week_, &laps_, &idle_}) board->erase(member);
  for (auto& [time, entries] : arena_at_) entries.erase(member);
  for (auto* marked : {&arena_marked_, &week_marked_}) {
    if (*marked) (*marked)->erase(member);
  }
  for (Season& season : seasons_) {
    season.entries.erase(member);
    season.seats.erase(member);
    for (auto& [division, guests] : season.guests) std::erase(guests, member);
  }
  hidden_.erase(member);
  groups_.erase(member);
  profiles_.erase(member);
}

Batch LiveModel::Next(std::mt19937_64& dice) {
  PassTime(1s * static_cast<int64_t>(1 + dice() % (dice() % 40 == 0 ? 500 : 10)));
  Batch batch;
  bool is_later = false;
  for (uint64_t left = dice() % 3 == 0 ? 1 : 1 + dice() % 8; left > 0; --left) {
    const std::string member = NameOf(dice() % kPlayers);
    const auto score = static_cast<int64_t>(dice() % 4);
    const uint64_t kind = dice() % 100;
    if (kind < 25) {
      SubmitToArena(batch, member, dice);
    } else if (kind < 45) {
      const auto [name, board] = std::array{std::pair("week", &week_), std::pair("laps", &laps_),
                                            std::pair("idle", &idle_)}
                                     .at(dice() % 3);
      batch.Submit(name, member, score);
      Submit(*board, member, score);
    } else if (kind < 72) {
      batch.Submit("cup", member, score);
      Submit(seasons_.back().entries, member, score);
    } else if (kind < 84) {
      const std::string grouping = kGroupings.at(dice() % kGroupings.size());
      const std::string group = score == 0 ? "" : grouping + std::to_string(dice() % 4);
      batch.SetGroup(member, grouping, group);
      groups_[member][grouping] = group;
    } else if (kind < 87) {
      const auto [name, board] = std::array{std::pair("arena", &arena_), std::pair("week", &week_),
                                            std::pair("cup", &seasons_.back().entries)}
                                     .at(dice() % 3);
      batch.Remove(name, member);
      board->erase(member);
    } else if (kind < 89) {
      batch.Hide(member);
      hidden_.insert(member);
    } else if (kind < 92 && !hidden_.empty()) {
      batch.Unhide(*hidden_.begin());
      hidden_.erase(hidden_.begin());
    } else if (kind < 93) {
      batch.Erase(member);
      Erase(member);
    } else if (kind < 95) {
      batch.SetProfile(member, profiles_[member] = std::string(score, 'n'));
    } else if (kind < 96) {
      batch.MarkRanks("arena");
      arena_marked_ = Visible(arena_);
    } else if (kind < 98 && !is_later) {
      Revert(batch, member, dice);
    }
    is_later = true;
    SeatVisibleMembers();
  }
  if (dice() % 25 == 0) CloseSeason(batch);
  arena_at_[now_] = arena_;
  return batch;
}

void LiveModel::CloseSeason(Batch& batch) {
  batch.CloseSeason("cup", seasons_.size());
  if (seasons_.size() > 1) {
    Season& dropped = seasons_[seasons_.size() - 2];
    for (const auto& [member, seat] : dropped.seats)
      dropped.results[member] = ResultOf(dropped, member);
  }
  seasons_.emplace_back();
}

int LiveModel::ResultOf(const Season& season, const std::string& member) const {
  if (season.results.contains(member)) return season.results.at(member);
  int division = season.seats.at(member).first;
  for (const Standing& row : CohortRows(season, member)) {
    if (row.member == member && row.seat->zone != Zone::kStay)
      division += row.seat->zone == Zone::kPromote ? 1 : -1;
  }
  return division;
}

int LiveModel::DivisionFor(std::size_t number, const std::string& member) const {
  for (std::size_t played = seasons_.size(); played > 0; --played) {
    const Season& season = seasons_[played - 1];
    if (!season.seats.contains(member)) continue;
    if (played > number) return season.seats.at(member).first;
    return std::max(0, ResultOf(season, member) - (played + 1 < number ? 1 : 0));
  }
  return 0;
}

void LiveModel::SeatIn(std::size_t number, const std::string& member) {
  const int division = DivisionFor(number, member);
  Season& season = seasons_[number - 1];
  int& cohort = season.last_cohort.emplace(division, 1).first->second;
  std::vector<std::string>& guests = season.guests[division];
  if (season.taken[division] < kCohort) {
    ++season.taken[division];
  } else if (number == seasons_.size()) {
    guests.push_back(member);
  }
  season.seats[member] = {division, cohort};
  if (guests.size() < kLeastCohort) return;
  ++cohort;
  season.taken[division] = kLeastCohort;
  for (const std::string& guest : std::exchange(guests, {})) season.seats[guest].second = cohort;
}

// An unhidden member is seated on the boards in the order of their names.
void LiveModel::SeatVisibleMembers() {
  std::map<std::string, std::size_t> kept = {{std::to_string(seasons_.size()), seasons_.size()}};
  if (seasons_.size() > 1) kept[std::to_string(seasons_.size() - 1)] = seasons_.size() - 1;
  for (const auto& [name, number] : kept) {
    for (const auto& [member, entry] : Visible(seasons_[number - 1].entries)) {
      if (!seasons_[number - 1].seats.contains(member)) SeatIn(number, member);
    }
  }
}

LiveModel::Entries LiveModel::Visible(Entries entries) const {
  std::erase_if(entries, [&](const auto& pair) { return hidden_.contains(pair.first); });
  return entries;
}

std::vector<Standing> LiveModel::Ranked(const Entries& entries, bool low_first) const {
  std::vector<Standing> rows;
  for (const auto& [member, entry] : entries) {
    if (hidden_.contains(member)) continue;
    Standing& row = rows.emplace_back();
    row.member = member;
    row.score = entry.score;
    row.metadata = entry.metadata;
  }
  std::ranges::stable_sort(rows, {}, [&](const Standing& row) {
    const Entry& entry = entries.at(row.member);
    const uint64_t arrival = ties_ == Ties::kLast ? ~entry.arrival : entry.arrival;
    return std::pair(low_first ? entry.score : -entry.score, ties_ == Ties::kId ? 0 : arrival);
  });
  return Numbered(rows);
}

std::vector<Standing> LiveModel::WithMarks(const Entries& entries,
                                           const std::optional<Entries>& marked) const {
  std::vector<Standing> rows = Ranked(entries);
  for (const Standing& then : Ranked(marked.value_or(Entries()))) {
    const auto row = std::ranges::find(rows, then.member, &Standing::member);
    if (row != rows.end()) row->previous_rank = then.rank;
  }
  return rows;
}

std::vector<Standing> LiveModel::CohortRows(const Season& season, const std::string& member) const {
  if (!season.entries.contains(member) || hidden_.contains(member)) return {};
  const auto [division, cohort] = season.seats.at(member);
  std::vector<Standing> rows = Ranked(season.entries);
  std::erase_if(rows, [&](const Standing& row) {
    return season.seats.at(row.member) != season.seats.at(member);
  });
  rows = Numbered(rows);
  const double fullness = std::min(1.0, static_cast<double>(rows.size()) / kCohort);
  const auto up = static_cast<uint64_t>(std::ceil(std::array{2, 1, 0}.at(division) * fullness));
  const auto down = static_cast<uint64_t>(std::array{0, 2, 1}.at(division) * fullness);
  for (Standing& row : rows) {
    Zone zone = row.position > rows.size() - down ? Zone::kDemote : Zone::kStay;
    if (row.position <= up && row.score != Score(0)) zone = Zone::kPromote;
    row.seat = {static_cast<uint32_t>(cohort), static_cast<uint16_t>(row.position),
                static_cast<uint8_t>(division), zone};
  }
  return rows;
}

void LiveModel::CompareGroups(const Board& arena) const {
  std::map<std::string, std::vector<int64_t>> guilds;
  std::map<std::string, std::vector<int64_t>> clans;
  for (auto [member, entry] : Visible(arena_)) {
    guilds[GroupOf(member, "guild")].push_back(entry.score);
    std::erase_if(entry.earned, [](const auto& share) { return share.second == 0; });
    entry.earned.emplace(GroupOf(member, "clan"), 0);
    for (const auto& [clan, points] : entry.earned) clans[clan].push_back(points);
  }
  SameRows("guilds", arena.Groups("guild"), Totals(guilds, ties_ == Ties::kId ? 2 : SIZE_MAX));
  SameRows("clans", arena.Groups("clan"), Totals(clans, ties_ == Ties::kId ? SIZE_MAX : 2));
  for (const std::string grouping : kGroupings) {
    for (int i = 0; i < 4; ++i) {
      const std::string group = grouping + std::to_string(i);
      std::vector<Standing> rows = Ranked(arena_);
      std::erase_if(rows,
                    [&](const Standing& row) { return GroupOf(row.member, grouping) != group; });
      SameRows(group, arena.InGroup(grouping, group), Numbered(rows));
    }
  }
}

void LiveModel::CompareLeague(const Store& store) const {
  const Series cup = Must(store.OpenSeries("cup"));
  const std::vector<ladder::Season> kept = Must(cup.Seasons());
  Same("seasons kept", std::to_string(kept.size()), seasons_.size() > 1 ? "2" : "1");
  for (const ladder::Season& stored : kept) {
    const Season& season = seasons_.at(stored.number - 1);
    const Board board = Must(cup.OpenSeason(stored.number));
    std::vector<Standing> rows = Ranked(season.entries);
    for (Standing& row : rows) {
      const std::vector<Standing> cohort = CohortRows(season, row.member);
      row.seat = std::ranges::find(cohort, row.member, &Standing::member)->seat;
      if (row.seat->place == 1)
        Same("the cohort of " + row.member, Describe(Must(board.Cohort(row.member))),
             Describe(cohort));
    }
    SameRows(stored.board, board, rows);
  }
}

void LiveModel::Compare(const Store& store) const {
  const Board arena = Must(store.OpenBoard("arena"));
  std::vector<Standing> rows = WithMarks(arena_, arena_marked_);
  for (Standing& row : rows)
    row.profile = profiles_.contains(row.member) ? profiles_.at(row.member) : "";
  SameRows("arena", arena.WithProfiles(), rows);
  CompareGroups(arena);
  SameRows("week", Must(store.OpenBoard("week")), WithMarks(week_, week_marked_));
  SameRows("laps", Must(store.OpenBoard("laps")), Ranked(laps_, /*low_first=*/true));
  SameRows("idle", Must(store.OpenBoard("idle")), Ranked(idle_));
  CompareLeague(store);
}

// It rebuilds the board from the events' positions alone.
void LiveModel::CompareFeed(const Store& store) const {
  std::vector<Standing> rows;
  for (const FeedEvent& event : Must(store.ReadFeed(0, kMaxRows)).events) {
    const auto check = [&](const FeedEvent::Side& side) {
      const Standing row = Numbered(rows).at(side.position - 1);
      if (row.rank != side.rank || row.score != side.score ||
          row.member != event.member.value_or("")) {
        throw std::runtime_error("event " + std::to_string(event.position) + " does not fit " +
                                 Describe(rows));
      }
      return rows.begin() + static_cast<std::ptrdiff_t>(side.position - 1);
    };
    if (event.before) rows.erase(check(*event.before));
    if (!event.after) continue;
    Standing row;
    row.member = event.member.value_or("");
    row.score = event.after->score;
    rows.insert(rows.begin() + static_cast<std::ptrdiff_t>(event.after->position - 1), row);
    check(*event.after);
    std::string passed;
    const uint64_t end = std::min(
        {rows.size(), event.after->position + 2, event.before ? event.before->position : SIZE_MAX});
    for (uint64_t i = event.after->position; i < end && event.cause == Cause::kWrite; ++i)
      passed += rows[i].member;
    Same("the overtaken",
         std::accumulate(event.overtaken.begin(), event.overtaken.end(), std::string()), passed);
  }
  std::vector<Standing> expected = Ranked(arena_);
  for (Standing& row : expected) row.metadata.clear();
  Same("the feed's board", Describe(Numbered(rows)), Describe(expected));
}

}  // namespace ladder::test
