#include "features/leagues/leagues.h"

#include "board/catalog.h"
#include "board/record_audit.h"
#include "features/leagues/league_season.h"

namespace ladder::detail {
namespace {

bool IsLeague(const BoardOptions& options) { return !options.league.divisions.empty(); }

std::string RegisterHolderKey(std::string_view season) {
  return RecordKey(kRegisterHolderRecord, SeriesOfName(season).value_or(""));
}

void VerifySeats(const BoardAudit& audit) {
  const BoardRecord& board = audit.board;
  const TreeId cohorts = board.trees[kCohorts];
  const std::size_t divisions = board.options.league.divisions.size();
  audit.VisitEntries(cohorts, [&](const Entry& row) {
    if (DivisionOf(PartitionOf(row.value)) < divisions && audit.Find(board.trees.entries, row.id))
      return;
    audit.Report(
        MendableEntry("the seat of " + Quote(row.id) + " is in no division, or has no entry",
                      Remedy::kRebuild, cohorts, row.id));
  });
  audit.VisitEntries(board.trees.entries, [&](const Entry& entry) {
    const std::optional<EntryValue> row = audit.Find(cohorts, entry.id);
    const std::string who = Quote(MemberOf(board.options.ties, entry));
    if (row) {
      const EntryValue right = InPartition(PartitionOf(*row), entry.value);
      if (*row == right) return;
      audit.Report(MendableEntry("the cohort of " + who + " has another score for it",
                                 Remedy::kRebuild, cohorts, entry.id, right));
    } else if (!entry.value.anonymous()) {
      audit.Report(
          {"member " + who + " has lost its seat", Remedy::kSalvage,
           [name = audit.name, member = MemberOf(board.options.ties, entry), value = entry.value](
               StoreTxn& txn) { LeagueSeason(txn, *FindBoard(txn, name)).Follow(member, value); }});
    }
  });
}

}  // namespace

std::vector<RecordType> Leagues::RecordTypes() const {
  return {{kRegisterHolderRecord, RecordType::Role::kContent, "series and deadlines"}};
}

void Leagues::Configure(const BoardRecord& board, BoardState& state) const {
  if (board.trees[kCohorts]) state.AddMirror(kCohorts);
}

bool Leagues::Listens(const BoardState& /*state*/, const BoardOptions& options) const {
  return IsLeague(options);
}

const char* Leagues::StillNeeds(StoreTxn& txn, const BoardRecord& board) {
  const bool is_free = !IsLeague(board.options) || txn.Size(board.trees.entries) == 0 ||
                       DecodeNumber(txn.Record(OwnedKey(board.id, kCarriedRecord))) == kAllCarried;
  return is_free ? nullptr : "its results have yet to be carried over to the next season";
}

void Leagues::Annotate(const RowsRead& read) const {
  if (!read.trees[kCohorts] || !read.is_whole_board) return;
  for (std::size_t i = 0; i < read.rows.size(); ++i) {
    read.rows[i].seat = SeatOf(read.view, read.board.options, read.trees, read.entries[i].id);
  }
}

void Leagues::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  LeagueSeason season(txn, event.board);
  season.Follow(event.member, event.visible_after());
  if (event.cause == Cause::kErasure) season.Erase(event.member);
}

void Leagues::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  BoardRecord& board = event.board;
  if (!IsLeague(board.options) || !board.season) return;
  if (event.kind == BoardEvent::Kind::kCreate) {
    AddPartitionedSide(txn, board, kCohorts);
    if (event.predecessor != nullptr) {
      board.trees.Set(kRegister, event.predecessor->trees[kRegister]);
      event.predecessor->trees.Set(kRegister, {});
    } else {
      RenewSide(txn, board, kRegister, 1, true);
    }
    txn.SetCount(RegisterHolderKey(event.name), board.season->number);
  } else if (event.kind == BoardEvent::Kind::kClose) {
    txn.core().timekeeper().alarms().SetBy(txn, event.name, board, txn.now());
  } else if (event.kind == BoardEvent::Kind::kDrop && board.trees[kRegister]) {
    txn.SetCount(RegisterHolderKey(event.name), 0);
  }
}

Time Leagues::Ring(StoreTxn& txn, const BoardCell& board, std::size_t units) {
  if (!IsLeague(board.options) || txn.PeekState(board).writable == BoardState::Writable::kFully) {
    return Time::max();
  }
  if (!LeagueSeason(txn, board).CarryOver(units)) return txn.now();
  BoardRecord record = *PeekBoard(txn, board.name);
  Announce(txn, {BoardEvent::Kind::kRelease, board.name, record});
  return Time::max();
}

bool Leagues::KnowsMember(StoreTxn& txn, const BoardCell& board, std::string_view member) {
  return IsLeague(board.options) && LeagueSeason(txn, board).Knows(member);
}

void Leagues::VerifyBoard(const BoardAudit& audit) const {
  const BoardRecord& board = audit.board;
  if (!IsLeague(board.options)) return;
  const uint64_t holder = DecodeNumber(audit.store.Get(RegisterHolderKey(audit.name)));
  if (!board.season || !board.trees[kCohorts] ||
      (board.season->state == SeasonState::kOpen) != static_cast<bool>(board.trees[kRegister])) {
    return audit.Report({"it does not fit its league"});
  }
  if (board.trees[kRegister] && holder != board.season->number) {
    audit.Report(MendableRecord("its league does not know that it is open", Remedy::kRebuild,
                                RegisterHolderKey(audit.name), EncodeNumber(board.season->number)));
  }
  for (PrefixScan scan = audit.Scan(kLastCohortRecord); scan.Valid(); scan.Next())
    DecodeLastCohort(scan.value());
  VerifySeats(audit);
}

void Leagues::VerifyRecords(RecordAudit& audit) const {
  audit.CheckEach(
      kRegisterHolderRecord, [&](const std::string& series, std::string_view /*value*/) {
        if (PrefixScan(audit.snapshot(), RecordKey(RecordKind::kBoard, series + '@')).Valid())
          return;
        audit.Report(MendableRecord("league " + Quote(series) + " has no season", Remedy::kRebuild,
                                    RecordKey(kRegisterHolderRecord, series)));
      });
}

std::vector<Standing> CohortOf(View& view, const BoardCell& season, const Reading& reading,
                               std::string_view member) {
  if (!IsLeague(season.options) || reading.lens) {
    Fail(Code::kInvalidArgument,
         "board " + Quote(season.name) +
             (reading.lens ? " has no cohorts within a group" : " is no season of a league"));
  }
  const BoardTrees trees = season.TreesIn(view);
  const TreeId cohorts = RequireExists(season, trees)[kCohorts];
  const std::optional<EntryValue> own = view.Find(cohorts, StoredId(season.options.ties, member));
  if (!own || own->anonymous()) return {};
  const Partition cohort = PartitionOf(*own);
  std::vector<Standing> rows =
      BoardQuery(view, season, reading, {cohorts, cohort}).Page(0, kMaxRows);
  for (Standing& row : rows)
    row.seat = SeatAt(season.options, cohort, row.position, row.total, row.score);
  return rows;
}

}  // namespace ladder::detail
