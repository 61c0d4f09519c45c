#include "http/events.h"

#include "base/scope_exit.h"
#include "http/output.h"
#include "service/feed_table.h"

namespace ladder::http {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

struct News {
  std::string events;
  bool has_more = false;
};

void StreamNews(Wire& wire, Shared& shared, Audience audience, std::chrono::milliseconds pause,
                const std::function<News()>& look) {
  // It looks at least this often, so that it notices a user who has been removed.
  constexpr auto kLongestSilence = 5s;
  const std::size_t streams = ++shared.streams;
  const detail::ScopeExit leave([&] { --shared.streams; });
  const std::size_t most = (shared.options.max_connections + 1) / 2;
  if (streams > (audience == Audience::kPublic ? most - most / 4 : most))
    throw Rejection{503, "busy", "this server has as many streams as it takes"};
  const Store& store = shared.core->store;
  uint64_t seen = store.GetMetrics().last_commit;
  News news = look();
  wire.BeginEvents();
  wire.SendBytes("retry: 1000\n\n" + news.events);
  using Clock = net::Stream::Clock;
  for (Clock::time_point spoke = Clock::now(); !shared.stopping;) {
    // The client has nothing more to say, so input is the end.
    if (!news.has_more && wire.stream().Await(POLLIN, Clock::now() + pause) != 0) return;
    const uint64_t commit = store.GetMetrics().last_commit;
    const bool is_overdue = Clock::now() > spoke + kLongestSilence;
    if (std::exchange(seen, commit) == commit && !news.has_more && !is_overdue) continue;
    const auto fail = [&](const Rejection& rejection) {
      wire.SendBytes("event: failure\ndata: " + ResponseOf(rejection).body + "\n\n");
    };
    try {
      news = look();
    } catch (const service::Failure& failure) {
      return fail(RejectionOf(failure));
    } catch (const Rejection& rejection) {
      return fail(rejection);
    }
    if (news.events.empty() && !is_overdue) continue;
    wire.SendBytes(news.events.empty() ? ":\n\n" : news.events);
    spoke = Clock::now();
  }
}

}  // namespace

void StreamChanges(Wire& wire, Shared& shared, Audience audience,
                   const std::function<std::string()>& read) {
  std::string sent;
  StreamNews(wire, shared, audience, 200ms, [&] {
    std::string now = read();
    if (now == sent) return News();
    sent = std::move(now);
    return News{"data: " + sent + "\n\n"};
  });
}

void StreamFeed(Wire& wire, Shared& shared, uint64_t after, const std::function<void()>& permit) {
  constexpr std::size_t kEventsAtOnce = 1000;
  const Store& store = shared.core->store;
  StreamNews(wire, shared, Audience::kUsers, 20ms, [&] {
    permit();
    const FeedPage page = service::Must(store.ReadFeed(after, kEventsAtOnce));
    const service::Table table =
        service::FeedTable(store, page, std::exchange(after, page.position));
    News news{"", page.position < page.latest};
    table.for_each([&](const service::Row& row) {
      news.events.append("id: ").append(row[0].ToText()).append("\ndata: ");
      news.events.append(JsonText(service::Record(table.headings, row))).append("\n\n");
      return true;
    });
    return news;
  });
}

}  // namespace ladder::http
