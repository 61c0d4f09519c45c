#include "features/ageing/ageing.h"

#include <algorithm>
#include <span>

#include "board/board_writer.h"
#include "board/catalog.h"
#include "board/record_audit.h"
#include "features/ageing/steps.h"

namespace ladder::detail {
namespace {

constexpr Side kDueTimes{11};
constexpr Owned kStepsRecord{'r'};

bool Rolls(const BoardOptions& options) { return options.window.length.count() > 0; }
bool Ages(const BoardOptions& options) { return Rolls(options) || options.idle_expiry.count() > 0; }

// One board's part, within a commit.
class Ager {
 public:
  Ager(StoreTxn& txn, const BoardCell& board)
      : txn_(txn),
        board_(board),
        options_(board.options),
        due_(txn.PeekState(board).trees[kDueTimes]) {}

  void NoteSubmit(std::string_view member, const ScoreWords& submitted) {
    if (!Rolls(options_)) return NoteActivity(member);
    Steps steps = StepsOf(member);
    const auto [length, step] = options_.window;
    StepScore latest{Time(txn_.now().time_since_epoch() / step * step) + length, submitted};
    if (!steps.empty() && steps.back().due >= latest.due) {
      latest.due = steps.back().due;
      latest.score = Combine(options_, options_.op, steps.back().score, submitted)
                         .value_or(steps.back().score);
      steps.pop_back();
    }
    // Steps that can never decide the score again.
    while (!steps.empty() && (options_.op == Op::kSet ||
                              (options_.op == Op::kBest && latest.score <= steps.back().score))) {
      steps.pop_back();
    }
    steps.push_back(latest);
    ScoreOfSteps(options_, steps);
    WriteSteps(member, txn_.Find(due_, member), steps);
  }

  void NoteActivity(std::string_view member) {
    // In whole seconds, so that members fall due together and most submits change nothing here.
    const Time due = RoundUp(txn_.now() + options_.idle_expiry, std::chrono::seconds(1));
    const std::optional<EntryValue> noted = txn_.Find(due_, member);
    if (!noted || TimeOfWord(noted->score[0]) < due) SetDue(member, noted, due);
  }

  void Forget(std::string_view member) {
    if (const std::optional<EntryValue> noted = txn_.Find(due_, member)) Forget(member, *noted);
  }

  void AgeIfDue(std::string_view member) {
    const std::optional<EntryValue> noted = txn_.Find(due_, member);
    if (noted && TimeOfWord(noted->score[0]) <= txn_.now()) Age(member, *noted);
  }

  // Gives the time of the first member that it has left.
  Time AgeSome(std::size_t most) {
    const std::vector<Mutator::Row> rows = ReadRows(txn_, due_, 0, most);
    const std::span due(rows.begin(), std::ranges::partition_point(rows, [&](const auto& row) {
                          return TimeOfWord(row.value.score[0]) <= txn_.now();
                        }));
    FetchTogether(due);
    for (const Mutator::Row& row : due) Age(row.id, row.value);
    const std::vector<Mutator::Row> first = ReadRows(txn_, due_, 0, 1);
    if (!first.empty()) return TimeOfWord(first[0].value.score[0]);
    if (!rows.empty()) Mutator(txn_, board_).DropIfEmpty();
    return Time::max();
  }

  // For repair. It counts the entry as submitted now.
  void Restart(std::string_view member, const ScoreWords& score) {
    if (Rolls(options_)) txn_.SetRecord(StepsKey(member), std::nullopt);
    NoteSubmit(member, score);
  }

 private:
  void Forget(std::string_view member, const EntryValue& noted) {
    txn_.SetEntry(due_, member, noted, std::nullopt);
    if (Rolls(options_)) txn_.SetRecord(StepsKey(member), std::nullopt);
  }

  void Age(std::string_view member, const EntryValue& noted) {
    Steps steps = Rolls(options_) ? StepsOf(member) : Steps();
    std::erase_if(steps, [&](const StepScore& step) { return step.due <= txn_.now(); });
    Mutator entries(txn_, board_);
    MemberSlot slot(options_.ties, member);
    entries.Locate(slot);
    std::optional<EntryValue> next = steps.empty() ? std::nullopt : slot.value;
    if (next) {
      next->score = ScoreOfSteps(options_, steps);
      WriteSteps(member, noted, steps);
    } else {
      Forget(member, noted);
    }
    entries.Replace(slot, next, std::nullopt, Cause::kTime);
  }

  // Only for speed.
  void FetchTogether(std::span<const Mutator::Row> rows) {
    const TreeId entries = txn_.PeekState(board_).trees.entries;
    txn_.Read([&](View& view) {
      for (const Mutator::Row& row : rows) {
        view.Find(entries, StoredId(options_.ties, row.id));
        if (Rolls(options_)) view.Record(StepsKey(row.id));
      }
      return true;
    });
  }

  std::string StepsKey(std::string_view member) const {
    return OwnedKey(board_.id, kStepsRecord, member);
  }
  Steps StepsOf(std::string_view member) const {
    return DecodeSteps(options_, txn_.Record(StepsKey(member)).value_or(""));
  }
  void WriteSteps(std::string_view member, const std::optional<EntryValue>& noted,
                  const Steps& steps) {
    txn_.SetRecord(StepsKey(member), EncodeSteps(options_, steps));
    SetDue(member, noted, steps.front().due);
  }
  void SetDue(std::string_view member, const std::optional<EntryValue>& noted, Time due) {
    if (noted && TimeOfWord(noted->score[0]) == due) return;
    txn_.SetEntry(due_, member, noted, EntryValue{{WordOfTime(due)}, txn_.TakeArrivals(1)});
    txn_.core().timekeeper().alarms().SetBy(txn_, board_, due);
  }

  StoreTxn& txn_;
  const BoardCell& board_;
  const BoardOptions& options_;
  const TreeId due_;
};

void VerifyAge(const BoardAudit& audit, std::string_view member, const EntryValue& value) {
  const BoardOptions& options = audit.board.options;
  const std::optional<EntryValue> due = audit.Find(audit.board.trees[kDueTimes], member);
  const Result<bool> fits = Guard([&] {
    if (!due || !Rolls(options)) return due.has_value();
    const Steps steps = DecodeSteps(
        options, audit.store.Get(OwnedKey(audit.board.id, kStepsRecord, member)).value_or(""));
    return !steps.empty() && ScoreOfSteps(options, steps) == value.score &&
           steps.front().due == TimeOfWord(due->score[0]);
  });
  if (fits.status().code() != Code::kDamaged && fits.status().code() != Code::kInvalidArgument)
    Check(fits.status());
  if (fits.ok() && *fits) return;
  audit.Report({"member " + Quote(member) + " has lost the times of its submits", Remedy::kSalvage,
                [name = audit.name, member = std::string(member), value](StoreTxn& txn) {
                  Ager(txn, *FindBoard(txn, name)).Restart(member, value.score);
                }});
}

}  // namespace

void Ageing::Configure(const BoardRecord& board, BoardState& state) const {
  state.needs_every_event |= Ages(board.options);
}

bool Ageing::Listens(const BoardState& /*state*/, const BoardOptions& options) const {
  return Ages(options);
}

void Ageing::Permit(BoardRequest request, std::string_view name, const BoardRecord& board) const {
  if (request != BoardRequest::kSeal || !Ages(board.options)) return;
  Fail(Code::kConflict, "board " + Quote(name) + " changes with time, so it cannot be sealed");
}

void Ageing::BeforeSubmit(StoreTxn& txn, const BoardCell& board, std::string_view member) {
  Ager(txn, board).AgeIfDue(member);
}

void Ageing::AfterSubmit(StoreTxn& txn, const BoardCell& board, std::string_view member,
                         const ScoreWords& submitted) {
  Ager(txn, board).NoteSubmit(member, submitted);
}

void Ageing::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  if (!event.after) {
    Ager(txn, event.board).Forget(event.member);
  } else if (event.cause == Cause::kRevert) {
    Ager(txn, event.board).NoteActivity(event.member);
  }
}

void Ageing::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (event.kind == BoardEvent::Kind::kCreate && Ages(event.board.options)) {
    RenewSide(txn, event.board, kDueTimes, 1, true);
  }
}

Time Ageing::Ring(StoreTxn& txn, const BoardCell& board, std::size_t units) {
  return Ages(board.options) ? Ager(txn, board).AgeSome(units) : Time::max();
}

void Ageing::VerifyBoard(const BoardAudit& audit) const {
  if (!Ages(audit.board.options)) return;
  const TreeId due = audit.board.trees[kDueTimes];
  const TreeId entries = audit.board.trees.entries;
  audit.VisitEntries(entries, [&](const Entry& entry) {
    VerifyAge(audit, MemberOfId(audit.board.options.ties, entry.id), entry.value);
  });
  for (PrefixScan scan = audit.Scan(Owned::kHiddenEntry); scan.Valid(); scan.Next()) {
    VerifyAge(audit, scan.key(), DecodeHidden(entries, scan.value()).value);
  }
  audit.VisitEntries(due, [&](const Entry& entry) {
    if (entry.id.size() <= kMaxMemberBytes && audit.FindAnywhere(entry.id)) return;
    audit.Report(MendableEntry(Quote(entry.id) + " is due, and is no member", Remedy::kRebuild, due,
                               entry.id));
  });
  for (PrefixScan scan = audit.Scan(kStepsRecord); scan.Valid(); scan.Next()) {
    if (scan.key().size() <= kMaxMemberBytes && audit.FindAnywhere(scan.key())) continue;
    audit.Report(MendableRecord(Quote(scan.key()) + " has steps, and is no member",
                                Remedy::kRebuild,
                                OwnedKey(audit.board.id, kStepsRecord, scan.key())));
  }
}

}  // namespace ladder::detail
