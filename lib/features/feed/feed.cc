#include "features/feed/feed.h"

#include "board/mutator.h"
#include "board/record_audit.h"
#include "features/feed/feed_records.h"

namespace ladder::detail {
namespace {

FeedState ReadFeedState(StoreTxn& txn) {
  return DecodeFeedState(txn.Record(RecordKey(kFeedStateRecord)));
}
void WriteFeedState(StoreTxn& txn, const FeedState& state) {
  txn.SetRecord(RecordKey(kFeedStateRecord), EncodeFeedState(state));
}
uint64_t Excess(const FeedState& state) { return state.first_readable() - 1 - state.dropped; }

void DropOldest(StoreTxn& txn, FeedState& state, uint64_t count) {
  std::vector<std::string> keys;
  txn.ScanRecords({EventKey(state.dropped + 1), EventKey(state.dropped + 1 + count)},
                  [&](std::string_view key, std::string_view value) {
                    keys.emplace_back(key);
                    // Damage to an old event must not stop every write. Repair clears its mentions.
                    (void)Guard([&] {
                      std::ranges::move(MentionKeys(DecodeEvent(key, value)),
                                        std::back_inserter(keys));
                    });
                    return true;
                  });
  for (const std::string& key : keys) txn.SetRecord(key, std::nullopt);
  state.dropped += count;
}

void Append(StoreTxn& txn, StoredEvent stored) {
  constexpr uint64_t kDroppedAtOnce = 64;
  FeedState state = ReadFeedState(txn);
  stored.event.position = ++state.latest;
  stored.event.time = txn.now();
  stored.event.commit = txn.shared_number();
  txn.SetRecord(EventKey(state.latest), EncodeEvent(stored));
  for (const std::string& key : MentionKeys(stored)) txn.SetFlag(key, true);
  if (Excess(state) >= kDroppedAtOnce) DropOldest(txn, state, kDroppedAtOnce);
  WriteFeedState(txn, state);
}

// The tree has changed already, so the member's new entry must not count against its old one.
void PlaceMove(View& view, const BoardOptions& options, TreeId tree, const EntryEvent& change,
               FeedEvent& event) {
  const StoredId id(options.ties, change.member);
  const std::optional<EntryValue> after = change.visible_after();
  const auto side = [&](const std::optional<EntryValue>& value) -> std::optional<FeedEvent::Side> {
    if (!value) return std::nullopt;
    const bool has_risen = after && after->score < value->score;
    const bool is_ahead = after && std::is_lt(CompareEntries(tree, {id, *after}, {id, *value}));
    return FeedEvent::Side{
        DecodeScore(options, value->score),
        view.CountBefore(tree, SortKey(tree, value->score)) + (has_risen ? 0 : 1),
        view.CountBefore(tree, SortKey(tree, id, *value)) + (is_ahead ? 0 : 1)};
  };
  event.before = side(change.visible_before());
  event.after = side(after);
  event.overtaken.clear();
  if (!after || view.missed() || (change.cause != Cause::kWrite && change.cause != Cause::kVote))
    return;
  const uint64_t place = event.after->position;
  const uint64_t from = event.before ? std::max(event.before->position, place) : UINT64_MAX;
  for (const Mutator::Row& row :
       CopyRows(view, tree, place, std::min<uint64_t>(from - place, options.overtaken))) {
    event.overtaken.push_back(MemberOfId(options.ties, row.id));
  }
}

class FeedTrim final : public Job {
 public:
  explicit FeedTrim(uint64_t limit) : limit_(limit) {}

  bool Step(StoreTxn& txn, std::size_t units, Change& change) override {
    FeedState state = ReadFeedState(txn);
    if (change.outcome != Outcome::kUpdated)
      change.outcome = state.limit == limit_ ? Outcome::kUnchanged : Outcome::kUpdated;
    state.limit = std::min(state.limit, limit_);
    // A higher limit brings back none that readers have been told they missed.
    const uint64_t count = std::min<uint64_t>({Excess(state), units, kMostAtOnce});
    txn.Charge(0, 0);  // Fails once one commit has grown too large.
    DropOldest(txn, state, count);
    change.count += count;
    const bool finished = Excess(state) == 0;
    if (finished) state.limit = limit_;
    WriteFeedState(txn, state);
    return finished;
  }
  Scope Prepare(StoreTxn& /*txn*/) override { return {}; }
  std::string Save() const override { return {}; }

 private:
  static constexpr uint64_t kMostAtOnce = 1024;

  const uint64_t limit_;
};

}  // namespace

std::vector<RecordType> Feed::RecordTypes() const {
  return {{kFeedEventRecord, RecordType::Role::kContent, "feed"},
          {.kind = kFeedStateRecord,
           .role = RecordType::Role::kContent,
           .group = "feed",
           .is_single = true},
          {kMentionRecord, RecordType::Role::kDerived, "feed", "a mention in the feed"}};
}

void Feed::Configure(const BoardRecord& board, BoardState& state) const {
  state.needs_every_event |= board.options.feed;
}

bool Feed::Listens(const BoardState& /*state*/, const BoardOptions& options) const {
  return options.feed;
}

void Feed::OnEntryChanged(StoreTxn& txn, const EntryEvent& event) {
  const BoardCell& board = event.board;
  const BoardState state = txn.PeekState(board);
  const bool shows = event.visible_before() != event.visible_after() ||
                     (event.visible_after() && event.old_metadata);
  if (!shows) return;
  StoredEvent stored{{}, board.birth, board.options.id_space};
  stored.event.board = board.name;
  stored.event.cause = event.cause;
  if (event.cause != Cause::kErasure) stored.event.member = event.member;
  txn.Read([&](View& view) {
    PlaceMove(view, board.options, state.trees.entries, event, stored.event);
    return true;
  });
  // An erased row of a sealed board stays where it was.
  if (state.writable == BoardState::Writable::kNot) stored.event.after = stored.event.before;
  Append(txn, std::move(stored));
}

void Feed::OnBoardChanging(StoreTxn& txn, const BoardEvent& event) {
  if (!event.board.options.feed) return;
  const auto append = [&](FeedEvent::Kind kind, std::string_view name) {
    StoredEvent stored{{}, event.board.birth, {}};
    stored.event.kind = kind;
    stored.event.board = name;
    Append(txn, std::move(stored));
  };
  const bool renames = event.kind == BoardEvent::Kind::kRename;
  if (renames || event.kind == BoardEvent::Kind::kDrop)
    append(FeedEvent::Kind::kDropped, event.name);
  if (renames || event.kind == BoardEvent::Kind::kCreate)
    append(FeedEvent::Kind::kCreated, renames ? event.new_name : event.name);
}

bool Feed::ApplyToIdInStore(StoreTxn& txn, IdWork& work) {
  if (work.action != IdWork::Action::kErase || ReadFeedState(txn).latest == 0) return true;
  const std::string prefix = MentionPrefix(work.space, work.id);
  std::vector<std::string> mentions;
  bool finished = true;
  txn.ScanRecords({std::max(prefix, work.cursor), PrefixRange(prefix).end},
                  [&](std::string_view key, std::string_view /*value*/) {
                    finished = mentions.size() < work.units;
                    if (finished) mentions.emplace_back(key);
                    return finished;
                  });
  for (const std::string& mention : mentions) {
    txn.SetFlag(work.cursor = mention, false);
    const std::string key = EventKey(PaddedWord(mention, prefix.size()));
    const std::optional<std::string> value = txn.Record(key);
    if (!value) continue;
    StoredEvent stored = DecodeEvent(key, *value);
    if (stored.event.member == work.id) stored.event.member.reset();
    std::erase(stored.event.overtaken, work.id);
    txn.SetRecord(key, EncodeEvent(stored));
  }
  work.units -= mentions.size();
  work.changed += mentions.size();
  return finished;
}

void Feed::DescribeIdInStore(StoreTxn& txn, std::string_view space, std::string_view id,
                             MemberReport& report) {
  txn.ScanRecords(PrefixRange(MentionPrefix(space, id)),
                  [&](std::string_view /*key*/, std::string_view /*value*/) {
                    ++report.feed_events;
                    return true;
                  });
}

void Feed::VerifyRecords(RecordAudit& audit) const {
  const Result<FeedState> state =
      Guard([&] { return DecodeFeedState(audit.Get(RecordKey(kFeedStateRecord))); });
  if (state.status().code() == Code::kDamaged) return audit.Report({state.status().message()});
  Check(state.status());
  // Readers are told of the events that are missing, so the mend is to count them as dropped.
  FeedState mended = *state;
  uint64_t previous = state->dropped;
  audit.CheckEach(kFeedEventRecord, [&](const std::string& rest, std::string_view value) {
    const std::string key = RecordKey(kFeedEventRecord, rest);
    const Result<StoredEvent> stored = Guard([&] { return DecodeEvent(key, value); });
    if (!stored.ok() || stored->event.position <= state->dropped ||
        stored->event.position > state->latest) {
      return audit.Report(MendableRecord("an event of the feed is malformed or out of place",
                                         Remedy::kSalvage, key));
    }
    if (std::exchange(previous, stored->event.position) + 1 != stored->event.position)
      mended.dropped = previous - 1;
    for (const std::string& mention : MentionKeys(*stored)) audit.Expect(mention);
  });
  if (previous != state->latest) mended.dropped = state->latest;
  if (mended.dropped == state->dropped) return;
  audit.Report(
      MendableRecord("the feed has lost events up to position " + std::to_string(mended.dropped),
                     Remedy::kSalvage, RecordKey(kFeedStateRecord), EncodeFeedState(mended)));
}

std::unique_ptr<Job> SetFeedLimitCommand::Plan(CommandContext& /*context*/,
                                               const Operation& /*operation*/,
                                               std::string_view /*saved*/) const {
  if (events == 0) Fail(Code::kInvalidArgument, "the feed keeps at least 1 event");
  return std::make_unique<FeedTrim>(events);
}

}  // namespace ladder::detail
