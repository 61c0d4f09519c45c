// history, revert, revert-member, feed and watch.

#include "service/feed_table.h"
#include "service/requests/groups.h"
#include "service/schedule_flags.h"

namespace ladder::service {
namespace {

using std::chrono::milliseconds;

Datum ScoreOrAbsent(const std::vector<Column>& columns, const std::optional<Score>& score) {
  return score ? ScoreDatum(columns, *score) : Datum();
}

Reply RunHistory(const Arguments& arguments, Context& context) {
  const Board board = Must(OpenBoardOrSeason(context.OpenStore(), arguments.Text("BOARD")));
  const std::vector<Column>& columns = board.options().columns;
  std::vector<Row> rows;
  for (const HistoryEntry& entry : Must(board.History(
           arguments.Text("MEMBER"), arguments.Get<uint64_t>("--count").value_or(1000)))) {
    rows.push_back({ExactTimeText(entry.time), entry.commit, UnlessEmpty(entry.request_id),
                    CauseWord(entry.cause), ScoreOrAbsent(columns, entry.old_score),
                    ScoreOrAbsent(columns, entry.new_score)});
  }
  return {TableOf({"time", "commit", "request_id", "cause", "old_score", "new_score"},
                  std::move(rows))};
}

Reply PreviewOfRevert(const Board& board, Time to, std::optional<std::string_view> member) {
  constexpr std::size_t kMostShown = 10'000;
  const std::vector<Column>& columns = board.options().columns;
  std::vector<Row> rows;
  uint64_t count = 0;
  Must(board.PreviewRevert(to, member, [&](const Restoration& one) {
    if (++count <= kMostShown)
      rows.push_back({one.member, ScoreOrAbsent(columns, one.score),
                      ScoreOrAbsent(columns, one.restored_score)});
    return true;
  }));
  std::string note = "nothing was changed; a revert to " + ExactTimeText(to) + " would change " +
                     Counted(count, "member");
  if (count > kMostShown) note += ", of which these are the first " + std::to_string(kMostShown);
  return {.value = TableOf({"member", "score", "restored_score"}, std::move(rows)),
          .notes = {note}};
}

Reply RunRevert(const Arguments& arguments, Context& context) {
  const Store store = context.OpenStore();
  const Time now = Must(store.Now());
  if (!arguments.Has("--to")) FailInvalid("--to is required");
  const Time to = ParseTime("--to", arguments.Text("--to"), now);
  const char* const parameter = arguments.Has("MEMBER") ? "MEMBER" : "--member";
  const std::string id = arguments.Text(parameter);
  const auto member = arguments.Has(parameter) ? std::optional<std::string_view>(id) : std::nullopt;
  const std::string name = arguments.Text("BOARD");
  if (arguments.Has("--dry-run"))
    return PreviewOfRevert(Must(OpenBoardOrSeason(store, name)), to, member);
  Batch batch;
  batch.Revert(name, to, member);
  const Change change = WriteOne(batch, arguments, context);
  const std::string undo = ExactTimeText(now - milliseconds(1));
  return NoteDuplicate(change, {Record({{"reverted", change.count}, {"undo_to", undo}}),
                                "Reverted " + Counted(change.count, "member") +
                                    ". To undo that, revert to " + undo + '.'});
}

// In short waits, so that an interrupt or a server that is stopping need not sit them out.
template <typename Look>
void WaitInSteps(const Arguments& arguments, Context& context, const Look& has_found) {
  milliseconds left = arguments.Get<milliseconds>("--wait").value_or(milliseconds(0));
  for (bool more = true; more;) {
    const milliseconds step = std::min(left, milliseconds(100));
    left -= step;
    more = !has_found(step) && left.count() > 0 && context.ShowProgress({"waiting"});
  }
}

Reply RunFeed(const Arguments& arguments, Context& context) {
  const Store store = context.OpenStore();
  const uint64_t after = arguments.Get<uint64_t>("--after").value_or(0);
  FeedPage page;
  WaitInSteps(arguments, context, [&](milliseconds wait) {
    page = Must(store.ReadFeed(after, arguments.Get<uint64_t>("--count").value_or(1000), wait));
    return page.position != after;
  });
  if (!arguments.Has("--after")) page.missed = 0;
  Reply reply = {FeedTable(store, page, after)};
  if (page.missed > 0) {
    reply.notes = {"the feed no longer keeps " + Counted(page.missed, "event") +
                   " after position " + std::to_string(after)};
  }
  return reply;
}

Reply RunWatch(const Arguments& arguments, Context& context) {
  const Store store = context.OpenStore();
  const std::string name = arguments.Text("BOARD");
  const Board board = Must(OpenBoardOrSeason(store, name));
  TopUpdate update;
  std::optional<uint64_t> after = arguments.Get<uint64_t>("--after");
  WaitInSteps(arguments, context, [&](milliseconds wait) {
    update = Must(board.WatchTop(arguments.Get<uint64_t>("N").value_or(10), after, wait));
    after = update.position;
    return update.changed;
  });
  std::vector<Row> rows;
  for (const Standing& row : update.rows) {
    rows.push_back({update.position, true, row.rank, row.member,
                    ScoreDatum(board.options().columns, row.score)});
  }
  if (rows.empty()) rows.push_back({update.position, update.changed, {}, {}, {}});
  return {TableOf({"feed_position", "changed", "rank", "member", "score"}, std::move(rows))};
}

}  // namespace

std::vector<Request> ChangeRequests() {
  const Parameter count = {
      "--count", {Type::kCount, 1, kMaxRows}, "How many at most (default: 1000)", "N"};
  const Parameter after = {
      "--after", {Type::kCount}, "The last position in the feed that you have seen", "POSITION"};
  const Parameter wait = {"--wait",
                          {Type::kDuration},
                          "How long to wait for a change, if a server holds the store",
                          "DURATION"};
  const Parameter to = {
      "--to", {Type::kText}, "A time with its zone, or a span before now such as 90m", "TIME", 1};
  const Parameter dry_run = Flag("--dry-run", "List what would change, and change nothing");
  return {
      {"history",
       Role::kModerator,
       Access::kRead,
       "List a member's changes, newest first, on a board that keeps its history",
       {"ladder history scores.db arena ana"},
       {BoardParameter(), MemberParameter(), count},
       RunHistory},
      {"revert",
       Role::kAdmin,
       Access::kBatch,
       "Put such a board, or one member, back to an earlier time",
       {"ladder revert scores.db arena --to 2026-03-08T17:30:00Z --dry-run",
        "ladder revert scores.db arena --to 90m --member ana"},
       WithRequestId(
           {BoardParameter(), to, {"--member", {}, "Only this member", "MEMBER"}, dry_run}),
       RunRevert},
      {"revert-member",
       Role::kModerator,
       Access::kBatch,
       "The same for one member, which a moderator may do",
       {"ladder revert-member scores.db arena ana --to 90m"},
       WithRequestId({BoardParameter(), MemberParameter(), to, dry_run}),
       RunRevert},
      {"feed",
       Role::kReader,
       Access::kRead,
       "List the changes of the boards that were made with --feed, oldest first",
       {"ladder feed scores.db --after 1200 --wait 30s"},
       {after, count, wait},
       RunFeed},
      {"watch",
       Role::kReader,
       Access::kRead,
       "Print the top of such a board once it has changed",
       {"ladder watch scores.db arena 10 --after 1200 --wait 30s"},
       {BoardParameter(),
        {"N", {Type::kCount, 1, kMaxRows}, "How many rows (default: 10)"},
        after,
        wait},
       RunWatch},
  };
}

}  // namespace ladder::service
