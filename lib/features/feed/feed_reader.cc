#include "features/feed/feed_reader.h"

#include <thread>

#include "features/feed/feed_records.h"

namespace ladder::detail {
namespace {

// Without the events of a job that is under way, whose boards do not show them yet.
FeedState VisibleState(StoreCore& core) {
  const std::string key = RecordKey(kFeedStateRecord);
  FeedState state =
      core.reader().Read([&](View& view) { return DecodeFeedState(view.Record(key)); });
  if (const auto before = core.fence().Current()) {
    state.latest = std::min(state.latest, DecodeFeedState(before->snapshot.Record(key)).latest);
  }
  return state;
}

// Shows the events past `after` until `visit` returns false. It leaves the page's events empty.
template <typename Visit>
FeedPage VisitEvents(StoreCore& core, uint64_t after, const Visit& visit) {
  const FeedState state = VisibleState(core);
  if (after > state.latest) {
    Fail(Code::kConflict, "the feed ends at position " + std::to_string(state.latest) +
                              ", before " + std::to_string(after) +
                              ": that is from another store, or from before a restore");
  }
  FeedPage page{{}, after, 0, state.latest};
  if (after == state.latest) return page;
  // A position that a power cut took back would be given to another event.
  if (core.engine().CanWrite()) core.database().journal().Sync();
  uint64_t first = state.latest + 1;
  core.reader().ScanRecords(
      {EventKey(std::min(std::max(after + 1, state.first_readable()), first)), EventKey(first)},
      [&](std::string_view key, std::string_view value) {
        StoredEvent stored = DecodeEvent(key, value);
        const uint64_t position = stored.event.position;
        first = std::min(first, position);
        // The writers have overtaken this scan. The next call says by how much.
        if (position != first && position != page.position + 1) return false;
        page.position = position;
        return visit(std::move(stored));
      });
  page.missed = first - 1 - after;
  page.position = std::max(page.position, first - 1);
  return page;
}

template <typename Look>
void LookUntil(std::chrono::milliseconds wait, const Look& has_found) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point until =
      Clock::now() + std::clamp<std::chrono::milliseconds>(wait, {}, kLongestWait);
  constexpr std::chrono::milliseconds kPause{4};
  while (!has_found() && Clock::now() < until)
    std::this_thread::sleep_until(std::min(until, Clock::now() + kPause));
}

}  // namespace

FeedPage ReadFeed(StoreCore& core, uint64_t after, std::size_t count,
                  std::chrono::milliseconds wait) {
  if (count == 0 || count > kMaxRows) {
    Fail(Code::kInvalidArgument,
         "one read of the feed takes 1 to " + std::to_string(kMaxRows) + " events");
  }
  FeedPage page;
  LookUntil(wait, [&] {
    std::vector<FeedEvent> events;
    page = VisitEvents(core, after, [&](StoredEvent stored) {
      events.push_back(std::move(stored.event));
      return events.size() < count;
    });
    page.events = std::move(events);
    return page.position != after;
  });
  return page;
}

TopUpdate AwaitTopChange(StoreCore& core, const BoardCell& board, std::size_t count,
                         std::optional<uint64_t> after, std::chrono::milliseconds wait) {
  if (!board.options.feed)
    Fail(Code::kInvalidArgument, "board " + Quote(board.name) + " has no feed");
  if (!after) {
    const uint64_t latest = VisibleState(core).latest;
    if (core.engine().CanWrite()) core.database().journal().Sync();
    return {latest, true, {}};
  }
  TopUpdate update{*after, false, {}};
  LookUntil(wait, [&] {
    const FeedPage page = VisitEvents(core, update.position, [&](const StoredEvent& stored) {
      const FeedEvent& event = stored.event;
      const auto is_top = [&](const auto& side) { return side && side->position <= count; };
      update.changed = stored.birth == board.birth && (event.kind != FeedEvent::Kind::kEntry ||
                                                       is_top(event.before) || is_top(event.after));
      return !update.changed;
    });
    update.changed |= page.missed > 0 || page.position < page.latest;
    // The rows are read next, so they show all up to here.
    update.position = page.latest;
    return update.changed;
  });
  return update;
}

}  // namespace ladder::detail
