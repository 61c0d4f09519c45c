#include "maintenance/check/record_check.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "board/board_scan.h"
#include "board/catalog.h"
#include "board/mutator.h"
#include "features/polls/recount.h"
#include "features/replication/records.h"
#include "features/seasons/series.h"
#include "format/live_records.h"
#include "maintenance/check/stored_tree.h"
#include "storage/external_sorter.h"

namespace ladder::detail {
namespace {

// Records that follow from others, in the order of their keys.
constexpr std::array<std::pair<RecordKind, const char*>, 4> kDerivedKinds = {{
    {RecordKind::kRequestExpiry, "a request id's expiry"},
    {RecordKind::kMemberIndex, "a roster record"},
    {RecordKind::kUnlisted, "a roster record"},
    {RecordKind::kDeadline, "a deadline"},
}};

class LiveCheck {
 public:
  LiveCheck(Engine& engine, const Snapshot& snapshot, ProgressMeter& progress,
            const ProblemVisitor& report)
      : engine_(engine),
        snapshot_(snapshot),
        progress_(progress),
        report_(report),
        expected_(engine.database().folder(), engine.tuning().sort_bytes / 4) {}

  uint64_t Run() {
    progress_.Begin("checking seasons, votes and bans", 0);
    CheckBans();
    Each(RecordKind::kBoard, &LiveCheck::CheckBoardRecords);
    Each(RecordKind::kSeries, &LiveCheck::CheckSeries);
    Each(RecordKind::kZone, &LiveCheck::CheckZone);
    Each(RecordKind::kRequest, &LiveCheck::CheckRequest);
    CheckWal();
    CompareDerived();
    return last_arrival_;
  }

 private:
  std::optional<std::string> Get(std::string_view key) const {
    return snapshot_.Get(Family::kRecords, key);
  }
  PrefixScan Scan(const std::string& prefix) const { return {snapshot_, Family::kRecords, prefix}; }
  void NoteArrival(uint64_t arrival) { last_arrival_ = std::max(last_arrival_, arrival); }

  void Each(RecordKind kind, void (LiveCheck::*check)(const std::string&, std::string_view)) {
    for (PrefixScan scan = Scan(RecordKey(kind)); scan.Valid(); scan.Next()) {
      progress_.Step();
      const std::string name(scan.key());
      const Status status = Guard([&] { (this->*check)(name, scan.value()); });
      if (status.code() != Code::kDamaged) {
        Check(status);
      } else {
        report_({Quote(name) + ": " + status.message()});
      }
    }
  }

  void CheckBans() {
    for (PrefixScan scan = Scan(RecordKey(RecordKind::kBan)); scan.Valid(); scan.Next()) {
      progress_.Tick();
      const auto space = Guard([&] {
        ByteReader key(scan.key(), "a ban");
        const std::string_view name = key.String();
        key.Require(key.remaining() <= kMaxMemberBytes);
        return name;
      });
      if (space.ok()) {
        spaces_with_bans_.emplace(*space);
      } else {
        report_(MendableRecord("the ban " + Quote(scan.key()) + " is malformed", Remedy::kSalvage,
                               RecordKey(RecordKind::kBan, scan.key())));
      }
    }
  }

  void CheckBoardRecords(const std::string& name, std::string_view value) {
    const BoardRecord board = DecodeBoard(value);
    const BoardOptions& options = board.options;
    const ProblemVisitor report = [&](RecordProblem problem) {
      problem.text.insert(0, "board " + Quote(name) + ": ");
      report_(std::move(problem));
    };
    const auto list = [&](IdRole role, std::string_view id) {
      if (board.listed) expected_.Add(MemberIndexKey(options, name, role, id), {});
    };
    NoteArrival(board.birth);
    if (board.deadline)
      expected_.Add(DeadlineKey(RecordKind::kDeadline, *board.deadline, name), {});
    if (!board.listed) {
      for (const std::string& key : UnlistedKeys(options, name)) expected_.Add(key, {});
    }
    if (options.cap > 0 && StoredSize(snapshot_, board.trees.entries) > options.cap) {
      report({"it has more members than its cap"});
    }
    if (board.season) CheckSeason(name, board, report);
    const bool poll = options.votes != Votes::kNone;
    if (poll) NoteArrival(CheckPoll({engine_, snapshot_, progress_, name, board, report, list}));
    CheckMembers(name, board, report, [&](std::string_view member) {
      if (!poll) list(IdRole::kMember, member);
    });
  }

  void CheckMembers(const std::string& name, const BoardRecord& board, const ProblemVisitor& report,
                    const std::function<void(std::string_view)>& found) {
    const BoardOptions& options = board.options;
    const TreeId tree = board.trees.entries;
    const bool sealed = board.season && board.season->state >= SeasonState::kSealed;
    const bool any_bans = !sealed && spaces_with_bans_.contains(options.id_space);
    const std::string bans = SpaceKey(RecordKind::kBan, options.id_space);
    const auto is_visible = [&](std::string_view member) {
      return snapshot_.Get(Family::kMembers, TreeKey(tree, StoredId(options.ties, member)))
          .has_value();
    };
    const auto misplaced = [&](std::string_view member, bool banned) {
      report({"member " + Quote(member) +
                  (banned ? " is ranked in spite of a ban" : " is hidden without a ban"),
              Remedy::kRebuild,
              [name, member = std::string(member), banned](Engine& engine, WriteTxn& txn) {
                Mutator(txn, *FindBoard(engine, txn, name)).SetHidden(member, banned);
              }});
    };
    // Whichever is the shorter way: through a small board, or through the bans.
    if (board.listed) {
      for (PrefixScan scan(snapshot_, Family::kMembers, TreeKey(tree)); scan.Valid(); scan.Next()) {
        progress_.Tick();
        if (DecodeEntryValue(tree, scan.value()).anonymous()) continue;
        const std::string member = MemberOfId(options.ties, scan.key());
        found(member);
        if (any_bans && Get(bans + member)) misplaced(member, true);
      }
    } else if (any_bans) {
      for (PrefixScan scan = Scan(bans); scan.Valid(); scan.Next()) {
        progress_.Tick();
        if (is_visible(scan.key())) misplaced(scan.key(), true);
      }
    }
    const std::string hidden = OwnedKey(board.id, Owned::kHiddenEntry);
    for (PrefixScan scan = Scan(hidden); scan.Valid(); scan.Next()) {
      progress_.Tick();
      const std::string member(scan.key());
      const auto entry = Guard([&] { return DecodeHidden(tree, scan.value()); });
      if (!entry.ok() || member.size() > kMaxMemberBytes || is_visible(member)) {
        report(
            MendableRecord("the hidden entry of " + Quote(member) + " is malformed or ranked too",
                           Remedy::kSalvage, hidden + member));
        continue;
      }
      found(member);
      NoteArrival(TieWord(options.ties, entry->value.tie));
      if (!sealed && !Get(bans + member)) misplaced(member, false);
    }
  }

  void CheckSeason(const std::string& name, const BoardRecord& board,
                   const ProblemVisitor& report) {
    const SeasonRecord& season = *board.season;
    const std::string_view series_name = SeriesOfName(name).value_or("");
    const std::optional<std::string> record = Get(RecordKey(RecordKind::kSeries, series_name));
    if (!record) return report({"its series is missing"});
    const SeriesRecord series = DecodeSeries(*record);
    if (name != SeasonName(series_name, season.number) || season.number > series.open_season ||
        (season.state == SeasonState::kOpen) != (season.number == series.open_season) ||
        board.options != series.options.board) {
      report({"it does not fit its series"});
    }
    const std::optional<std::string> tiers = Get(OwnedKey(board.id, Owned::kTiers));
    if (tiers) DecodeTiers(*tiers);
    const uint64_t paid = DecodeNumber(Get(OwnedKey(board.id, Owned::kAcknowledged)));
    const uint64_t size = StoredSize(snapshot_, board.trees.entries);
    if ((tiers ? season.state < SeasonState::kSealed : paid > 0) || paid > size ||
        (season.state == SeasonState::kPaid) != (tiers && paid == size)) {
      report({"its payout does not fit its state"});
    }
  }

  void CheckSeries(const std::string& name, std::string_view value) {
    const SeriesRecord series = DecodeSeries(value);
    NoteArrival(series.birth);
    DecodeZone(Get(RecordKey(RecordKind::kZone, name)).value_or(""));
    if (Get(RecordKey(RecordKind::kBoard, SeasonName(name, series.open_season)))) return;
    report_({"series " + Quote(name) + ": its open season is missing"});
  }

  void CheckZone(const std::string& name, std::string_view /*value*/) {
    if (Get(RecordKey(RecordKind::kSeries, name))) return;
    report_(MendableRecord("no series owns the time zone of " + Quote(name), Remedy::kRebuild,
                           RecordKey(RecordKind::kZone, name)));
  }

  void CheckRequest(const std::string& id, std::string_view value) {
    const auto request = Guard([&] { return DecodeRequest(value); });
    if (request.ok())
      return expected_.Add(DeadlineKey(RecordKind::kRequestExpiry, request->expiry, id), {});
    report_(MendableRecord("the record of request " + Quote(id) + " is malformed", Remedy::kSalvage,
                           RecordKey(RecordKind::kRequest, id)));
  }

  void CheckWal() {
    const Status status = Guard([&] {
      const std::optional<std::string> record = Get(RecordKey(RecordKind::kLog));
      const LogRecord log = record ? DecodeLog(*record) : LogRecord();
      uint64_t writers = 0;
      bool fit = true;
      for (PrefixScan scan = Scan(RecordKey(RecordKind::kLogWriter)); scan.Valid(); scan.Next()) {
        progress_.Tick();
        fit &= DecodeWriter(scan.value()).sequence <= log.position.sequence;
        ++writers;
      }
      if (!fit || writers != log.writers) report_({"the log's writers do not fit its position"});
    });
    if (status.code() != Code::kDamaged) return Check(status);
    report_({status.message()});
  }

  void CompareDerived() {
    std::optional<ExternalSorter::Pair> wanted = expected_.Next();
    for (const auto& [kind, noun] : kDerivedKinds) {
      Scanner stored = snapshot_.Scan(Family::kRecords, PrefixRange(RecordKey(kind)));
      for (bool any = false;
           any = wanted && IsRecordOf(kind, wanted->key), any || stored.Valid();) {
        progress_.Tick();
        const std::string key(!any || (stored.Valid() && stored.key() < wanted->key) ? stored.key()
                                                                                     : wanted->key);
        std::optional<std::string> has;
        std::optional<std::string> wants;
        for (; stored.Valid() && stored.key() == key; stored.Next()) has = stored.value();
        for (; wanted && wanted->key == key; wanted = expected_.Next()) wants = wanted->value;
        if (has == wants) continue;
        report_(
            MendableRecord(noun + std::string(has ? " is wrong: " : " is missing: ") + Quote(key),
                           Remedy::kRebuild, key, wants));
      }
    }
  }

  Engine& engine_;
  const Snapshot& snapshot_;
  ProgressMeter& progress_;
  const ProblemVisitor& report_;
  ExternalSorter expected_;
  std::set<std::string> spaces_with_bans_;
  uint64_t last_arrival_ = 0;
};

}  // namespace

RecordProblem MendableRecord(std::string text, Remedy remedy, std::string key,
                             std::optional<std::string> value) {
  return {std::move(text), remedy,
          [key = std::move(key), value = std::move(value)](Engine& /*engine*/, WriteTxn& txn) {
            txn.SetRecord(key, value);
          }};
}

uint64_t CheckFeatureRecords(Engine& engine, const Snapshot& snapshot, ProgressMeter& progress,
                             const ProblemVisitor& report) {
  return LiveCheck(engine, snapshot, progress, report).Run();
}

}  // namespace ladder::detail
